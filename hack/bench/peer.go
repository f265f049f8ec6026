package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

// peer runs a script on the shape of docs, and takes its word for the time.
func (b *bench) peer(name string, w *workload, docs []event.Document, script, model, task string, flags ...string) side {
	return side{name, func() (result, error) {
		file := filepath.Join(b.work, "peer.json")
		data, err := json.Marshal(w.shapes(docs))
		if err = errors.Join(err, os.MkdirAll(b.work, 0o777), os.WriteFile(file, data, 0o666)); err != nil {
			return result{}, err
		}
		var out strings.Builder
		cmd := exec.Command(b.python, append([]string{"-B", filepath.Join(b.peers, script), model, task, file, "--device", b.device}, flags...)...)
		cmd.Env, cmd.Stdout = append(os.Environ(), fmt.Sprint("OMP_NUM_THREADS=", runtime.GOMAXPROCS(0))), &out
		r, err := timed(cmd, len(docs), nil)
		if err != nil {
			return r, err
		}
		var seconds float64
		_, err = fmt.Sscan(out.String(), &seconds)
		r.rate = float64(len(docs)) / seconds
		return r, err
	}}
}

// shapes is what a peer reads. It gets a long document in pieces without the context that ours adds.
func (w *workload) shapes(docs []event.Document) map[string]any {
	prefix, typeRoles := 0, []int{}
	for _, t := range w.Schema.Types {
		ids, _ := w.Tokenizer.Encode(t.Words)
		prefix, typeRoles = prefix+len(ids), append(typeRoles, len(t.Roles))
	}
	var sentences []map[string]any
	for _, d := range docs {
		for _, piece := range w.Cut(d) {
			sentences = append(sentences, map[string]any{"length": piece.Core.Len(), "spans": coreSpans(piece)})
		}
	}
	return map[string]any{
		"schema":    map[string]any{"prefix": prefix, "roles": len(w.Schema.Roles()), "type_roles": typeRoles},
		"sentences": sentences,
	}
}

func coreSpans(w window.Window) [][4]int {
	spans := [][4]int{}
	add := func(typ, label int, s event.Span) {
		if w.Core.Contains(s) {
			spans = append(spans, [4]int{typ, label, s.Start - w.Core.Start, s.End - w.Core.Start})
		}
	}
	for _, e := range w.Events {
		add(e.Type, 0, e.Trigger)
		for _, a := range e.Arguments {
			add(e.Type, 1+a.Role, a.Span)
		}
	}
	return spans
}
