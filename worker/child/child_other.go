//go:build !linux

package child

import (
	"os"
	"syscall"
)

func ownProgram(string) (string, error) { return os.Executable() }

// dieWithParent asks for nothing here: training runs on Linux alone.
func dieWithParent() *syscall.SysProcAttr { return nil }
