package fusion

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/window"
)

// reports writes synthetic case reports. A day belongs to the trigger after it but is nearer to the
// one before, and two places after one trigger make two events. Most reports start with a patient,
// an event without a trigger.
func reports(seed uint64, n int) []event.Document {
	rng := rand.New(rand.NewPCG(seed, 0))
	docs := make([]event.Document, n)
	for i := range docs {
		doc := &docs[i]
		doc.ID = fmt.Sprint("d", i)
		say := func(before, words string) event.Mention {
			doc.Text += before + words
			return event.Mention{Start: len(doc.Text) - len(words), End: len(doc.Text), Text: words}
		}
		argument := func(before, role string) event.Argument {
			return event.Argument{Role: role, Mention: say(before, fmt.Sprint(role, rng.IntN(1000)))}
		}
		if rng.IntN(4) > 0 {
			doc.Events = append(doc.Events, event.Event{Type: "Patient", Arguments: []event.Argument{argument("", "name"), argument(", ", "age")}})
		}
		for range 1 + rng.IntN(4) {
			typ := []string{"Visit", "Visit", "Visit", "Onset", "Test", "Stay"}[rng.IntN(6)]
			day := argument("; ", "day")
			trigger := say(" is when they had their ", strings.ToLower(typ))
			for range 1 + rng.IntN(5)/4 {
				doc.Events = append(doc.Events, event.Event{Type: typ, Trigger: &trigger, Arguments: []event.Argument{day, argument(" ", "place")}})
			}
		}
	}
	return docs
}

// simulated is a member that sees the gold through noise. Half the noise is the candidate's own
// difficulty, which all members share, as real ones share their training data.
type simulated struct {
	name string
	task settings.Task
	// skill is the log-odds of a right candidate, before noise. 0 predicts nothing.
	skill float64
	// bias is added to all log-odds.
	bias float64
	// blind is a type, and a role of each type, at which the member has little skill.
	blind int
}

var (
	joint       = simulated{"joint", settings.Joint, 3.2, -0.5, -1}
	classifiers = []simulated{{"c0", settings.Classifier, 3, 0, 0}, {"c1", settings.Classifier, 3, 1, 1}, {"c2", settings.Classifier, 2, -1, 2}}
	taggers     = []simulated{{"t0", settings.Tagger, 2.6, 0, 0}, {"t1", settings.Tagger, 2.6, 1, 1}, {"t2", settings.Tagger, 1.5, -1, 2}}
	baselines   = slices.Concat(classifiers, taggers)
	ensemble    = slices.Concat([]simulated{joint}, baselines)
	silent      = simulated{name: "silent", task: settings.Tagger}
	everyone    = slices.Concat(ensemble, []simulated{silent})
)

// noise is a standard normal number that depends on its arguments alone.
func noise(of ...any) float64 {
	h := fnv.New64()
	fmt.Fprint(h, of...)
	return rand.New(rand.NewPCG(h.Sum64(), 0)).NormFloat64()
}

// judge gives a candidate's probability, and whether it reaches the floor.
func (s simulated) judge(doc string, k key, right bool) (float32, bool) {
	skill := s.skill
	if k.filler.Span.Empty() && k.typ == s.blind || !k.filler.Span.Empty() && k.filler.Role == s.blind {
		skill /= 3
	}
	if !right {
		skill = -skill
	}
	p := float32(sigmoid(skill + s.bias + 1.5*noise(doc, k.only(byType|byRole), k.span()) + 1.5*noise(doc, k, s.name)))
	return p, s.skill > 0 && p >= candidate.Floor
}

// proposals gives the candidates that members consider, and which of them look right. Beside most of
// the gold stand decoys with a longer span or another label. Arguments look as right under a decoy
// trigger as under their own.
func proposals(doc event.Document, schema event.Schema) (keys []key, right map[key]bool) {
	gold := newTruth(doc.Events, schema).keys
	right = map[key]bool{}
	for k := range gold {
		owners := []key{k}
		if !k.trigger.Empty() {
			longer, retyped := k, k
			longer.trigger.Start = max(k.trigger.Start-1, 0)
			if next := (k.typ + 1) % len(schema.Types); schema.Types[next].Triggered && k.filler.Role < len(schema.Types[next].Roles) {
				retyped.typ = next
			}
			owners = append(owners, longer, retyped)
		}
		for _, owner := range owners {
			if k.filler.Span.Empty() {
				keys, right[owner] = append(keys, owner), gold[owner]
				continue
			}
			longer, other := owner, owner
			longer.filler.Span.End = min(k.filler.Span.End+1, utf8.RuneCountInString(doc.Text))
			other.filler.Role = (k.filler.Role + 1) % len(schema.Types[owner.typ].Roles)
			keys, right[owner] = append(keys, owner, longer, other), true
		}
	}
	keys = slices.DeleteFunc(keys, func(k key) bool {
		unseen := noise("unseen", doc.Text, k.span(), k.only(byType|byRole))
		return unseen > 1.6 || !right[k] && unseen > 0
	})
	slices.SortFunc(keys, key.compare)
	return slices.Compact(keys), right
}

