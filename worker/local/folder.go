package local

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// privateDir holds the lock, the list of exported files and the steps' work in progress.
const privateDir = ".eventsmith"

// folder is a run's output folder, held against other runs.
type folder struct {
	dir string
	// scratch shares a file system with dir, so results are moved there rather than copied.
	scratch string
	lock    *flock.Flock
}

func openFolder(dir string) (*folder, error) {
	private := filepath.Join(dir, privateDir)
	if err := os.MkdirAll(private, 0o777); err != nil {
		return nil, err
	}
	f := &folder{dir: dir, scratch: filepath.Join(private, "scratch"), lock: flock.New(filepath.Join(private, "lock"))}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("another run is using %s; wait for it to end, or choose another --out", dir)
	}
	// A run that was killed leaves its scratch behind.
	err = errors.Join(os.RemoveAll(f.scratch), os.Mkdir(f.scratch, 0o777), os.MkdirAll(filepath.Join(dir, "logs"), 0o777))
	if err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

func (f *folder) log(step string) string { return filepath.Join(f.dir, "logs", step+".log") }

func (f *folder) close() error { return errors.Join(os.RemoveAll(f.scratch), f.lock.Unlock()) }
