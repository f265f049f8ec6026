package fusion

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
)

const (
	// leastTrigger is the lowest threshold that tuning can choose, so weaker triggers need no arguments.
	leastTrigger = 0.05
	// maxFillers bounds a trigger's rows. A barely trained tagger proposes nearly every span.
	maxFillers = 64
)

// argumentTable has a row for each filler under each trigger that it may belong to, and under the
// event without a trigger where the type has those. Distances for that event count from the text's start.
func (d *document) argumentTable() *table {
	kept := d.keptTriggers(leastTrigger)
	// ownerP is the fused probability of each event that may take arguments.
	ownerP := map[key]float32{}
	for _, c := range kept {
		ownerP[key{typ: c.Type, trigger: c.Span}] = c.P
	}
	for typ, p := range d.typeP {
		if d.holds(typ) && d.Schema.Types[typ].Triggerless {
			ownerP[key{typ: typ}] = p
		}
	}
	owner := func(r *row) float32 { return ownerP[r.only(byType|byTrigger)] }

	t := &table{rows: d.argumentRows(kept, ownerP)}
	for i, member := range d.extractors() {
		t.add(member.Name, vote, func(r *row) float32 { return r.votes[i] })
		t.add(member.Name+": under any trigger", support, func(r *row) float32 { return r.hints[i] })
		if member.Task == settings.Joint {
			// A joint member's silence means little under a trigger that it does not have.
			own := map[key]float32{}
			for _, c := range d.sets[i].Triggers {
				own[key{typ: c.Type, trigger: c.Span}] = c.P
			}
			t.add(member.Name+": trigger", number, func(r *row) float32 { return own[r.only(byType|byTrigger)] })
		}
	}
	t.addAgreement(d.Members, func(m Member, _ *row) float32 { return m.Thresholds.Argument })
	t.add("fused trigger", support, owner)
	roles, numbers := d.Schema.MaxRoles(), roleNumbers(d.Schema)
	t.add("type", category, typeLabel)
	t.add("type and role", category, func(r *row) float32 { return float32(r.typ*roles + r.filler.Role) })
	t.add("role", category, func(r *row) float32 { return float32(numbers[r.typ][r.filler.Role]) })
	t.addShape(d.text)

	const byEvent = byType | byTrigger
	t.addValues("lead over the role's other spans", number, lead(t.rows, sharing(byEvent|byRole), bySpan))
	t.addValues("lead over overlapping spans", number, leadOverOverlaps(t.rows, byEvent|byRole))
	t.addValues("lead over overlapping spans of any role", number, leadOverOverlaps(t.rows, byEvent))
	t.addValues("lead over other roles on the span", number, lead(t.rows, sharing(byEvent|bySpan), byRole))
	t.addValues("lead over other types on the span", number, lead(t.rows, sharing(bySpan), byType))
	t.addValues("lead over other triggers", number, lead(t.rows, sharing(byType|byRole|bySpan), byTrigger))
	d.addAttachment(t, kept, owner)
	d.addPrecedent(t)
	return t
}

// argumentRows spreads the members' arguments over the events in owners. A vote is the member's
// probability under this very trigger, which for a tagger means the nearest one that passes. A hint
// is its probability for the filler whichever the trigger.
func (d *document) argumentRows(kept []candidate.Trigger, owners map[key]float32) []row {
	passing := d.keptTriggers(d.levels[triggers].Threshold)
	b := d.newBallot()
	attached := make([]map[key]float32, len(d.Members))
	for i := range d.extractors() {
		attached[i] = map[key]float32{}
		for _, c := range d.sets[i].Arguments {
			propose := func(trigger event.Span, hint float32, chosen bool) {
				if _, found := owners[key{typ: c.Type, trigger: trigger}]; !found {
					return
				}
				r := b.row(key{c.Type, trigger, c.Filler})
				raise(&r.hints[i], hint)
				if chosen {
					raise(&r.votes[i], c.P)
				}
			}
			if c.Core.Empty() {
				propose(c.Trigger, 0, true)
				anywhere := key{typ: c.Type, filler: c.Filler}
				attached[i][anywhere] = max(attached[i][anywhere], c.P)
				continue
			}
			nearest, found := c.Nearest(passing)
			propose(event.Span{}, c.P, !found)
			for _, owner := range c.Owners(kept) {
				// A weak trigger that is nearer still would take the argument if it passed.
				nearer := owner.Span != c.Span && owner.Span.Gap(c.Span) < nearest.Span.Gap(c.Span)
				propose(owner.Span, c.P, !found || owner.Span == nearest.Span || nearer)
			}
		}
	}
	rows := b.sorted()
	for at := range rows {
		r := &rows[at]
		r.strength = d.meanOfExtractors(func(member int) float32 { return max(r.votes[member], r.hints[member]) })
		for i := range d.extractors() {
			raise(&r.hints[i], attached[i][r.only(byType|byRole|bySpan)])
		}
	}
	return strongest(rows)
}

