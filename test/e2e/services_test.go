//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"eventsmith.dev/eventsmith/trainer/event"
)

func TestTheChartServesANamedModel(t *testing.T) {
	r := afterDemo(t)
	check(t, r.install(t.Context(), "serve.model=demo"))
	url := "http://" + r.forward(t, "eventsmith-serve", "80") + "/v1/extract"
	type batch struct {
		Documents []event.Document `json:"documents"`
	}
	body, err := json.Marshal(batch{rawTestTexts()})
	check(t, err)

	if status, _ := request(t, http.MethodPost, url, "", body); status != http.StatusUnauthorized {
		t.Errorf("without a token the status is %d", status)
	}
	status, text := request(t, http.MethodPost, url, r.secret(t, "eventsmith-serve", "token"), body)
	if status != http.StatusOK {
		t.Fatalf("status %d: %s", status, text)
	}
	var answer batch
	check(t, json.Unmarshal([]byte(text), &answer))
	_, result := r.pull(t, "demo")
	mustScoreAsReported(t, result, answer.Documents)
}

func TestTheBundledStoreNeedsCredentials(t *testing.T) {
	t.Parallel()
	url := "http://" + first.forward(t, "eventsmith-minio", "9000") + "/eventsmith?list-type=2"
	if status, text := request(t, http.MethodGet, url, "", nil); status != http.StatusForbidden {
		t.Errorf("status %d: %s", status, text)
	}
}

func TestTheBundledBusNeedsCredentials(t *testing.T) {
	t.Parallel()
	if conn, err := nats.Connect(first.forward(t, "eventsmith-nats", "4222"), nats.Timeout(time.Minute)); !errors.Is(err, nats.ErrAuthorization) {
		conn.Close()
		t.Errorf("connecting gave %v", err)
	}
}

func request(t *testing.T, method, url, token string, body []byte) (status int, text string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(body))
	check(t, err)
	req.Header.Set("Content-Type", "application/json")
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(req)
	check(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(answer)
}