func (s simulated) predict(doc event.Document, schema event.Schema, keys []key, right map[key]bool) candidate.Set {
	var set candidate.Set
	for _, core := range window.Sentences(doc.Text) {
		holds := func(k key) bool {
			if k.trigger.Empty() {
				return core.Contains(k.filler.Span) && !k.filler.Span.Empty()
			}
			return core.Start <= k.trigger.Start && k.trigger.Start < core.End
		}
		here := slices.DeleteFunc(slices.Clone(keys), func(k key) bool { return !holds(k) })
		for typ, t := range schema.Types {
			present := slices.ContainsFunc(here, func(k key) bool { return k.typ == typ && right[k.only(byType|byTrigger)] })
			p, kept := s.judge(doc.Text, key{typ: typ, trigger: core}, present)
			if kept && (s.task == settings.Classifier || s.task == settings.Joint && t.Triggerless) {
				set.Types = append(set.Types, candidate.Type{Type: typ, Core: core, P: p})
			}
		}
		if s.task != settings.Classifier {
			set.Add(s.extract(doc.Text, core, here, right))
		}
	}
	if s.task == settings.Joint {
		set.Links = splitPlaces(doc, schema)
	}
	return set
}

func (s simulated) extract(doc string, core event.Span, keys []key, right map[key]bool) (set candidate.Set) {
	for _, k := range keys {
		switch {
		case k.filler.Span.Empty():
			if p, kept := s.judge(doc, k, right[k]); kept {
				set.Triggers = append(set.Triggers, candidate.Trigger{Type: k.typ, Span: k.trigger, P: p})
			}
		case s.task == settings.Joint:
			if p, kept := s.judge(doc, k, right[k]); kept {
				set.Arguments = append(set.Arguments, candidate.Argument{Type: k.typ, Trigger: k.trigger, Filler: k.filler, P: p})
			}
		default:
			if p, kept := s.judge(doc, k.only(byType|byRole|bySpan), right[k]); kept {
				set.Arguments = append(set.Arguments, candidate.Argument{Type: k.typ, Core: core, Filler: k.filler, P: p})
			}
		}
	}
	return set
}

// splitPlaces gives the links that part the two places of one trigger in reports.
func splitPlaces(doc event.Document, schema event.Schema) (links []candidate.Link) {
	for i := 1; i < len(doc.Events); i++ {
		a, b := doc.Events[i-1], doc.Events[i]
		if a.Trigger != nil && a.Trigger == b.Trigger {
			links = append(links, candidate.Link{Type: schema.Index(a.Type), Trigger: a.Trigger.Span, P: 0.03,
				A: candidate.Filler{Role: 1, Span: a.Arguments[1].Span}, B: candidate.Filler{Role: 1, Span: b.Arguments[1].Span}})
		}
	}
	return links
}

// trial is a corpus with what some members make of it.
type trial struct {
	docs    []event.Document
	schema  event.Schema
	members []Member
	without Part
	train   []event.Document
	sets    [][]candidate.Set
	scores  []score.Scores // of each member, at thresholds tuned on these very documents
}

func newTrial(docs []event.Document, team []simulated) trial {
	t := trial{docs: docs, schema: event.InferSchema(docs), sets: make([][]candidate.Set, len(team))}
	for _, doc := range docs {
		keys, right := proposals(doc, t.schema)
		for i, s := range team {
			t.sets[i] = append(t.sets[i], s.predict(doc, t.schema, keys, right))
		}
	}
	for i, s := range team {
		thresholds, scores := candidate.Tune(docs, t.sets[i], t.schema, score.Best)
		t.members, t.scores = append(t.members, Member{s.name, s.task, thresholds}), append(t.scores, scores)
	}
	return t
}

// with narrows the trial to some of its members.
func (c trial) with(team ...simulated) trial {
	part := trial{docs: c.docs, schema: c.schema}
	for _, s := range team {
		i := slices.IndexFunc(c.members, func(m Member) bool { return m.Name == s.name })
		part.members, part.sets, part.scores = append(part.members, c.members[i]), append(part.sets, c.sets[i]), append(part.scores, c.scores[i])
	}
	return part
}

// Tests share these, and so may not change them.
var (
	usualDev  = sync.OnceValue(func() trial { return newTrial(reports(1, 150), everyone) })
	usualTest = sync.OnceValue(func() trial { return newTrial(reports(2, 150), everyone) })
)
