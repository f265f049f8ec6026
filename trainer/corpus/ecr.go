package corpus

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"eventsmith.dev/eventsmith/trainer/event"
)

// ecr is the format of the ECR-COVID-19 case reports.
var ecr = recordFormat{
	// A native record may have any one of these too. Two are enough, so that a misspelt third is named.
	matches: func(r record) bool {
		id, patient, relations := r.has("doc_id"), r["patient"].Kind() == '[', r["relations"].Kind() == '['
		return id && patient || id && relations || patient && relations
	},
	ids:    []string{"doc_id", "id"},
	text:   "text",
	labels: []string{"patient", "events", "relations"},
	read:   readECR,
}

// ecrPatient is the type given to a report's "patient" spans: one event without a trigger.
const ecrPatient = "Patient"

type ecrEvent struct {
	Type  ecrSpan   `json:"type"`
	Tuple []ecrSpan `json:"tuple"`
}

// ecrSpan is [start, end, label].
type ecrSpan []jsontext.Value

func readECR(d *draft, r record) {
	var patient []ecrSpan
	if d.decode(r, "patient", &patient) && len(patient) > 0 {
		d.add(event.Event{Type: ecrPatient, Arguments: ecrArguments(d, patient)})
	}
	for _, field := range []string{"events", "relations"} {
		var events []ecrEvent
		if !d.decode(r, field, &events) {
			continue
		}
		for i, raw := range events {
			if raw.Type == nil || raw.Tuple == nil {
				d.fault(`/%s/%d needs both "type" and "tuple" in the ecr format; write "tuple": [] for no arguments`, field, i)
			} else if typ, trigger, ok := raw.Type.mention(d, "trigger of"); ok {
				d.add(event.Event{Type: typ, Trigger: &trigger, Arguments: ecrArguments(d, raw.Tuple)})
			}
		}
	}
}

func ecrArguments(d *draft, spans []ecrSpan) []event.Argument {
	var arguments []event.Argument
	for _, span := range spans {
		if role, mention, ok := span.mention(d, "argument"); ok {
			arguments = append(arguments, event.Argument{Role: role, Mention: mention})
		}
	}
	return arguments
}

func (s ecrSpan) mention(d *draft, kind string) (name string, mention event.Mention, ok bool) {
	var start, end offset
	if len(s) != 3 || errors.Join(json.Unmarshal(s[0], &start), json.Unmarshal(s[1], &end), json.Unmarshal(s[2], &name)) != nil {
		d.fault(`%s is not a span; write [start, end, "Label"]`, []jsontext.Value(s))
		return "", event.Mention{}, false
	}
	return name, d.mention(label{kind, name}, spanOf(start, end), nil), true
}
