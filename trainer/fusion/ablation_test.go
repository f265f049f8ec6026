package fusion

import (
	"reflect"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

func TestWithoutTheHierarchyTypesFollowFromTheFusedSpans(t *testing.T) {
	t.Parallel()
	dev := usualDev().with(taggers...)
	dev.without = Hierarchy
	m, crossFitted := dev.fit(t)
	dev.wantNoWorseThanAnyMember(t, crossFitted, "TC", "AC", "AC+")
	if levels := m.Summary().Levels; len(levels) != 2 || levels[0].Name != "triggers" || levels[1].Method != report.Trees {
		t.Errorf("levels %+v, want triggers, and arguments with trees", levels)
	}
	fused, err := m.Fuse(dev.docs, dev.sets)
	if err != nil {
		t.Fatal(err)
	}
	for _, set := range fused {
		if len(set.Types) > 0 || slices.ContainsFunc(set.Triggers, func(c candidate.Trigger) bool { return c.Needed }) {
			t.Fatalf("a type was decided in %+v", set)
		}
	}
	if !reflect.DeepEqual(dev.fuse(t, reloaded(t, m)), dev.fuse(t, m)) {
		t.Error("the saved model finds other events")
	}
}

func TestWithoutTreesTheBestClassifierGatesTheBestTagger(t *testing.T) {
	all := newTrial(reports(1, 100), []simulated{classifiers[2], taggers[2], classifiers[0], taggers[0]})
	if best := BestOfEachTask(all.members, all.schema, all.docs, all.sets, score.Best); !slices.Equal(best, []int{2, 3}) {
		t.Fatalf("members %v were chosen, want the skilled two", best)
	}
	dev := trial{docs: all.docs, schema: all.schema, members: all.members[2:], sets: all.sets[2:], without: Trees}
	m, found := dev.fit(t)
	classified := candidate.Documents(dev.docs, dev.sets[0], dev.schema, m.Summary().Thresholds)
	for i := range classified {
		classified[i].Events = slices.DeleteFunc(classified[i].Events, func(e event.Event) bool {
			typ := dev.schema.Index(e.Type)
			tagged := slices.ContainsFunc(dev.sets[1][i].Triggers, func(c candidate.Trigger) bool { return c.Type == typ })
			return !tagged && !dev.schema.Types[typ].Triggerless
		})
	}
	if eti := score.Of(classified, found).ETI; eti.F1() != 100 {
		t.Errorf("ETI %+v against the classifier's types that can have an event, want the very same", eti)
	}
	for _, l := range m.Summary().Levels {
		if l.Method != report.Single {
			t.Errorf("%s uses %s", l.Name, l.Method)
		}
	}
	if score.Of(dev.docs, found).ACPlus.Right == 0 || !reflect.DeepEqual(dev.fuse(t, reloaded(t, m)), found) {
		t.Error("it finds no arguments, or others once it is saved")
	}
}
