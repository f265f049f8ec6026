package redact_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/experiment/redact"
)

func TestStatusKeepsThePlaceAndTheRemedyButNoQuotation(t *testing.T) {
	for text, want := range map[string]string{
		fmt.Sprintf("a.jsonl:3: says %q but holds %q; count from 0", `Ann "A" \`, "李\n四"): `a.jsonl:3: says "…" but holds "…"; count from 0`,
		"cut \"short\nnext line":                        "cut \"…\"\nnext line",
		"reach https://u:p@host/a.zip?sig=x#y: refused": "reach https://host/a.zip: refused",
		"is data/what?.jsonl there?":                    "is data/what?.jsonl there?",
	} {
		if got := redact.Status(text); got != want || redact.Status(got) != got {
			t.Errorf("%s\ngives %s\n want %s", text, got, want)
		}
	}
	if got := redact.Status(strings.Repeat("事", 1000) + "x"); len(got) > 1024 || !utf8.ValidString(got) {
		t.Errorf("a long text gives %d bytes: %s", len(got), got)
	}
}

func TestALogHoldsNoSecretOfTheEnvironmentNorOfAURL(t *testing.T) {
	t.Setenv("HF_TOKEN", "planted-token\n")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "planted/key")
	t.Setenv("EVENTSMITH_NATS_URL", "nats://planted-nats@nats:4222")
	t.Setenv("HTTPS_PROXY", "http://someone:planted-proxy@proxy:3128")
	var log strings.Builder
	slog.New(slog.NewTextHandler(redact.Writer(&log), nil)).Error("stopped",
		"error", `planted-token planted/key planted-nats planted-proxy Get "https://host/a?sig=planted": refused`)
	if got := log.String(); !strings.Contains(got, `error="… … … … Get \"https://host/a\": refused"`) {
		t.Error(got)
	}
}

func TestAURLKeepsOnlyWhatNamesTheFile(t *testing.T) {
	for location, want := range map[string]string{
		"https://ann:p@ss@example.org/a.zip?by=a@b&sig=1": "https://example.org/a.zip",
		"https://ann:pa/s#s@example.org/a.zip":            "https://example.org/a.zip",
		"https://example.org:8443/repo@main/a.zip":        "https://example.org:8443/repo@main/a.zip",
		"https://[::1]/repo@main/a.zip#sha256=00":         "https://[::1]/repo@main/a.zip",
	} {
		if got := redact.URL(location); got != want {
			t.Errorf("%s: got %s, want %s", location, got, want)
		}
	}
}
