//go:build !linux

package local

import "syscall"

// dieWithParent asks for nothing here: training runs on Linux alone.
func dieWithParent() *syscall.SysProcAttr { return nil }
