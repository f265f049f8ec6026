package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// AttributeHead finds the attributes of events, such as negation, for any model that finds spans. It
// looks for cue words around a trigger and around one of its arguments. For a schema without
// attributes it has no weights and does nothing.
type AttributeHead struct {
	schema event.Schema
	// classes is the most values that an attribute has, and one more, the first, for its absence.
	classes               int
	word, subject, decide layers.Linear
	types, places         *layers.Param
}

const (
	cueWidth = 64
	// cueReach is how many tokens are read on each side of a trigger or an argument.
	cueReach  = 24
	cueTokens = 2*cueReach + 1
	// questionsAtOnce bounds memory in prediction.
	questionsAtOnce = 512
)

// NewAttributeHead declares the head.
func NewAttributeHead(s Spec) *AttributeHead {
	h := &AttributeHead{schema: s.Schema}
	if h.idle() {
		return h
	}
	for _, a := range s.Schema.Attributes {
		h.classes = max(h.classes, 1+len(a.Values))
	}
	ps := s.Params.Sub("attributes")
	h.word = layers.NewLinear(ps.Sub("word"), s.Encoder.Width, cueWidth)
	h.subject = layers.NewLinear(ps.Sub("subject"), 2*s.Encoder.Width, cueWidth)
	h.types = ps.New("types", layers.Normal(0.1), len(s.Schema.Types), cueWidth)
	h.places = ps.New("places", placeInit, 2, cueTokens, cueWidth)
	h.decide = layers.NewLinear(ps.Sub("decide"), 2*cueWidth, len(s.Schema.Attributes)*h.classes)
	h.decide.Weight.Init = layers.Normal(0.01) // so that the head starts at the priors
	return h
}

// placeInit starts each feature with a stretch of its own: on one side, from 2 tokens to all in reach.
// A small corpus is too little to learn, place by place, that a near cue counts for more.
func placeInit(_ *rand.Rand, i int) float32 {
	feature, offset := i%cueWidth, i/cueWidth%cueTokens-cueReach
	if feature%4 != 0 {
		offset = -offset // most cues come first
	}
	if reach := [...]int{2, 4, 10, cueReach}[feature/4%4]; offset < 0 || offset > reach {
		return -2
	}
	return 0
}

func (h *AttributeHead) idle() bool { return len(h.schema.Attributes) == 0 }

// question asks about the events of one type in one window that have this trigger and this argument.
// Each is given by its first token, and where there is only one, it stands for both.
type question struct{ window, typ, trigger, argument int }

func ask(window, typ int, trigger, argument event.Span) question {
	switch {
	case trigger.Empty():
		trigger = argument
	case argument.Empty():
		argument = trigger
	}
	return question{window, typ, trigger.Start, argument.Start}
}

// gold gives a question for each event's trigger and for each of its arguments, and the positions of
// their answers in the flattened output of forward.
func (h *AttributeHead) gold(batch []window.Window) (questions []question, answers []int) {
	for i, w := range batch {
		for _, e := range w.Events {
			add := func(argument event.Span) {
				questions = append(questions, ask(i, e.Type, e.Trigger, argument))
				for _, value := range e.Attributes {
					answers = append(answers, len(answers)*h.classes+value-event.Absent)
				}
			}
			if !e.Trigger.Empty() {
				add(event.Span{})
			}
			for _, a := range e.Arguments {
				add(a.Span)
			}
		}
	}
	return questions, answers
}

// Prime starts each value at its share of the training data.
func (h *AttributeHead) Prime(train []window.Window) {
	if h.idle() {
		return
	}
	questions, answers := h.gold(train)
	counts := make([]float64, len(h.schema.Attributes)*h.classes)
	for _, at := range answers {
		counts[at%len(counts)]++
	}
	h.decide.Bias.Init = func(_ *rand.Rand, i int) float32 {
		return float32(math.Log((counts[i] + 1) / float64(len(questions)+1)))
	}
}

