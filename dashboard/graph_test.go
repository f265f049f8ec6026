package dashboard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/dashboard"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
)

const study = "seeds: [1, 2, 3], ablations: [mfee], models: [{kind: odee}, {kind: bert-rcnn}, {kind: idcnn}, {kind: bert-globalpointer}, " +
	"{kind: odee, name: a, training: {without: links}}, {kind: odee, name: b, training: {without: sampling}}]"

// outline gives the steps of a spec with these fields.
func outline(t *testing.T, fields string) []v1alpha1.StepStatus {
	t.Helper()
	e, err := v1alpha1.Parse("spec", []byte("{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {data: {train: t}, encoder: scratch, "+fields+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	return plan.Outline(&e.Spec, plan.Prepare(&e.Spec, "run", ""))
}

func TestStepsInOnePlaceOfThePlanShareABoxAndItsEdges(t *testing.T) {
	// A box is its first step, the number of its steps and the rows that it needs. A dash carries an edge across.
	for fields, want := range map[string][]string{
		"seeds: [1]": {"prepare×1[]", "train-odee×1[0] train-rnn-attention×6[0]", "fuse-ensemble×1[0 1] fuse-mfhee×1[1]", "report×1[0 1]"},
		study: {
			"prepare×1[]",
			"train-odee-seed1×3[0] train-bert-rcnn-seed1×3[0] train-idcnn-seed1×6[0] train-a-seed1×6[0]",
			"fuse-ensemble-seed1×3[0 1 2] fuse-mfhee-seed1×3[1 2] fuse-mfee-seed1×3[2] -[3]",
			"report×1[0 1 2 3]",
		},
		"seeds: [1, 2], models: [{kind: odee, grid: {epochs: [1, 2]}}, {kind: idcnn}]": {
			"prepare×1[]", "train-odee-P1-seed1×4[0] train-idcnn-seed1×2[0]", "choose-odee×1[0] -[1]", "fuse-ensemble-seed1×2[0 1]", "report×1[0]",
		},
	} {
		var got []string
		for _, column := range (dashboard.Experiment{Status: v1alpha1.Status{Steps: outline(t, fields)}}).Graph() {
			var boxes []string
			for _, b := range column {
				name, rows := "-", []int{}
				if len(b.Steps) > 0 {
					name = fmt.Sprint(b.Steps[0].Name, "×", len(b.Steps))
				}
				for _, need := range b.Needs {
					rows = append(rows, need.Row)
				}
				slices.Sort(rows)
				boxes = append(boxes, fmt.Sprintf("%s%v", name, rows))
			}
			got = append(got, strings.Join(boxes, " "))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", fields, got, want)
		}
	}
}
