// Package access decides who may use a server: whoever has its token or, without one, this machine alone.
package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// DashboardVariable names the environment variable that holds the dashboard's token, in either program.
const DashboardVariable = "EVENTSMITH_DASHBOARD_TOKEN"

// shortestToken rules out one that could be guessed.
const shortestToken = 16

// ErrNeedsToken says that an address is not loopback, and there is no token.
var ErrNeedsToken = errors.New("other machines can reach it, so it needs a token")

// Listen opens an address. Without a token it must be loopback.
func Listen(address, token string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot listen on %s: %w; write HOST:PORT, such as 127.0.0.1:8080", address, err)
	case token == "" && !resolved.IP.IsLoopback():
		return nil, fmt.Errorf("%s: %w", address, ErrNeedsToken)
	case token != "" && len(token) < shortestToken:
		return nil, fmt.Errorf("the token is shorter than %d characters; make one with `openssl rand -hex 16`", shortestToken)
	}
	return net.ListenTCP("tcp", resolved)
}

// Matches compares tokens in a time that tells nothing of either.
func Matches(given, token string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// Bearer gives the token in a request's Authorization header, or "".
func Bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// Local reports whether a request names this machine as its host. A web page can point a name of its
// own at loopback, and the browser then sends that name.
func Local(r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
