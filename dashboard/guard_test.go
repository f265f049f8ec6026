package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/dashboard"
)

func guarded(t *testing.T, token string) func(*http.Request) *httptest.ResponseRecorder {
	t.Helper()
	handler, err := dashboard.New(t.Context(), dashboard.Folders{}, "")
	if err != nil {
		t.Fatal(err)
	}
	return func(r *http.Request) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		dashboard.Guard(handler, token).ServeHTTP(w, r)
		return w
	}
}

func TestWithoutATokenOnlyThisMachinesNamesAreAnswered(t *testing.T) {
	ask := guarded(t, "")
	for host, want := range map[string]int{"localhost:80": 200, "127.0.0.1:1": 200, "[::1]:1": 200, "rebound.example": 403, "localhost.example": 403} {
		if got := ask(httptest.NewRequest(http.MethodGet, "http://"+host+"/", nil)).Code; got != want {
			t.Errorf("%s: got %d, want %d", host, got, want)
		}
	}
}

func TestPagesAreReadOnlyUnderAStrictPolicy(t *testing.T) {
	w := guarded(t, "")(httptest.NewRequest(http.MethodPost, "http://localhost/", nil))
	policy := w.Header().Get("Content-Security-Policy")
	if w.Code != http.StatusMethodNotAllowed || !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("got %d under %q", w.Code, policy)
	}
}

func TestSigningInTakesTheTokenAndStaysOnTheSite(t *testing.T) {
	const token = "0123456789abcdef"
	ask := guarded(t, token)
	signIn := func(given string) *httptest.ResponseRecorder {
		r := httptest.NewRequest(http.MethodPost, "http://site.example//other.example/", strings.NewReader("token="+given))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		return ask(r)
	}
	if w := signIn("wrong"); w.Code != http.StatusUnauthorized || w.Header().Get("Set-Cookie") != "" {
		t.Errorf("a wrong token gave %d", w.Code)
	}
	w := signIn(token)
	cookie, err := http.ParseSetCookie(w.Header().Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || strings.Contains(cookie.Value, token) || w.Header().Get("Location") != "/other.example/" {
		t.Fatalf("got %v: %v", w.Header(), err)
	}
	for value, want := range map[string]int{cookie.Value: 200, "forged": 401} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.AddCookie(&http.Cookie{Name: cookie.Name, Value: value})
		if got := ask(r).Code; got != want {
			t.Errorf("the cookie %s gave %d", value, got)
		}
	}
}
