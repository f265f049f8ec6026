package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestInitWritesASignedURLButDoesNotPrintIt(t *testing.T) {
	t.Parallel()
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"text": "Ann saw Oslo.", "events": [{"type": "Visit", "trigger": {"start": 4, "end": 7}}]}`)
	}))
	defer web.Close()
	plain, file := web.URL+"/cases.json", filepath.Join(t.TempDir(), "e.yaml")
	signed := plain + "?signature=planted"
	for _, form := range []string{"--json=false", "--json"} {
		printed, err := exec.CommandContext(t.Context(), "eventsmith", "init", signed, "--out", file, "--force", form).CombinedOutput()
		if err != nil || !strings.Contains(string(printed), plain) || strings.Contains(string(printed), "planted") {
			t.Errorf("with %s: %v\n%s", form, err, printed)
		}
	}
	if written, err := os.ReadFile(file); err != nil || !strings.Contains(string(written), signed) {
		t.Errorf("the file lacks the whole URL: %v\n%s", err, written)
	}
}
