package local

import "syscall"

// dieWithParent keeps a step from outliving a runner that was killed, and with it the folder's lock.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
