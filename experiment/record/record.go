// Package record keeps what each run did in the store, where it outlives its Experiment. Both engines
// write it; pull, logs, gc and the dashboard read it.
//
//	runs/NAME/records/ID.json          a Run
//	runs/NAME/steps/STEP-DIGEST.json   a step, for its pods to read
//	runs/NAME/logs/STEP/...            the logs of a step's attempts
package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/redact"
)

// FormatVersion is the version of the records that this build writes.
const FormatVersion = 1

// File holds the record in a run's folder.
const File = "run.json"

// ErrNotARecord marks a file that is damaged, or someone else's.
var ErrNotARecord = errors.New("is not the record of a run")

// Heartbeat is the longest that a local run goes without saving its record, if the store lets it. Nothing
// else tells one that is at work from one that was killed.
const Heartbeat = 30 * time.Second

// Run is one local run, or one generation of an Experiment.
//
// An engine saves it before it looks up the keys of a plan, and so at the start, when Prepared is set
// and when Failed grows. That order is what keeps gc from removing a result that is being reused.
type Run struct {
	Format int `json:"format"`
	// Name is the experiment's, and ID the run's on the bus.
	Name string `json:"name"`
	ID   string `json:"id"`
	// Revision tells the generations of an Experiment apart, which share an ID. Each has its own record.
	Revision string `json:"revision,omitempty"`
	// Local says that `eventsmith run` made it, and not the operator.
	Local bool `json:"local,omitempty"`
	// Spec is defaulted. A saved one lacks what may hold credentials: its pod settings, and the users
	// and queries of its URLs.
	Spec v1alpha1.Spec `json:"spec"`
	// Dir is the folder that the spec's relative paths start from.
	Dir string `json:"dir,omitempty"`
	// Prepared is nil until the prepare step is done.
	Prepared *plan.Prepared `json:"prepared,omitempty"`
	// Failed gives the reason for each key that has failed for good.
	Failed map[string]string `json:"failed,omitempty"`
	Status v1alpha1.Status   `json:"status"`
	// Report is the plan's last step, and is set on saving. A reader of another version would plan other keys.
	Report *plan.Step `json:"report,omitempty"`
	// Saved is set on saving.
	Saved time.Time `json:"saved"`
}

// Working reports whether the run had come to neither an end nor a pause.
func (r Run) Working() bool {
	return !r.Status.Phase.Finished() && r.Status.Phase != v1alpha1.Suspended
}

// Steps gives the plan as far as it is known: prepare, and once that is done all the others.
func (r Run) Steps() []plan.Step {
	steps := []plan.Step{plan.Prepare(&r.Spec, r.ID+r.Revision, r.Dir)}
	if r.Prepared != nil {
		steps = append(steps, plan.For(&r.Spec, *r.Prepared, r.Failed)...)
	}
	return steps
}

// Keys gives all that the run reads or commits in the store. Status counts too, as another version
// of the program may have planned the run, with other keys.
func (r Run) Keys() []string {
	var keys []string
	for _, step := range r.Steps() {
		keys = append(keys, step.Key)
	}
	for _, step := range r.Status.Steps {
		keys = append(keys, step.Key)
	}
	if p := r.Prepared; p != nil {
		keys = append(keys, p.Corpus.Train, p.Corpus.Dev, p.Corpus.Test, p.Findings)
		keys = slices.AppendSeq(slices.AppendSeq(keys, maps.Values(p.Encoders)), maps.Values(p.External))
	}
	return keys
}

// Encode gives the text of a record as it is saved now.
func (r Run) Encode() ([]byte, error) {
	r.Format, r.Saved = FormatVersion, time.Now().UTC()
	if step, prepared := r.Reporting(); prepared {
		r.Report = &step
	}
	r.Spec = *r.Spec.DeepCopy()
	r.Spec.Pod = v1alpha1.Pod{}
	for _, location := range []*string{&r.Spec.Data.Train, &r.Spec.Data.Dev, &r.Spec.Data.Test} {
		*location = redact.URL(*location)
	}
	for i := range r.Spec.External {
		system := &r.Spec.External[i]
		system.Dev, system.Test = redact.URL(system.Dev), redact.URL(system.Test)
	}
	return json.MarshalIndent(r, "", "  ")
}

func decode(where string, text []byte) (Run, error) {
	var r Run
	err := json.Unmarshal(text, &r)
	switch {
	case r.Format > FormatVersion:
		return Run{}, fmt.Errorf("%s has format %d and this build reads up to %d; upgrade eventsmith", where, r.Format, FormatVersion)
	case err != nil || r.Format < 1 || r.ID == "":
		return Run{}, fmt.Errorf("%s %w", where, ErrNotARecord)
	}
	return r, nil
}

// LoadFolder reads the record in the folder that a local run or a pull has left.
func LoadFolder(dir string) (Run, error) {
	file := filepath.Join(dir, File)
	text, err := os.ReadFile(file)
	if err != nil {
		return Run{}, err
	}
	return decode(file, text)
}
