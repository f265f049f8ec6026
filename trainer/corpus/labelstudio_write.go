package corpus

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"eventsmith.dev/eventsmith/trainer/event"
)

// LabelStudioOptions say how to write Label Studio tasks.
type LabelStudioOptions struct {
	// Predictions writes the events as proposals for an annotator to correct, not as annotations.
	Predictions bool
	// ModelVersion names what proposed them.
	ModelVersion string
}

type labelStudioWriter struct {
	tally
	out   *bufio.Writer
	opts  LabelStudioOptions
	tasks int
}

// NewLabelStudioWriter writes a JSON array of tasks for a project set up with LabelStudioConfig.
func NewLabelStudioWriter(w io.Writer, opts LabelStudioOptions) Writer {
	return &labelStudioWriter{out: newBuffer(w), opts: opts}
}

// object is a JSON object to write.
type object = map[string]any

func (w *labelStudioWriter) Write(doc event.Document) error {
	data := object{"id": doc.ID, "text": doc.Text}
	if doc.Group != "" {
		data[groupField] = doc.Group
	}
	field, labels := "annotations", object{"result": w.results(doc)}
	if w.opts.Predictions {
		field = "predictions"
		if w.opts.ModelVersion != "" {
			labels["model_version"] = w.opts.ModelVersion
		}
		if len(doc.Events) > 0 && doc.Events[0].Confidence > 0 {
			labels["score"] = leastConfidence(doc.Events) // so that sorting by score puts doubtful tasks first
		}
	}
	task, err := json.Marshal(object{"data": data, field: []object{labels}}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return fmt.Errorf("write document %q: %w", doc.ID, err)
	}
	before := ",\n"
	if w.tasks++; w.tasks == 1 {
		before = "[\n"
	}
	_, err = fmt.Fprintf(w.out, "%s%s", before, task)
	return err
}

func (w *labelStudioWriter) Close() error {
	end := "\n]\n"
	if w.tasks == 0 {
		end = "[]\n"
	}
	if _, err := w.out.WriteString(end); err != nil {
		return err
	}
	return w.out.Flush()
}

func leastConfidence(events []event.Event) float32 {
	least := events[0].Confidence
	for _, e := range events {
		least = min(least, e.Confidence)
	}
	return least
}

// results gives each trigger a region of its own, with relations to its arguments. An event without
// a trigger is a choice, and its arguments are regions without relations.
func (w *labelStudioWriter) results(doc event.Document) []object {
	type place struct {
		role, owner string
		span        event.Span
	}
	var (
		regions, relations []object
		choices            []string
		chosen             = map[string]int{}
		placed             = map[place]string{}
		joined             = map[[2]string]object{}
		byID               = eventsByID(doc.Events)
	)
	region := func(id, tag, label string, m event.Mention, meta []string) {
		r := object{"id": id, "type": "labels", "from_name": tag, "to_name": textTag,
			"value": object{"start": m.Start, "end": m.End, "text": m.Text, "labels": []string{label}}}
		if len(meta) > 0 {
			r["meta"] = object{"text": meta}
		}
		regions = append(regions, r)
	}
	argument := func(a event.Argument, owner string) string {
		key := place{a.Role, owner, a.Span}
		if placed[key] == "" {
			placed[key] = "A" + strconv.Itoa(len(placed)+1)
			region(placed[key], argumentTag, a.Role, a.Mention, slices.DeleteFunc([]string{owner}, func(s string) bool { return s == "" }))
		}
		return placed[key]
	}
	for i, e := range doc.Events {
		owner := ""
		if e.Trigger != nil {
			region(event.IDAt(i), triggerTag, e.Type, *e.Trigger, attributePairs(e, endsName))
		} else {
			choices = append(choices, e.Type)
			chosen[e.Type]++
			owner = ownerName(e.Type, chosen[e.Type])
			if len(e.Attributes) > 0 {
				w.countIn(doc, "events without a trigger written without their attributes")
			}
		}
		for _, a := range e.Arguments {
			var to string
			if child, nested := byID[a.Event]; nested && e.Trigger != nil && doc.Events[child].Trigger != nil {
				to = event.IDAt(child)
			} else if to = argument(a, owner); nested {
				w.countIn(doc, "events as arguments written as plain spans, since one of the two has no trigger")
			}
			if e.Trigger == nil {
				continue
			}
			// Label Studio keeps one relation between two regions.
			ends := [2]string{event.IDAt(i), to}
			if joined[ends] == nil {
				joined[ends] = object{"type": "relation", "from_id": ends[0], "to_id": to, "direction": "right", "labels": []string{}}
				relations = append(relations, joined[ends])
			}
			joined[ends]["labels"] = append(joined[ends]["labels"].([]string), a.Role)
		}
	}
	if choices != nil {
		regions = append(regions, object{"id": "C1", "type": "choices", "from_name": choiceTag, "to_name": textTag, "value": object{"choices": choices}})
	}
	return append(regions, relations...)
}

// ownerName names the nth event of a type that has no trigger: Case, Case#2.
func ownerName(eventType string, n int) string {
	if n == 1 {
		return eventType
	}
	return eventType + "#" + strconv.Itoa(n)
}
