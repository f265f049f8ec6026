package candidate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
)

const (
	deal = iota
	note
	rule
)

var (
	schema = event.Schema{Types: []event.Type{
		{Name: "Deal", Roles: []string{"buyer", "price"}, Triggered: true},
		{Name: "Note", Roles: []string{"topic"}, Triggered: true, Triggerless: true},
		{Name: "Rule", Roles: []string{"cause", "theme"}, EventRoles: []string{"theme"}, Triggered: true},
	}}
	half = Thresholds{Type: 0.5, Trigger: 0.5, Argument: 0.5, Link: 0.5, Attribute: .5}
)

// The tests' spans are single letters of this text, which starts with characters of several bytes.
const letters = "中😀abcdefghijklmnopqrstuvwxyz"

func at(letter rune) event.Span {
	start := int(letter-'a') + 2
	return event.Span{Start: start, End: start + 1}
}

func from(first, last rune) event.Span { return event.Span{Start: at(first).Start, End: at(last).End} }

func trigger(typ int, letter rune, p float32) Trigger {
	return Trigger{Type: typ, Span: at(letter), P: p}
}

func attached(typ int, trigger rune, role int, letter rune, p float32) Argument {
	return Argument{Type: typ, Trigger: at(trigger), Filler: Filler{role, at(letter)}, P: p}
}

func tagged(typ int, core event.Span, letter rune) Argument {
	return Argument{Type: typ, Core: core, Filler: Filler{0, at(letter)}, P: 0.9}
}

func link(a, b rune, p float32) Link {
	return Link{Type: deal, Trigger: at('a'), A: Filler{0, at(a)}, B: Filler{0, at(b)}, P: p}
}

