package dashboard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

// Folders is the Source over the folders that runs and pulls leave, finished or not.
type Folders struct {
	Dirs []string
	// Store is that of a run under way, which need not lie in its folder. It may be nil.
	Store store.Store
}

func (f Folders) experiments(context.Context) ([]Experiment, error) {
	var all []Experiment
	for _, dir := range f.Dirs {
		run, err := record.LoadFolder(dir)
		if errors.Is(err, fs.ErrNotExist) { // a run that is about to start
			continue
		}
		if err != nil {
			return nil, err
		}
		e := Experiment{Name: run.Name, Status: run.Status, models: run.Spec.Models, dir: dir}
		for n := 2; slices.ContainsFunc(all, func(other Experiment) bool { return other.Name == e.Name }); n++ {
			e.Name = fmt.Sprintf("%s~%d", run.Name, n)
		}
		if f.Store == nil && run.Local && run.Working() && time.Since(run.Saved) > 3*record.Heartbeat {
			markSilent(&e.Status)
		}
		all = append(all, e)
	}
	return all, nil
}

// markSilent corrects the record of a run that was killed, which still says that it is running.
func markSilent(s *v1alpha1.Status) {
	s.Phase, s.Message = v1alpha1.Suspended, "The run has stopped reporting. If it was killed, run the same command again to go on."
	for i := range s.Steps {
		if s.Steps[i].State == bus.Running {
			s.Steps[i].Change(bus.Stopped, "", "", time.Time{})
		}
	}
}

func (Folders) results(_ context.Context, e Experiment) (files, error) {
	// Until the run has finished, a report in its folder is that of an earlier one.
	if !e.reported() {
		return files{}, noReport
	}
	return filesIn(e.dir)
}

func (Folders) log(ctx context.Context, e Experiment, step string) ([]piece, error) {
	pieces, err := piecesIn(ctx, e.dir, "logs")
	return slices.DeleteFunc(pieces, func(p piece) bool { return p.path != step+".log" }), err
}

func (Folders) model(ctx context.Context, e Experiment, name string) ([]piece, error) {
	pieces, err := piecesIn(ctx, e.dir, "models/"+name)
	if err == nil && len(pieces) == 0 {
		err = missing("The run's folder no longer has models/" + name + ".")
	}
	return pieces, err
}

func piecesIn(ctx context.Context, dir, folder string) ([]piece, error) {
	s, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	objects, err := s.List(ctx, folder)
	pieces := make([]piece, len(objects))
	for i, object := range objects {
		pieces[i] = piece{store: s, Object: object, path: strings.TrimPrefix(object.Name, folder+"/")}
	}
	return pieces, err
}

func (f Folders) curves(e Experiment) store.Store {
	if f.Store != nil {
		return f.Store
	}
	own := filepath.Join(e.dir, "store")
	if _, err := os.Stat(own); err != nil {
		return nil
	}
	s, _ := store.Open(own) // nil if it fails
	return s
}
