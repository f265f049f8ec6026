package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"time"
)

const (
	jsonType       = "application/json"
	hearingTimeout = 2 * time.Second
)

// statusClientGone is nginx's code for a request whose client left. Only the metrics see it.
const statusClientGone = 499

// refusal is an error that the client gets to read.
type refusal struct {
	status  int
	message string
}

var errLoading = refusal{http.StatusServiceUnavailable, "the model is not loaded yet; try again shortly"}

func refuse(status int, format string, args ...any) refusal {
	return refusal{status, fmt.Sprintf(format, args...)}
}

func (r refusal) Error() string { return r.message }

func (r refusal) send(w http.ResponseWriter) {
	switch r.status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="eventsmith"`)
	}
	body, _ := json.Marshal(map[string]string{"error": r.message}) // a string always encodes
	send(w, r.status, jsonType, append(body, '\n'))
}

// send ignores errors, which can only mean that the client has left.
func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(transferTimeout))
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// hearOut reads on for a moment in a body that is refused. Many clients look for an answer only after
// they have sent it all, and would see a broken connection in place of the reason.
func hearOut(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Expect") == "" {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(hearingTimeout))
		_, _ = io.Copy(io.Discard, r.Body)
	}
}

// answering turns a handler's error into an answer.
func answering(handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := handle(w, r)
		refused, explained := errors.AsType[refusal](err)
		switch {
		case err == nil:
		case explained:
			hearOut(w, r)
			refused.send(w)
		case r.Context().Err() != nil:
			w.WriteHeader(statusClientGone)
		default:
			slog.Error("request failed", "path", r.URL.Path, "error", err)
			refusal{http.StatusInternalServerError, "the model failed; the server's log has the cause"}.send(w)
		}
	}
}
