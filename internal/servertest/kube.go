package servertest

import (
	"os"
	"os/exec"
	"testing"
)

// Program finds a program on the PATH. Without it, it skips the test, or in CI fails it.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		advice := name + " is not on the PATH; `make test` provides it"
		if os.Getenv("CI") == "true" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	return path
}
