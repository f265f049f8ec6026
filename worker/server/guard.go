package server

import (
	"net/http"

	"eventsmith.dev/eventsmith/internal/access"
)

var sameOrigin = http.NewCrossOriginProtection()

// guarded asks for the token. Without one, it keeps out the web pages that this machine's browser shows.
func (s *Server) guarded(next http.Handler) http.Handler {
	return answering(func(w http.ResponseWriter, r *http.Request) error {
		switch token := s.config.Token; {
		case token != "" && !access.Matches(access.Bearer(r), token):
			return refuse(http.StatusUnauthorized, "send the server's token in the header Authorization: Bearer TOKEN")
		case token == "" && (!access.Local(r) || sameOrigin.Check(r) != nil):
			return refuse(http.StatusForbidden, "a server without a token answers only as localhost, and not to other sites' pages; start it with a token")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}