func describe(events []event.Event) string {
	var parts []string
	for _, e := range events {
		part := e.ID + " " + e.Type
		if e.Trigger != nil {
			part += "@" + e.Trigger.Text
		}
		for _, a := range e.Arguments {
			part += " " + a.Role + "=" + a.Text
			if a.Event != "" {
				part += ">" + a.Event
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestCandidatesBecomeEvents(t *testing.T) {
	buyers := []Argument{attached(deal, 'a', 0, 'b', .9), attached(deal, 'a', 0, 'c', .9), attached(deal, 'a', 0, 'd', .9)}
	for name, c := range map[string]struct {
		set  Set
		want string
	}{
		"a trigger alone is an event, numbered in text order": {
			Set{Triggers: []Trigger{trigger(deal, 'c', .5), trigger(rule, 'a', .9), trigger(deal, 'b', .4)}},
			"E1 Rule@a; E2 Deal@c"},
		"an argument needs its trigger and its threshold": {
			Set{Triggers: []Trigger{trigger(deal, 'a', .9), trigger(deal, 'e', .1)}, Arguments: []Argument{
				attached(deal, 'a', 1, 'c', .9), attached(deal, 'a', 0, 'b', .4), attached(deal, 'e', 0, 'f', .9)}},
			"E1 Deal@a price=c"},
		"the higher of repeated candidates counts": {
			Set{Triggers: []Trigger{trigger(deal, 'a', .1), trigger(deal, 'a', .9), trigger(deal, 'a', .8)},
				Arguments: slices.Concat(buyers[:2], buyers[:2]), Links: []Link{link('b', 'c', .1), link('c', 'b', .9)}},
			"E1 Deal@a buyer=b buyer=c"},
		"a tagged argument goes to the nearest passing trigger of its type in its core": {
			Set{Triggers: []Trigger{trigger(deal, 'a', .9), trigger(deal, 'c', .9), trigger(deal, 'e', .1),
				trigger(rule, 'f', .9), trigger(deal, 'h', .9)}, Arguments: []Argument{tagged(deal, from('a', 'g'), 'g')}},
			"E1 Deal@a; E2 Deal@c buyer=g; E3 Rule@f; E4 Deal@h"},
		"a tagged argument prefers a trigger other than itself": {
			Set{Triggers: []Trigger{trigger(deal, 'a', .9), trigger(deal, 'e', .9)},
				Arguments: []Argument{tagged(deal, from('a', 'g'), 'e')}},
			"E1 Deal@a buyer=e; E2 Deal@e"},
		"a tagged argument without a trigger is kept only where the type allows": {
			Set{Arguments: []Argument{tagged(deal, from('a', 'g'), 'b'), tagged(note, from('a', 'g'), 'c'), tagged(note, from('h', 'z'), 'x')}},
			"E1 Note topic=c topic=x"},
		"links do not split an event without a trigger": {
			Set{Arguments: []Argument{{Type: note, Filler: Filler{0, at('b')}, P: .9}, {Type: note, Filler: Filler{0, at('c')}, P: .9}},
				Links: []Link{{Type: note, A: Filler{0, at('b')}, B: Filler{0, at('c')}, P: .1}}},
			"E1 Note topic=b topic=c"},
		"a type is a bare event only when it has no other": {
			Set{Types: []Type{{deal, from('a', 'g'), .9}, {note, from('a', 'g'), .1}, {note, from('h', 'z'), .9}, {rule, from('a', 'g'), .4}},
				Triggers: []Trigger{trigger(deal, 'a', .9)}},
			"E1 Note; E2 Deal@a"},
		"a weak link splits an event, and a pair without a link stays together": {
			Set{Triggers: []Trigger{trigger(deal, 'a', .9)}, Arguments: buyers, Links: []Link{link('c', 'd', .1), link('b', 'c', .9)}},
			"E1 Deal@a buyer=b buyer=c; E2 Deal@a buyer=b buyer=d"},
		"only an event role nests": {
			Set{Triggers: []Trigger{trigger(rule, 'a', .9), trigger(deal, 'c', .6), trigger(note, 'c', .9)},
				Arguments: []Argument{attached(rule, 'a', 0, 'c', .9), attached(rule, 'a', 1, 'c', .9)}},
			"E1 Rule@a cause=c theme=c>E3; E2 Deal@c; E3 Note@c"},
		"nesting makes no cycle": {
			Set{Triggers: []Trigger{trigger(rule, 'a', .9), trigger(rule, 'b', .9)},
				Arguments: []Argument{attached(rule, 'a', 1, 'a', .9), attached(rule, 'a', 1, 'b', .9), attached(rule, 'b', 1, 'a', .9)}},
			"E1 Rule@a theme=a theme=b>E2; E2 Rule@b theme=a"},
		"candidates outside the schema or the text are ignored": {
			Set{Triggers: []Trigger{trigger(deal, 'a', .9), trigger(7, 'b', .9), trigger(deal, 'z'+1, .9), trigger(deal, 'c', float32(math.NaN()))},
				Arguments: []Argument{attached(deal, 'a', 2, 'b', .9), attached(-1, 'a', 0, 'b', .9)}},
			"E1 Deal@a"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describe(c.set.Events(letters, schema, half)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestDocumentsKeepIDsAndCarryConfidences(t *testing.T) {
	docs := []event.Document{{ID: "x", Text: letters}, {ID: "y", Text: "", Events: []event.Event{{Type: "Deal"}}}}
	sets := []Set{{Triggers: []Trigger{trigger(deal, 'a', .75), trigger(deal, 'c', .5)}, Arguments: []Argument{attached(deal, 'a', 0, 'b', .625)}}, {}}
	want := []event.Document{
		{ID: "x", Text: letters, Events: []event.Event{
			{ID: "E1", Type: "Deal", Trigger: &event.Mention{Span: at('a'), Text: "a"}, Confidence: .75,
				Arguments: []event.Argument{{Role: "buyer", Span: at('b'), Text: "b", Confidence: .625}}},
			{ID: "E2", Type: "Deal", Trigger: &event.Mention{Span: at('c'), Text: "c"}, Confidence: .5, Arguments: []event.Argument{}},
		}},
		{ID: "y", Events: []event.Event{}},
	}
	if got := Documents(docs, sets, schema, half); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// noisyLinks gives one trigger with n arguments and a random link between every two.
func noisyLinks(rng *rand.Rand, n int) Set {
	set := Set{Triggers: []Trigger{{Span: event.Span{End: 1}, P: 1}}}
	for i := range n {
		a := Argument{Trigger: event.Span{End: 1}, Span: event.Span{Start: i, End: i + 1}, P: .5 + rng.Float32()/2}
		for _, b := range set.Arguments {
			set.Links = append(set.Links, Link{Trigger: a.Trigger, A: a.Filler, B: b.Filler, P: rng.Float32()})
		}
		set.Arguments = append(set.Arguments, a)
	}
	return set
}

func TestEventsOfOneTriggerAreTheMaximalCliques(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		const n = 7
		set := noisyLinks(rng, n)
		isClique := func(members uint64) bool {
			return !slices.ContainsFunc(set.Links, func(l Link) bool {
				return l.P < half.Link && members>>l.A.Span.Start&1 == 1 && members>>l.B.Span.Start&1 == 1
			})
		}
		var got, want []uint64
		for members := range uint64(1 << n) {
			grows := slices.ContainsFunc(ones(^members&(1<<n-1)), func(v int) bool { return isClique(members | 1<<v) })
			if isClique(members) && !grows {
				want = append(want, members)
			}
		}
		for _, e := range set.Events(letters, schema, half) {
			var members uint64
			for _, a := range e.Arguments {
				members |= 1 << a.Start
			}
			got = append(got, members)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("cliques %b, brute force gives %b", got, want)
		}
	}
}

func TestNoisyLinksGiveFewEventsAndLoseNoArgument(t *testing.T) {
	for _, n := range []int{40, 64, 300} {
		events := noisyLinks(rand.New(rand.NewPCG(2, 2)), n).Events(strings.Repeat("x", n), schema, half)
		kept := map[event.Span]bool{}
		for _, e := range events {
			for _, a := range e.Arguments {
				kept[a.Span] = true
			}
		}
		if len(events) > maxEvents || len(kept) != n {
			t.Errorf("%d arguments gave %d events that hold %d of them", n, len(events), len(kept))
		}
	}
}

func TestTheOrderOfCandidatesDoesNotMatter(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	set := noisyLinks(rng, 20)
	want := set.Events(letters, schema, half)
	slices.Reverse(set.Arguments)
	slices.Reverse(set.Links)
	if got := set.Events(letters, schema, half); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %s\nwant %s", describe(got), describe(want))
	}
}

func TestAMegabyteOfChainedEventsNestsThroughout(t *testing.T) {
	const n, step = 25_000, 40
	var set Set
	for i := range n {
		set.Triggers = append(set.Triggers, Trigger{Type: rule, Span: event.Span{Start: i * step, End: i*step + 1}, P: .9})
		set.Arguments = append(set.Arguments, Argument{Type: rule, Core: event.Span{Start: i * step, End: (i + 1) * step},
			Filler: Filler{1, event.Span{Start: (i + 1) % n * step, End: (i+1)%n*step + 1}}, P: .9})
	}
	events := set.Events(strings.Repeat("x", n*step), schema, half)
	for i, e := range events[:n-1] {
		if want := fmt.Sprint("E", i+2); e.Arguments[0].Event != want {
			t.Fatalf("%s nests %q, want %s", e.ID, e.Arguments[0].Event, want)
		}
	}
	if closing := events[n-1].Arguments[0].Event; closing != "" {
		t.Errorf("the last event closes a cycle through %s", closing)
	}
}
