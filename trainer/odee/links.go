package odee

import (
	"math/rand/v2"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// pair is two arguments of one type and trigger, in text order.
type pair struct {
	window, typ int
	trigger     event.Span
	a, b        candidate.Filler
}

func pairsOf(window, typ int, trigger event.Span, fillers []candidate.Filler) []pair {
	slices.SortFunc(fillers, candidate.Filler.Compare)
	fillers = slices.Compact(fillers)
	var pairs []pair
	for i, a := range fillers {
		for _, b := range fillers[i+1:] {
			pairs = append(pairs, pair{window, typ, trigger, a, b})
		}
	}
	return pairs
}

// goldPairs gives all pairs in a batch, and the positions of those that share an event.
func goldPairs(batch []window.Window) (pairs []pair, linked []int) {
	for i, w := range batch {
		together := map[pair]bool{}
		var groups []pair
		members := map[pair][]candidate.Filler{}
		for _, e := range w.Events {
			if e.Trigger.Empty() {
				continue // these merge into one event anyway
			}
			var fillers []candidate.Filler
			for _, a := range e.Arguments {
				fillers = append(fillers, candidate.Filler(a))
			}
			group := pair{typ: e.Type, trigger: e.Trigger}
			if _, seen := members[group]; !seen {
				groups = append(groups, group)
			}
			members[group] = append(members[group], fillers...)
			for _, p := range pairsOf(i, e.Type, e.Trigger, fillers) {
				together[p] = true
			}
		}
		for _, group := range groups {
			for _, p := range pairsOf(i, group.typ, group.trigger, members[group]) {
				if together[p] {
					linked = append(linked, len(pairs))
				}
				pairs = append(pairs, p)
			}
		}
	}
	return pairs, linked
}

// pairsAtOnce bounds the linker's memory, since pairs grow with the square of a trigger's arguments.
const pairsAtOnce = 2048

// samplePairs is goldPairs, or a random part of them where they are too many.
func samplePairs(rng *rand.Rand, batch []window.Window) (pairs []pair, linked []int) {
	all, allLinked := goldPairs(batch)
	if len(all) <= pairsAtOnce {
		return all, allLinked
	}
	for i, at := range rng.Perm(len(all))[:pairsAtOnce] {
		pairs = append(pairs, all[at])
		if _, found := slices.BinarySearch(allLinked, at); found {
			linked = append(linked, i)
		}
	}
	return pairs, linked
}

// linker says whether two arguments of one trigger belong to the same event. Boxes alone would merge
// all the events that share a type and a trigger.
type linker struct {
	// firstRole numbers the roles of all types in one run.
	firstRole           []int
	roles               int
	ends, traits, score layers.Linear
}

const (
	linkWidth = 128
	// linkEnds are the tokens that stand for a pair: the trigger's first, and both ends of each argument.
	linkEnds = 5
	// mostLinked is how many of a trigger's arguments are linked, the likeliest first.
	mostLinked = 32
	// surelyLinked is the probability from which a link is left out, and so taken for granted.
	surelyLinked = 0.95
)

func newLinker(ps layers.Params, width int, l layout) linker {
	k := linker{}
	for _, t := range l.schema.Types {
		k.firstRole = append(k.firstRole, k.roles)
		k.roles += len(t.Roles)
	}
	k.ends = layers.NewLinear(ps.Sub("ends"), linkEnds*width, linkWidth)
	k.traits = layers.NewLinear(ps.Sub("traits"), k.traitCount(), linkWidth)
	k.traits.Weight.Init = layers.Normal(0.3) // its input is a few ones among zeros
	k.score = layers.NewLinear(ps.Sub("score"), linkWidth, 1)
	k.score.Bias.Init = layers.Constant(2) // most pairs are linked
	return k
}

// traitCount covers both roles, whether they are the same, and the three distances.
func (k linker) traitCount() int { return 2*k.roles + 1 + 3*distances }

// forward gives a logit for each pair.
func (k linker) forward(p *layers.Pass, r reading, pairs []pair) tensor.Tensor {
	rows, size := layers.RoundUp(len(pairs), 64), k.traitCount()
	ends, traits := make([]int, rows*linkEnds), make([]float32, rows*size)
	for i, pair := range pairs {
		a, b := pair.a.Span, pair.b.Span
		for j, token := range [linkEnds]int{pair.trigger.Start, a.Start, a.End - 1, b.Start, b.End - 1} {
			ends[i*linkEnds+j] = r.text.Ranges[pair.window].Start + token
		}
		own := traits[i*size:]
		own[k.firstRole[pair.typ]+pair.a.Role], own[k.roles+k.firstRole[pair.typ]+pair.b.Role] = 1, 1
		if pair.a.Role == pair.b.Role {
			own[2*k.roles] = 1
		}
		for j, distance := range [...]int{b.Start - a.End, a.Start - pair.trigger.Start, b.Start - pair.trigger.Start} {
			own[2*k.roles+1+j*distances+bucket(distance)] = 1
		}
	}
	return tensor.Scope(func() tensor.Tensor {
		x := k.ends.Forward(p, r.hidden.Take(ends).Reshape(rows, -1)).Add(k.traits.Forward(p, p.Constant(traits, rows, size)))
		return k.score.Forward(p, x.ReLU()).Flat().Narrow(0, 0, len(pairs))
	})
}

// predict adds the links between detections' arguments to their windows' sets.
func (k linker) predict(p *layers.Pass, r reading, batch []window.Window, found []detection, sets []candidate.Set) {
	var pairs []pair
	for _, d := range found {
		if d.trigger.Empty() {
			continue
		}
		var fillers []candidate.Filler
		for _, a := range d.arguments[:min(len(d.arguments), mostLinked)] {
			fillers = append(fillers, a.Filler)
		}
		pairs = append(pairs, pairsOf(d.window, d.typ, d.trigger, fillers)...)
	}
	for chunk := range slices.Chunk(pairs, pairsAtOnce) {
		var logits []float32
		tensor.Scratch(func() { logits = k.forward(p, r, chunk).Floats() })
		for i, pair := range chunk {
			addLink(&sets[pair.window], batch[pair.window], pair, model.Sigmoid(logits[i]))
		}
	}
}

func addLink(set *candidate.Set, w window.Window, pair pair, p float32) {
	if p < surelyLinked {
		set.Links = append(set.Links, candidate.Link{
			Type: pair.typ, Trigger: w.Chars(pair.trigger), A: inChars(w, pair.a), B: inChars(w, pair.b), P: p,
		})
	}
}
