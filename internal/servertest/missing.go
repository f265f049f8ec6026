package servertest

import (
	"os"
	"testing"
)

// Missing skips a test that needs what this machine lacks, or in CI fails it.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}
