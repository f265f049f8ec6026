// Package tag holds MFHEE's second level: three taggers that, given an event type, find its
// arguments, and its triggers as one more role. The encoder runs once for all types.
package tag

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// query asks for the spans of one type in one window. Its labels are the trigger, then the type's roles.
type query struct{ window, typ int }

const triggerLabel = 0

// span is a run of tokens with a label.
type span struct {
	label  int
	tokens event.Span
	p      float32
}

// conditioned is a batch of queries: each one's window, told its type.
type conditioned struct {
	*layers.Padded
	x     tensor.Tensor // [Q, L, H]
	types []int
}

// head finds spans in conditioned windows.
type head interface {
	// loss is summed over the queries.
	loss(p *layers.Pass, c conditioned, gold [][]span) tensor.Tensor
	predict(p *layers.Pass, c conditioned) [][]span
}

// sequenceLayer maps tokens, [B, L, H], to as many others.
type sequenceLayer func(p *layers.Pass, x tensor.Tensor, b *layers.Padded) tensor.Tensor

type tagger struct {
	model.Reader
	// shared, if set, reads the encoder's output once for all types.
	shared     sequenceLayer
	head       head
	schema     event.Schema
	absent     absentTypes
	attributes *model.AttributeHead
	// gain and shift condition every token on the type.
	gain, shift *layers.Param
}

// newTagger declares one whose head reads tokens of this width.
func newTagger(s model.Spec, width int, h head) *tagger {
	types, ps := len(s.Schema.Types), s.Params.Sub("condition")
	return &tagger{
		Reader: model.NewReader(s), head: h, schema: s.Schema, attributes: model.NewAttributeHead(s),
		gain:  ps.New("gain", layers.Normal(0.1), types, 1, width),
		shift: ps.New("shift", layers.Normal(0.1), types, 1, width),
	}
}

// tokens gives the packed rows that condition takes.
func (t *tagger) tokens(p *layers.Pass, hidden tensor.Tensor, texts []event.Span) tensor.Tensor {
	if t.shared == nil {
		return hidden
	}
	b := layers.Pad(p, texts)
	return tensor.Scope(func() tensor.Tensor { return b.Back(t.shared(p, b.From(hidden), b), hidden.Size(0)) })
}

func (t *tagger) condition(p *layers.Pass, tokens tensor.Tensor, texts []event.Span, queries []query) conditioned {
	var (
		c      conditioned
		ranges []event.Span
	)
	for _, q := range queries {
		ranges, c.types = append(ranges, texts[q.window]), append(c.types, q.typ)
	}
	c.Padded = layers.Pad(p, ranges)
	types := p.Index(c.types)
	c.x = c.From(tokens).Mul(p.Read(t.gain).Rows(types).Shift(1)).Add(p.Read(t.shift).Rows(types))
	return c
}

func (t *tagger) Prime(train []window.Window) {
	t.absent = newAbsentTypes(train, len(t.schema.Types))
	t.attributes.Prime(train)
}

func (t *tagger) Loss(p *layers.Pass, batch []window.Window) tensor.Tensor {
	var queries []query
	for i, w := range batch {
		for _, typ := range model.TypesOf(w) {
			queries = append(queries, query{i, typ})
		}
	}
	queries = append(queries, t.absent.sample(p.Rand, batch, layers.RoundUp(len(queries)+len(batch), 8)-len(queries))...)
	gold := make([][]span, len(queries))
	for i, q := range queries {
		gold[i] = goldSpans(batch[q.window], q.typ)
	}
	hidden, texts := t.Read(p, batch)
	loss := t.head.loss(p, t.condition(p, t.tokens(p, hidden, texts), texts, queries), gold).Scale(1 / float64(len(queries)))
	return t.attributes.AddLoss(p, loss, hidden, texts, batch)
}

// goldSpans lists a type's spans in a window, each once, the triggers first.
func goldSpans(w window.Window, typ int) []span {
	var spans []span
	for _, e := range w.Events {
		if e.Type != typ {
			continue
		}
		if !e.Trigger.Empty() {
			spans = append(spans, span{label: triggerLabel, tokens: e.Trigger})
		}
		for _, a := range e.Arguments {
			spans = append(spans, span{label: 1 + a.Role, tokens: a.Span})
		}
	}
	slices.SortFunc(spans, func(a, b span) int {
		if a.label != b.label {
			return a.label - b.label
		}
		return a.tokens.Compare(b.tokens)
	})
	return slices.Compact(spans)
}

// labelsAtOnce bounds memory in prediction, which tries every type on every window.
const labelsAtOnce = 512

func (t *tagger) Predict(p *layers.Pass, batch []window.Window) []candidate.Set {
	var queries []query
	for i := range batch {
		for typ := range t.schema.Types {
			queries = append(queries, query{i, typ})
		}
	}
	hidden, texts := t.Read(p, batch)
	tokens, sets := t.tokens(p, hidden, texts), make([]candidate.Set, len(batch))
	for chunk := range slices.Chunk(queries, layers.RoundUp(1+labelsAtOnce/(2+t.schema.MaxRoles()), 8)) {
		tensor.Scratch(func() {
			for i, spans := range t.head.predict(p, t.condition(p, tokens, texts, chunk)) {
				q := chunk[i]
				t.add(&sets[q.window], batch[q.window], q.typ, spans)
			}
		})
	}
	t.attributes.Predict(p, hidden, texts, batch, sets)
	return sets
}

// add keeps the spans that can belong to an event of the window's core.
func (t *tagger) add(set *candidate.Set, w window.Window, typ int, spans []span) {
	triggered := t.schema.Types[typ].Triggered
	for _, s := range spans {
		inCore := w.InCore(s.tokens.Start)
		switch {
		case s.p < candidate.Floor:
		case s.label == triggerLabel:
			if triggered && inCore {
				set.Triggers = append(set.Triggers, candidate.Trigger{Type: typ, Span: w.Chars(s.tokens), P: s.p})
			}
		case triggered || inCore:
			filler := candidate.Filler{Role: s.label - 1, Span: w.Chars(s.tokens)}
			set.Arguments = append(set.Arguments, candidate.Argument{Type: typ, Filler: filler, Core: w.Chars(w.Core), P: s.p})
		}
	}
}
