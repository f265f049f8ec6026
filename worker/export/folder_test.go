package export

import (
	"strings"
	"testing"
)

func TestOneRunAtATimeHoldsAFolder(t *testing.T) {
	dir := t.TempDir()
	first, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "another run is using") {
		t.Errorf("a second run got %v", err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	next, err := Open(dir)
	if err != nil {
		t.Fatalf("after the first run: %v", err)
	}
	_ = next.Close()
}