// strongest keeps maxFillers rows for each trigger. An event without one spans the whole document,
// and keeps all.
func strongest(rows []row) []row {
	for owner, group := range groups(rows, sharing(byType|byTrigger)) {
		if owner.trigger.Empty() || len(group) <= maxFillers {
			continue
		}
		slices.SortStableFunc(group, func(a, b int) int { return cmp.Compare(rows[b].strength, rows[a].strength) })
		for _, i := range group[maxFillers:] {
			rows[i].votes = nil
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool { return r.votes == nil })
}

// addAttachment adds the columns from which trees learn whose argument a tagged span is: how far it
// lies from the trigger, what stands between, and who else is nearer to either. Other triggers and
// fillers count by their probabilities, so that a doubtful one is only a small obstacle.
func (d *document) addAttachment(t *table, kept []candidate.Trigger, owner func(*row) float32) {
	var ofAnyType marks
	ofType := make([]marks, len(d.Schema.Types))
	triggerP := map[event.Span]float32{}
	for _, c := range slices.SortedStableFunc(slices.Values(kept), func(a, b candidate.Trigger) int { return a.Span.Compare(b.Span) }) {
		ofAnyType.add(c.Span.Start, c.P)
		ofType[c.Type].add(c.Span.Start, c.P)
		triggerP[c.Span] = max(triggerP[c.Span], c.P)
	}
	gap := func(r *row) int { return r.trigger.Gap(r.filler.Span) }
	type sided struct {
		key
		side int
	}
	onOneSide := func(same fields) func(*row) sided {
		return func(r *row) sided { return sided{r.only(same), r.side()} }
	}
	const oneFiller, oneRole = byType | byRole | bySpan, byType | byTrigger | byRole

	t.add("distance", number, func(r *row) float32 { return float32(gap(r)) })
	t.add("signed distance", number, func(r *row) float32 { return float32(r.side() * (gap(r) + 1)) })
	t.add("sentence ends between", number, func(r *row) float32 { return d.text.sentenceEnds.between(r.trigger, r.filler.Span) })
	t.add("clause ends between", number, func(r *row) float32 { return d.text.clauseEnds.between(r.trigger, r.filler.Span) })
	t.add("triggers between", number, func(r *row) float32 { return ofType[r.typ].between(r.trigger, r.filler.Span) })
	t.add("triggers of any type between", number, func(r *row) float32 { return ofAnyType.between(r.trigger, r.filler.Span) })
	t.add("span is a trigger", number, func(r *row) float32 { return triggerP[r.filler.Span] })
	t.addValues("nearer triggers", number, ahead(t.rows, sharing(oneFiller), gap, owner))
	t.addValues("farther triggers", number, ahead(t.rows, sharing(oneFiller), func(r *row) int { return -gap(r) }, owner))
	t.addValues("nearer fillers", number, ahead(t.rows, sharing(oneRole), gap, strength))
	t.addValues("fillers between", number, ahead(t.rows, onOneSide(oneRole), gap, strength))
	t.addValues("nearer fillers with the same words", number, ahead(t.rows, worded(d.text, sharing(oneRole)), gap, strength))
}
