package export

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"eventsmith.dev/eventsmith/experiment/record"
)

// privateDir holds the lock, the list of exported files and the steps' work in progress.
const privateDir = ".eventsmith"

// Folder is a run's output folder, held against other runs and pulls. The lock ends with the process,
// however that ends.
type Folder struct {
	Dir string
	// Scratch shares a file system with Dir, so results are moved there rather than copied.
	Scratch string
	lock    *flock.Flock
}

// Open makes the folder if need be, and locks it.
func Open(dir string) (*Folder, error) {
	private := filepath.Join(dir, privateDir)
	f := &Folder{Dir: dir, Scratch: filepath.Join(private, "scratch"), lock: flock.New(filepath.Join(private, "lock"))}
	if _, err := record.LoadFolder(dir); errors.Is(err, record.ErrNotARecord) {
		return nil, inTheWay(filepath.Join(dir, record.File))
	}
	if err := os.MkdirAll(private, 0o777); err != nil {
		return nil, err
	}
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("another run is using %s; wait for it to end, or choose another --out", dir)
	}
	// A run that was killed leaves its scratch behind. Its steps may take a moment to die, and what they
	// still write there is in no one's way, as each attempt has a new folder.
	_ = os.RemoveAll(f.Scratch)
	if err := errors.Join(os.MkdirAll(f.Scratch, 0o777), os.MkdirAll(f.Logs(), 0o777)); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Logs gives the folder of the steps' logs.
func (f *Folder) Logs() string { return filepath.Join(f.Dir, "logs") }

// Log gives the file with the log of all attempts at a step.
func (f *Folder) Log(step string) string { return filepath.Join(f.Logs(), step+".log") }

// Save replaces the folder's record. A reader finds the old one or the new, also after a power cut.
func (f *Folder) Save(run record.Run) error {
	text, err := run.Encode()
	if err != nil {
		return err
	}
	return f.replace(filepath.Join(f.Dir, record.File), func(file *os.File) error {
		_, err := file.Write(append(text, '\n'))
		return err
	})
}

func (f *Folder) replace(target string, fill func(*os.File) error) error {
	file, err := os.Create(filepath.Join(f.Scratch, filepath.Base(target)))
	if err != nil {
		return err
	}
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), target)
}

// Close clears Scratch, and lets go of the folder.
func (f *Folder) Close() error { return errors.Join(os.RemoveAll(f.Scratch), f.lock.Unlock()) }

func inTheWay(path string) error {
	return fmt.Errorf("%s is in the way, and no earlier run wrote it; move it, or choose another --out", path)
}
