package window

import (
	"slices"
	"sort"

	"eventsmith.dev/eventsmith/trainer/event"
)

// share is the part of a gold event that falls to one stretch of a document: a core or a sentence.
type share struct {
	stretch   int
	source    int // index of the event in its document
	arguments []event.Argument
}

// distribute shares events out among stretches, which are code points in order. An event falls to
// the stretch in which its trigger starts. One without a trigger falls to each stretch in which
// some of its arguments start, with just those; without arguments either, to every stretch.
func distribute(events []event.Event, stretches []event.Span) []share {
	if len(stretches) == 0 {
		return nil
	}
	home := func(s event.Span) int { return min(firstEndingAfter(stretches, s.Start), len(stretches)-1) }
	var shares []share
	everywhere := map[string]bool{} // by type: a repeat says nothing new, and would cost events × stretches
	for source, e := range events {
		switch {
		case e.Trigger != nil:
			shares = append(shares, share{home(e.Trigger.Span), source, e.Arguments})
		case len(e.Arguments) > 0:
			index := map[int]int{} // stretch -> place in shares
			for _, a := range e.Arguments {
				stretch := home(a.Span)
				if _, found := index[stretch]; !found {
					index[stretch] = len(shares)
					shares = append(shares, share{stretch: stretch, source: source})
				}
				s := &shares[index[stretch]]
				s.arguments = append(s.arguments, a)
			}
		case !everywhere[e.Type]:
			everywhere[e.Type] = true
			for stretch := range stretches {
				shares = append(shares, share{stretch: stretch, source: source})
			}
		}
	}
	return shares
}

// firstEndingAfter is the index of the first of the ordered spans that ends after position.
func firstEndingAfter(spans []event.Span, position int) int {
	return sort.Search(len(spans), func(i int) bool { return spans[i].End > position })
}

// placed is a gold event, or its part, in the tokens of one core's window.
type placed struct {
	Event
	core   int
	source int
}

// place puts events into windows, leaving out whatever the schema lacks or a window cannot hold.
func (l layout) place(events []event.Event, schema event.Schema) []placed {
	whole := Window{Offsets: l.offsets}
	stretches := make([]event.Span, len(l.cores))
	for i, core := range l.cores {
		stretches[i] = whole.Chars(core)
	}
	var all []placed
	for _, s := range distribute(events, stretches) {
		gold, extent := events[s.source], l.extents[s.stretch]
		e := Event{Type: schema.Index(gold.Type), Attributes: schema.NumberValues(gold.Attributes)}
		held := true
		if gold.Trigger != nil {
			e.Trigger, held = l.snap(gold.Trigger.Span, extent)
		}
		if e.Type < 0 || !held {
			continue
		}
		seen := map[Argument]bool{} // snapping can make two arguments equal
		for _, a := range s.arguments {
			span, held := l.snap(a.Span, extent)
			argument := Argument{Role: slices.Index(schema.Types[e.Type].Roles, a.Role), Span: span}
			if held && argument.Role >= 0 && !seen[argument] {
				seen[argument] = true
				e.Arguments = append(e.Arguments, argument)
			}
		}
		all = append(all, placed{e, s.stretch, s.source})
	}
	return all
}

// snap gives the tokens that chars touch, counted from the start of extent, and whether there are
// some and all lie inside it.
func (l layout) snap(chars, extent event.Span) (event.Span, bool) {
	tokens := Window{Offsets: l.offsets}.Tokens(chars)
	return within(extent, tokens), !tokens.Empty() && extent.Contains(tokens)
}

// Reachable gives docs with the events that are left after cutting them into windows and reading
// the tokens back as text. Scored against docs, it shows the best that a model can still do.
func (c Cutter) Reachable(docs []event.Document) []event.Document {
	reachable := slices.Clone(docs)
	for i, doc := range docs {
		reachable[i].Events = c.reachableEvents(doc)
	}
	return reachable
}

func (c Cutter) reachableEvents(doc event.Document) []event.Event {
	l, text := c.layOut(doc.Text), []rune(doc.Text)
	events := []event.Event{}
	source := -1
	for _, p := range l.place(doc.Events, c.Schema) {
		w, t := l.window(p.core), c.Schema.Types[p.Type]
		mention := func(tokens event.Span) event.Mention {
			chars := w.Chars(tokens)
			return event.Mention{Span: chars, Text: string(text[chars.Start:chars.End])}
		}
		if p.source != source { // the parts of one event are neighbours, and are joined again
			source = p.source
			events = append(events, event.Event{
				ID: doc.Events[source].ID, Type: t.Name, Arguments: []event.Argument{}, Attributes: c.Schema.NameValues(p.Attributes),
			})
		}
		e := &events[len(events)-1]
		if !p.Trigger.Empty() {
			e.Trigger = new(mention(p.Trigger))
		}
		for _, a := range p.Arguments {
			e.Arguments = append(e.Arguments, event.Argument{Role: t.Roles[a.Role], Mention: mention(a.Span)})
		}
	}
	return events
}