// forward gives the log-probability of each attribute's classes, [Q, A, classes]. hidden and texts are
// as Reader.Read gives them.
func (h *AttributeHead) forward(p *layers.Pass, hidden tensor.Tensor, texts []event.Span, batch []window.Window, questions []question) tensor.Tensor {
	rows := layers.RoundUp(len(questions), 32)
	anchors, around, types := make([]int, 0, 2*rows), make([]int, 0, 2*rows*cueTokens), make([]int, rows)
	for i := range rows {
		q := questions[min(i, len(questions)-1)]
		start, length := texts[q.window].Start, len(batch[q.window].IDs)
		for _, anchor := range [...]int{q.trigger, q.argument} {
			anchors = append(anchors, start+anchor)
			for token := anchor - cueReach; token <= anchor+cueReach; token++ {
				around = append(around, start+min(max(token, -1), length)) // beyond the text, the separator repeats
			}
		}
		types[i] = q.typ
	}
	unused := slices.Repeat([]float32{layers.Masked}, len(h.schema.Attributes)*h.classes)
	for i, a := range h.schema.Attributes {
		clear(unused[i*h.classes:][:1+len(a.Values)])
	}
	return tensor.Scope(func() tensor.Tensor {
		subject := h.subject.Forward(p, hidden.Take(anchors).Reshape(rows, -1)).Add(p.Read(h.types).Take(types)) // [Q, D]
		words := h.word.Forward(p, hidden).Take(around).Reshape(rows, 2, cueTokens, cueWidth)
		cues := words.Add(p.Read(h.places)).Max(2).Add(subject.Unsqueeze(1)).ReLU() // [Q, 2, D]
		logits := h.decide.Forward(p, p.Dropout(cues.Reshape(rows, -1))).To(tensor.Float32).Add(p.Floats(unused, len(unused)))
		return logits.Reshape(rows, -1, h.classes).LogSoftmax(2).Narrow(0, 0, len(questions))
	})
}

// AddLoss adds the mean cross-entropy of a batch's attributes to a model's own loss.
func (h *AttributeHead) AddLoss(p *layers.Pass, loss, hidden tensor.Tensor, texts []event.Span, batch []window.Window) tensor.Tensor {
	if h.idle() {
		return loss
	}
	questions, answers := h.gold(batch)
	if len(questions) == 0 {
		return loss
	}
	return loss.Sub(h.forward(p, hidden, texts, batch, questions).Flat().Take(answers).Total().Scale(1 / float64(len(questions))))
}

// Predict adds to each window's set the attributes of the events that it proposes.
func (h *AttributeHead) Predict(p *layers.Pass, hidden tensor.Tensor, texts []event.Span, batch []window.Window, sets []candidate.Set) {
	if h.idle() {
		return
	}
	var (
		questions []question
		open      []*candidate.Attributes
	)
	for i, w := range batch {
		sets[i].Attributes = h.subjects(sets[i])
		for j, a := range sets[i].Attributes {
			questions = append(questions, ask(i, a.Type, w.Tokens(a.Trigger), w.Tokens(a.Argument)))
			open = append(open, &sets[i].Attributes[j])
		}
	}
	for chunk := range slices.Chunk(questions, questionsAtOnce) {
		var logs []float32
		tensor.Scratch(func() { logs = h.forward(p, hidden, texts, batch, chunk).Floats() })
		for _, answer := range open[:len(chunk)] {
			for _, a := range h.schema.Attributes {
				values := make([]float32, len(a.Values))
				for i := range values {
					values[i] = float32(math.Exp(float64(logs[1+i])))
				}
				answer.P, logs = append(answer.P, values), logs[h.classes:]
			}
		}
		open = open[len(chunk):]
	}
}

// subjects lists what to ask about: each trigger, and each argument that is known to belong to a
// trigger or may do without one.
func (h *AttributeHead) subjects(set candidate.Set) (subjects []candidate.Attributes) {
	for _, t := range set.Triggers {
		subjects = append(subjects, candidate.Attributes{Type: t.Type, Trigger: t.Span})
	}
	for _, a := range set.Arguments {
		if !a.Trigger.Empty() || h.schema.Types[a.Type].Triggerless {
			subjects = append(subjects, candidate.Attributes{Type: a.Type, Trigger: a.Trigger, Argument: a.Span})
		}
	}
	return subjects
}
