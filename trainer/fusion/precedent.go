package fusion

import (
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
)

// precedent is what the fusion takes from train's labels. The members' candidates there would be too
// good to learn from, but the labels alone show which words trigger and where arguments stand, on
// far more text than dev has.
type precedent struct {
	Lexicon lexicon `json:"lexicon"`
	// AnyType gives the chance that a span belongs to a trigger if it has the role in some event, and
	// OwnType if it has the role in an event of the trigger's type.
	AnyType sparse `json:"anyType"`
	OwnType sparse `json:"ownType"`
}

const (
	// neighbours is how many triggers on each side of a gold argument it is paired with.
	neighbours = 6
	// mostPairs bounds the memory that a huge corpus takes.
	mostPairs = 400_000
)

func learnPrecedent(train []event.Document, schema event.Schema) precedent {
	var anyType, ownType []example
	roles := roleNumbers(schema)
	for _, doc := range train {
		if len(anyType) >= mostPairs {
			break
		}
		gold := newTruth(doc.Events, schema)
		keys := slices.SortedFunc(maps.Keys(gold.keys), key.compare)
		keys = slices.DeleteFunc(keys, func(k key) bool { return k.trigger.Empty() || k.filler.Role < 0 })
		s := newScene(newLayout(doc.Text), roles, keys)
		typed := map[key]bool{}
		for _, k := range keys {
			typed[k.only(byType|byRole|bySpan)] = true
		}
		for _, f := range s.fillers {
			at, _ := slices.BinarySearchFunc(s.triggers, f.Span, func(k key, span event.Span) int { return k.trigger.Compare(span) })
			for _, k := range s.triggers[max(0, at-neighbours):min(len(s.triggers), at+neighbours)] {
				if k.filler = (candidate.Filler{Role: slices.Index(roles[k.typ], f.Role), Span: f.Span}); k.filler.Role < 0 {
					continue
				}
				e := example{s.features(nil, k), gold.keys[k]}
				if anyType = append(anyType, e); typed[k.only(byType|byRole|bySpan)] {
					ownType = append(ownType, e)
				}
			}
		}
	}
	return precedent{learnLexicon(train, schema), fitSparse(anyType), fitSparse(ownType)}
}

// roleNumbers gives each type's roles their positions among the roles of all types.
func roleNumbers(schema event.Schema) [][]int {
	all, numbers := schema.Roles(), make([][]int, len(schema.Types))
	for typ, t := range schema.Types {
		for _, role := range t.Roles {
			at, _ := slices.BinarySearch(all, role)
			numbers[typ] = append(numbers[typ], at)
		}
	}
	return numbers
}

// likely is the strength from which an argument counts as being in the scene.
const likely = 0.4

// addPrecedent adds how likely train makes it that each row's span, if it has its role, belongs to its trigger.
func (d *document) addPrecedent(t *table) {
	var keys []key
	for _, c := range d.keptTriggers(d.levels[triggers].Threshold) {
		keys = append(keys, key{typ: c.Type, trigger: c.Span})
	}
	for _, r := range t.rows {
		if r.strength >= likely && !r.trigger.Empty() {
			keys = append(keys, r.key)
		}
	}
	s := newScene(d.text, roleNumbers(d.Schema), keys)
	anyType, ownType := make([]float32, len(t.rows)), make([]float32, len(t.rows))
	var features []uint32
	for i, r := range t.rows {
		anyType[i], ownType[i] = 1, 1 // an event without a trigger has no rival for its arguments
		if !r.trigger.Empty() {
			features = s.features(features[:0], r.key)
			anyType[i], ownType[i] = d.precedent.AnyType.predict(features), d.precedent.OwnType.predict(features)
		}
	}
	t.addValues("train: attachment among all triggers", support, anyType)
	t.addValues("train: attachment among the type's", support, ownType)
}
