package report_test

import (
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

func TestOneLuckySeedDoesNotMakeTheBestModel(t *testing.T) {
	r := build(t, "", trained("idcnn", 1, all(80), all(9)), trained("idcnn", 2, all(40), all(9)), trained("idcnn", 3, all(30), all(9)),
		trained("odee", 1, all(60), all(50)), trained("odee", 2, all(64), all(52)), failed("odee", 3, "killed"))
	wantLines(t, r.Markdown(), "Best on dev: odee, with mean of TC and AC+ 62.0 (51.0 on test), averaged over 2 seeds.")
	if got := r.Models[0].Summary.Dev["AC"]; got.String() != "40.0 (50.0 ± 26.5)" || got.Min != 30 || got.Max != 80 || got.Seeds != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestModelsAreSetAgainstTheBestTheirMembersAndTheirVariants(t *testing.T) {
	variant, other := fused(all(66), all(60)), trained("other", 0, all(90), all(90))
	variant.Name, variant.VariantOf = "hee", "mfhee"
	other.External, other.Task, other.Run.Training = true, settings.Joint, nil
	outcomes := []report.Outcome{
		trained("odee", 1, all(75), all(50)), trained("bert-rcnn", 1, typesOnly(95), typesOnly(88)), trained("idcnn", 1, all(60), all(70)),
		failed("bert-crf", 1, "killed"), other, variant, fused(all(71), all(61)),
	}
	resampled := map[string]report.Resampled{}
	for _, o := range outcomes {
		alike := func(s score.Scores) []score.Resampled {
			return []score.Resampled{slices.Repeat(score.Resampled{s}, score.Resamples)}
		}
		resampled[o.Name] = report.Resampled{Dev: alike(o.Run.Dev), Test: alike(o.Run.Test)}
	}
	r := build(t, "AC", outcomes...)
	r.Compare(resampled)
	row := func(start, cell string) string {
		return start + " | " + cell + " | " + cell + " | " + cell + " | " + cell + " | " + cell + " |"
	}
	wantLines(t, r.Markdown(),
		"| Model | Against | Which is | AC | TC | AC+ | Event | ETI |",
		row("| other | odee | the best on dev", `+15.0 (+15.0 to +15.0)`),
		`| bert-rcnn | odee | the best on dev | - | - | - | - | +20.0 (+20.0 to +20.0) |`,
		row("| mfhee | idcnn | its best member on dev", `+11.0 (+11.0 to +11.0)`),
		row("| mfhee | idcnn | its best member on dev", `-9.0 (-9.0 to -9.0)`),
		row("| mfhee | hee | its variant", `+5.0 (+5.0 to +5.0)`))

	r = build(t, "AC", outcomes[1:]...)
	r.Best = "hee"
	r.Compare(resampled)
	wantLines(t, r.Markdown(), row("| mfhee | hee | the best on dev and its variant", `+5.0 (+5.0 to +5.0)`))
}

func TestAFusionCostsWhatItsMembersDo(t *testing.T) {
	first, second, both := trained("bert-rcnn", 1, typesOnly(9), typesOnly(9)), trained("idcnn", 1, all(9), all(9)), fused(all(9), all(9))
	one := first.Run.Training
	one.PretrainedParameters, one.TrainingRate, one.PredictionRate, one.PeakMemory = 1_000_000, 5, 20, 1_500_000_000
	second.Run.Training.PredictionRate, both.Run.Fusion.PredictionRate = 40, 40
	wantLines(t, build(t, "", first, second, both).Markdown(),
		"| bert-rcnn | 1.25M | 0.25M | 5.0 | 20.0 | 1.50 GB |", "| mfhee | 2.50M | 1.50M | - | 10.0 | - |")
}
