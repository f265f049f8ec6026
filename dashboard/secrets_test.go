package dashboard_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/dashboard"
	"eventsmith.dev/eventsmith/dashboard/pagetest"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
)

const (
	plantedKey = "PLANTED-store-key"
	// signedURL keeps its host when it is shown, which proves that a page had it.
	signedURL = "https://user:PLANTED-password@files.example/data?X-Amz-Signature=PLANTED-signature"
	leakyLine = "get " + signedURL + " as " + plantedKey
)

// plant makes an experiment whose status, log and report hold credentials wherever they have free text,
// as if all that wrote them had failed to take those out.
func plant(s *site, name string) {
	s.Setenv("AWS_SECRET_ACCESS_KEY", plantedKey)
	gold, predicted := corpus(3)
	s.finish(name, gold, seeded{"odee", predicted})
	manifest, _, err := store.Lookup(s.Context(), s.store, "report/"+name)
	s.must(err)
	object, _ := manifest.Object(record.ReportFile)
	text, err := store.ReadAll(s.Context(), s.store, object)
	s.must(err)
	var r report.Report
	s.must(json.Unmarshal(text, &r))
	failure := leakyLine + `: argument says "甲公司"`
	r.Warnings, r.Models[0].Warnings = []string{leakyLine}, []string{failure}
	r.Models[0].Encoder, r.Models[0].Runs[0].Training = signedURL, &report.Training{Encoder: signedURL}
	r.Models = append(r.Models, report.Model{Name: "broken", Failure: failure, Runs: []report.Run{{Failure: failure}}})
	r.Data = []report.Split{{Name: "train", Ceilings: []report.Ceiling{{Encoder: signedURL}}}}
	s.must(json.Unmarshal([]byte(`[{"what": "`+leakyLine+`", "count": 1, "first": "`+signedURL+`"}]`), &r.Data[0].Source.Notes))
	text, err = json.Marshal(r)
	s.must(err)
	s.must(s.store.Write(s.Context(), object, text))

	failed := training("broken")
	failed.State, failed.Message = bus.Failed, leakyLine
	s.set(name, failed, v1alpha1.StepStatus{Name: "report", Key: "report/" + name, State: bus.Done})
	s.must(s.store.Write(s.Context(), record.Folder(name)+"/logs/train-broken/20270101T000000Z-1-0.log", []byte(leakyLine+"\n")))
}

func TestNoPageOrDownloadShowsACredential(t *testing.T) {
	s := newSite(t, t.TempDir(), "")
	plant(s, "a")
	plant(s, "b")
	s.mu.Lock()
	s.experiments[0].Spec.Data.Train, s.experiments[0].Status.Message = signedURL, leakyLine
	s.mu.Unlock()
	const e = "/experiments/a"
	for path, hadOne := range map[string]bool{
		"/": true, e: true, e + "/steps/train-broken": true, e + "/steps/train-broken/log": true, e + "/results": true, e + "/data": true,
		e + "/report.html": true, e + "/report.html?quote=yes": true, e + "/errors": false, e + "/curves": false, "/compare": false,
	} {
		status, body := pagetest.Get(t, s.url+path, "")
		if at := bytes.Index(body, []byte("PLANTED")); at >= 0 {
			t.Errorf("%s shows %s", path, body[max(0, at-100):min(len(body), at+50)])
		}
		if status != http.StatusOK || bytes.Contains(body, []byte("files.example/data")) != hadOne {
			t.Errorf("%s gave %d; it should show the bare address: %v", path, status, hadOne)
		}
	}
}

func TestAFailingSourceShowsItsErrorWithoutCredentials(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", plantedKey)
	list := func(context.Context) ([]v1alpha1.Experiment, error) { return nil, errors.New(leakyLine) }
	handler, err := dashboard.New(t.Context(), dashboard.Cluster{List: list}, "")
	if err != nil {
		t.Fatal(err)
	}
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/", nil))
	if page := w.Body.String(); strings.Contains(page, "PLANTED") || !strings.Contains(page, "files.example/data") {
		t.Error(page)
	}
}

func TestTheReportQuotesTheCorpusOnlyWhenAsked(t *testing.T) {
	s := newSite(t, t.TempDir(), "")
	plant(s, "a")
	for query, want := range map[string]bool{"": false, "?quote=no": false, "?quote=yes": true} {
		_, body := pagetest.Get(t, s.url+"/experiments/a/report.html"+query, "")
		// An argument, which a failure quotes too, and words outside any span.
		for _, words := range []string{"甲公司", "and sold it"} {
			if bytes.Contains(body, []byte(words)) != want {
				t.Errorf("report.html%s has %q: %v", query, words, !want)
			}
		}
	}
}
