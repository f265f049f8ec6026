package child

import (
	"os"
	"path/filepath"
	"syscall"
)

// ownProgram gives a path that starts the very program that is running, even once a new build has
// replaced its file. That build would store its results under this one's keys. The link, which is
// made in dir, gives the child its name in top.
func ownProgram(dir string) (string, error) {
	link := filepath.Join(dir, "eventsmith")
	return link, os.Symlink("/proc/self/exe", link)
}

// dieWithParent keeps a step from outliving a runner that was killed, and with it the folder's lock.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
