package dashboard

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"

	"eventsmith.dev/eventsmith/internal/access"
)

// policy lets a page use the dashboard's own script and style, and nothing else. With Trusted Types on
// and no policy for them, no script can turn a string into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

func secured(h http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store") // pages quote corpora, which must not stay on a reader's disk
		h.ServeHTTP(w, r)
	})
}

// Guard admits those who have the token, as a bearer token or by signing in. With no token, it admits
// the requests whose Host is this machine.
func Guard(h http.Handler, token string) http.Handler {
	if token == "" {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !access.Local(r) {
				http.Error(w, "this dashboard answers only to localhost and loopback addresses", http.StatusForbidden)
				return
			}
			h.ServeHTTP(w, r)
		})
	}
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("session"))
	sum := hex.EncodeToString(mac.Sum(nil))
	// Cookies do not tell ports apart, so each token's has a name of its own.
	return secured(gate{next: h, token: token, cookie: "eventsmith-" + sum[:8], session: sum[8:]})
}

type gate struct {
	next                   http.Handler
	token, cookie, session string
}

func (g gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	cookie, err := r.Cookie(g.cookie)
	signedIn := err == nil && access.Matches(cookie.Value, g.session)
	r.Body = http.MaxBytesReader(w, r.Body, 4<<10)
	switch file, isAsset := strings.CutPrefix(r.URL.Path, "/assets/"); {
	case isAsset:
		r.SetPathValue("file", file)
		serveAsset(w, r)
	case r.Method == http.MethodPost && access.Matches(strings.TrimSpace(r.PostFormValue("token")), g.token):
		http.SetCookie(w, &http.Cookie{
			Name: g.cookie, Value: g.session, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
			Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
		})
		// Slashes are trimmed, as two would name another host.
		w.Header().Set("Location", "/"+strings.TrimLeft(r.URL.RequestURI(), `/\`))
		w.WriteHeader(http.StatusSeeOther)
	case signedIn || access.Matches(access.Bearer(r), g.token):
		g.next.ServeHTTP(w, r)
	default:
		w.Header().Set("WWW-Authenticate", "Bearer")
		_ = page{Title: "Sign in", Body: r.Method == http.MethodPost}.refuse(w, "signin", http.StatusUnauthorized)
	}
}
