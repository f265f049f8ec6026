package servertest

import "testing"

// Helm gives the helm on the PATH. Without it, it skips the test, or in CI fails it.
func Helm(t testing.TB) string {
	t.Helper()
	return kubernetesProgram(t, "helm")
}
