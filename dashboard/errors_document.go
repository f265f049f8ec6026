package dashboard

import (
	"fmt"
	"html/template"

	"eventsmith.dev/eventsmith/dashboard/drawing"
	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/event"
)

const (
	// listedMistakes is how many of a document's mistakes are put in words; all are drawn.
	listedMistakes = 100
	quotedRunes    = 60
)

// document is one dev document on the Errors page. One that is too long to draw has only its Number.
type document struct {
	Number          int
	ID              string
	Figure          template.HTML
	Right, Mistaken int
	Mistakes        []mistake
}

// mistake puts a verdict in words. Gold or Predicted is empty where that side has nothing.
type mistake struct {
	Verdict               int
	Kind                  analysis.Kind
	What, Gold, Predicted string
}

func newDocument(number int, gold event.Document, predicted []event.Event, f analysis.Filter) document {
	verdicts, text := analysis.Compare(gold.Events, predicted), []rune(gold.Text)
	d := document{Number: number, ID: gold.ID, Figure: drawing.Comparison(gold.Text, gold.Events, predicted, verdicts, f)}
	for i, v := range verdicts {
		if v.Kind == analysis.Right {
			d.Right++
		} else {
			d.Mistaken++
		}
		if f.Chooses(v) && len(d.Mistakes) < listedMistakes {
			d.Mistakes = append(d.Mistakes, explain(i, v, text))
		}
	}
	return d
}

func explain(position int, v analysis.Verdict, text []rune) mistake {
	quote := func(s event.Span) string {
		if s.Empty() || s.Start < 0 || s.End > len(text) {
			return "no trigger"
		}
		if s.Len() > quotedRunes {
			return "“" + string(text[s.Start:s.Start+quotedRunes/2]) + "…" + string(text[s.End-quotedRunes/2:s.End]) + "”"
		}
		return "“" + string(text[s.Start:s.End]) + "”"
	}
	item := v.Item()
	m := mistake{Verdict: position, Kind: v.Kind, What: labelText(item.Label)}
	if !item.Span.Empty() && v.Kind != analysis.Boundary {
		m.What += " " + quote(item.Span)
	}
	switch v.Kind {
	case analysis.Boundary:
		m.Gold, m.Predicted = quote(v.Gold.Span), quote(v.Predicted.Span)
	case analysis.WrongType:
		m.Gold, m.Predicted = v.Gold.Type, v.Predicted.Type
	case analysis.WrongRole:
		m.Gold, m.Predicted = v.Gold.Role, v.Predicted.Role
	case analysis.WrongTrigger:
		m.Gold, m.Predicted = quote(v.Gold.Trigger), quote(v.Predicted.Trigger)
		if m.Gold == m.Predicted {
			m.Gold += fmt.Sprintf(" at %d", v.Gold.Trigger.Start)
			m.Predicted += fmt.Sprintf(" at %d", v.Predicted.Trigger.Start)
		}
	}
	return m
}

func labelText(l analysis.Label) string {
	if l.Role == "" {
		return l.Type
	}
	return l.Type + " › " + l.Role
}
