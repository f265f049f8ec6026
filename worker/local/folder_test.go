package local

import (
	"strings"
	"testing"
)

func TestOneRunAtATimeHoldsAFolder(t *testing.T) {
	dir := t.TempDir()
	first, err := openFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := openFolder(dir); err == nil || !strings.Contains(err.Error(), "another run is using") {
		t.Errorf("a second run got %v", err)
	}
	if err := first.close(); err != nil {
		t.Fatal(err)
	}
	next, err := openFolder(dir)
	if err != nil {
		t.Fatalf("after the first run: %v", err)
	}
	_ = next.close()
}
