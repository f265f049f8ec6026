package starter

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func TestTheFileIsValidWithAndWithoutItsCommentedSettingsWhateverTheLabels(t *testing.T) {
	const location = "a: b #\"c\".json"
	labels := []string{"no", "a\nseeds: [7]", "line\u2028break\u0085", `"quoted" \ #`, "中标", "???"}
	doc := event.Document{Text: "x"}
	for _, label := range labels {
		doc.Events = append(doc.Events, event.Event{Type: label, Arguments: []event.Argument{{Role: label}}})
	}
	d := Draft{Encoder: "scratch"}
	d.Add(Split{Name: "train", Location: location}, []event.Document{doc}, corpus.Source{})
	text, err := d.Text(".")
	if err != nil {
		t.Fatal(err)
	}
	e, err := v1alpha1.Parse("as written", text)
	if err != nil || e.Spec.Data.Train != location || !slices.Equal(e.Spec.Seeds, []int64{1}) {
		t.Fatalf("%v\n%s", err, text)
	}
	// Prose starts with a capital.
	text = regexp.MustCompile(`(?m)^( *)# ([^A-Z])`).ReplaceAll(text, []byte("$1$2"))
	if e, err = v1alpha1.Parse("uncommented", text); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	for _, label := range labels {
		if roles := e.Spec.Schema.Types[label].Roles; !slices.Equal(roles, []string{label}) {
			t.Errorf("type %q has the roles %q", label, roles)
		}
	}
}

func TestAFolderIsTakenApartOnlyIfItHoldsSplits(t *testing.T) {
	for _, c := range []struct{ files, want []string }{
		{[]string{"LICENSE", "x_train.txt", "valid.txt", "TEST.txt"}, []string{"x_train.txt", "valid.txt", "TEST.txt"}},
		{[]string{"train", "devel", "._train"}, []string{"train", "devel"}},
		{[]string{"train.json", "protest.json", "trains.json"}, []string{"."}},
		{[]string{"dev.json", "test.json"}, []string{"."}},
		{[]string{"train-crash.txt", "train-crash.ann", "blood-test.txt", "blood-test.ann"}, []string{"."}},
	} {
		dir := t.TempDir()
		for _, file := range c.files {
			if err := os.WriteFile(filepath.Join(dir, file), nil, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		splits, err := Splits([]string{dir})
		if err != nil || !slices.EqualFunc(splits, c.want, func(s Split, name string) bool { return s.Location == filepath.Join(dir, name) }) {
			t.Errorf("%v gives %+v, %v; want %v", c.files, splits, err, c.want)
		}
	}
}

func TestTheSuggestedEncoderKnowsTheScript(t *testing.T) {
	for text, want := range map[string]string{
		"TNF induces ICAM-1 expression.": "google-bert/bert-base-cased",
		"患者在Starbucks停留了两个小时。":           "google-bert/bert-base-chinese",
		"Анна прилетела в Осло.":         "google-bert/bert-base-multilingual-cased",
	} {
		if got := encoderFor([]event.Document{{Text: text}}); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
