package dashboard_test

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"eventsmith.dev/eventsmith/dashboard"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// site is an operator's dashboard, over experiments that the test sets.
type site struct {
	testing.TB
	url   string
	store store.Store

	mu          sync.Mutex
	experiments []v1alpha1.Experiment
}

func newSite(t testing.TB, location, busURL string) *site {
	t.Helper()
	s := &site{TB: t}
	var err error
	s.store, err = store.Open(location)
	s.must(err)
	list := func(context.Context) ([]v1alpha1.Experiment, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.Clone(s.experiments), nil
	}
	handler, err := dashboard.New(t.Context(), dashboard.Cluster{List: list, Store: s.store}, busURL)
	s.must(err)
	server := httptest.NewServer(dashboard.Guard(handler, ""))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// set adds or replaces an experiment, whose steps are a finished prepare and then these.
func (s *site) set(name string, steps ...v1alpha1.StepStatus) {
	e := v1alpha1.Experiment{Name: name}
	e.Status = v1alpha1.Status{Run: name, Steps: append([]v1alpha1.StepStatus{{Name: "prepare", State: bus.Done}}, steps...)}
	e.Status.Summarize(1, false, time.Now())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.experiments = append(slices.DeleteFunc(s.experiments, func(old v1alpha1.Experiment) bool { return old.Name == name }), e)
}

func training(name string) v1alpha1.StepStatus {
	return v1alpha1.StepStatus{
		Name: "train-" + name, Key: "train/" + name, Needs: []string{"prepare"}, State: bus.Running, Attempts: 1, StartTime: new(metav1.Now()),
	}
}

// seeded is one seed of a model, with what it predicts.
type seeded struct {
	name      string
	predicted []event.Document
}

// finish adds a complete experiment, in which dev is also test.
func (s *site) finish(name string, gold []event.Document, runs ...seeded) {
	s.Helper()
	var outcomes []report.Outcome
	for i, run := range runs {
		scores := score.Of(gold, run.predicted)
		outcomes = append(outcomes, report.Outcome{Name: run.name, Task: settings.Joint, Run: report.Run{Seed: int64(i), Dev: scores, Test: scores}})
	}
	r, err := report.Build(name, "", nil, outcomes)
	s.must(err)
	dir := filepath.Join(s.TempDir(), "result")
	w, err := analysis.NewWriter(filepath.Join(dir, analysis.Dir), gold, gold)
	s.must(err)
	for _, m := range r.Models {
		s.must(w.Add(m.Name, false, runs[*m.BestSeed].predicted, runs[*m.BestSeed].predicted))
	}
	s.must(w.Close())
	text, err := json.Marshal(r)
	s.must(err)
	s.must(os.WriteFile(filepath.Join(dir, "report.json"), text, 0o666))
	s.must(os.WriteFile(filepath.Join(dir, analysis.Dir, analysis.CurvesFile), []byte("{}"), 0o666))
	_, err = store.Commit(s.Context(), s.store, "report/"+name, dir)
	s.must(err)
	s.set(name, v1alpha1.StepStatus{Name: "report", Key: "report/" + name, State: bus.Done})
}

// markedText has markup, characters outside the basic plane, a combining mark, Chinese and CRLF.
const markedText = "😀😀 e\u0301 <script>alert(1)</script>\r\n甲公司收购乙公司 and sold it"

// corpus gives documents with two events on one trigger and a third that nests one. Of every three
// predictions one is right, one has a wrong role and one misses an event.
func corpus(size int) (gold, predicted []event.Document) {
	at := func(start, end int) event.Mention { return event.Mention{Start: start, End: end} }
	for i := range size {
		events := func(role string) []event.Event {
			return []event.Event{
				{ID: "a", Type: "收购", Trigger: new(at(36, 38)), Arguments: []event.Argument{{Role: role, Mention: at(33, 36)}, {Role: "target", Mention: at(38, 41)}}},
				{ID: "b", Type: "<i>Invest</i>", Trigger: new(at(36, 38)), Arguments: []event.Argument{{Role: "target", Mention: at(38, 41)}}},
				{ID: "c", Type: "Sell", Trigger: new(at(46, 50)), Attributes: map[string]string{"<b>Tense": "past"},
					Arguments: []event.Argument{{Role: "after", Mention: at(36, 38), Event: "a"}}},
			}
		}
		gold = append(gold, event.Document{ID: "<u>d</u>", Text: markedText, Events: events("buyer")})
		predicted = append(predicted, event.Document{Events: [][]event.Event{events("buyer"), events("seller"), events("buyer")[:2]}[i%3]})
	}
	return gold, predicted
}
