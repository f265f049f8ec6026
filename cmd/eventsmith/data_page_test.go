//go:build cgo

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// fence matches a code block with its language, and the name of the file that it shows, if any.
var fence = regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```$")

// TestTheDataPageLeadsToAModel saves the page's files and runs its commands in order, as a reader
// with each kind of project does.
func TestTheDataPageLeadsToAModel(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/data.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, project := range []string{"export.json", "brat-project"} {
		t.Run(project, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			writeProjects(t, dir)
			for _, block := range fence.FindAllStringSubmatch(string(page), -1) {
				switch language, file, text := block[1], block[2], block[3]; {
				case file != "":
					save(t, dir, file, strings.Replace(text, "train: export.json", "train: "+project, 1))
				case language == "sh":
					shell := exec.CommandContext(t.Context(), "sh", "-ec", text)
					shell.Dir, shell.Env = dir, append(os.Environ(), "GOMAXPROCS=1", "CUDA_VISIBLE_DEVICES=")
					if output, err := shell.CombinedOutput(); err != nil {
						t.Fatalf("%s%v\n%s", text, err, output)
					}
				case strings.Contains(text, "eventsmith "):
					t.Errorf("this block is not marked sh, so it would go untested:\n%s", text)
				}
			}
			for file, wants := range map[string][]string{
				"findings.json": {`"with": "export.json"`},
				"out/report.md": {"Best on dev: odee", "Best possible F1", "| Visit | place |"},
				"events.jsonl":  {`"type":"Visit"`, `"role":"place"`, `"text":"Tarnholt"`},
				"tasks.json":    {`"labels":["Visit"]`, `"text":"Tarnholt"`, `"choices":["Patient"]`},
				"config.xml":    {`<Label value="person"/>`},
				"epidemic.json": {`"labels":["Activity"]`},
				"next.json":     {`"labels":["Visit"]`, `"score":`},
				"next.xml":      {`<Label value="place"/>`},
				"both.json":     {`"model_version":"rules.yaml + odee"`, `"choices":["Patient"]`},
			} {
				text, err := os.ReadFile(filepath.Join(dir, file))
				for _, want := range wants {
					if !bytes.Contains(text, []byte(want)) {
						t.Errorf("%s lacks %s: %v\n%s", file, want, err, text)
					}
				}
			}
			if report, _ := os.ReadFile(filepath.Join(dir, "out/report.json")); bytes.Contains(report, []byte("Tarnholt")) {
				t.Error("the report quotes the corpus")
			}
		})
	}
}

// writeProjects annotates the same texts as Label Studio and as brat save them.
func writeProjects(t *testing.T, dir string) {
	var tasks []string
	for _, name := range []string{"Ann", "Bo", "Cyrus", "Dee", "Emil", "Fay", "Gus", "Hana"} {
		for _, city := range []string{"Tarnholt", "Velmouth", "Arlowick", "Brindlemere", "Ossery"} {
			id, text := len(tasks)+1, name+" visited "+city+" on Monday."
			trigger := len(name) + 1
			place := trigger + len("visited ")
			tasks = append(tasks, fmt.Sprintf(`{"id": %d, "data": {"text": %q}, "annotations": [{"was_cancelled": false, "result": [
				{"id": "a", "type": "labels", "from_name": "label", "to_name": "text", "value": {"start": %d, "end": %d, "text": "visited", "labels": ["Visit"]}},
				{"id": "b", "type": "labels", "from_name": "label", "to_name": "text", "value": {"start": %d, "end": %d, "text": %q, "labels": ["place"]}},
				{"type": "relation", "from_id": "a", "to_id": "b", "direction": "right"}]}]}`,
				id, text, trigger, place-1, place, place+len(city), city))
			save(t, dir, fmt.Sprintf("brat-project/%d.txt", id), text)
			save(t, dir, fmt.Sprintf("brat-project/%d.ann", id), fmt.Sprintf("T1\tVisit %d %d\tvisited\nT2\tCity %d %d\t%s\nE1\tVisit:T1 place:T2\n",
				trigger, place-1, place, place+len(city), city))
		}
	}
	save(t, dir, "export.json", "["+strings.Join(tasks, ",")+"]")
	save(t, dir, "reports/visit.txt", "Dee visited Tarnholt on Monday.")
	save(t, dir, "reports/patient.txt", "The patient, aged 41, is well.")
	if err := os.CopyFS(filepath.Join(dir, "manifests"), os.DirFS("../../manifests")); err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
