package calibration

import (
	"slices"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

// Fit sets the curves from the candidates of each dev document. crossFitted is dev as predicted with
// curves that had not seen the document, so its calibration error can be reported.
func (d *Decoder) Fit(dev []event.Document, sets []candidate.Set) (crossFitted []event.Document) {
	folds := corpus.Folds(dev)
	all := d.examples(dev, sets, folds)
	var outOfFold [corpus.FoldCount]Decoder
	for fold := range outOfFold {
		outOfFold[fold] = Decoder{d.Schema, d.Thresholds, all.curvesWithout(fold)}
	}
	for i, fold := range folds {
		crossFitted = append(crossFitted, outOfFold[fold].Documents(dev[i:i+1], sets[i:i+1], 0)...)
	}
	d.Curves = all.curvesWithout(-1)
	return crossFitted
}

type examples struct{ triggers, types, arguments []example }

// examples takes in the candidates below the thresholds too, since a low minimum confidence keeps them.
func (d *Decoder) examples(dev []event.Document, sets []candidate.Set, folds []int) (all examples) {
	gold := score.NewGold(dev)
	for i, doc := range dev {
		for _, claim := range sets[i].Clean(d.Schema, utf8.RuneCountInString(doc.Text)).Claims(d.Schema, d.Thresholds) {
			typ := d.Schema.Types[claim.Type]
			e := example{claim.P, gold.HasEvent(i, typ.Name, claim.Trigger), folds[i]}
			if claim.Trigger.Empty() {
				all.types = append(all.types, e)
			} else {
				all.triggers = append(all.triggers, e)
			}
			if !e.right {
				continue
			}
			for _, a := range claim.Arguments {
				all.arguments = append(all.arguments, example{a.P, gold.HasArgument(i, typ.Name, claim.Trigger, typ.Roles[a.Role], a.Span), folds[i]})
			}
		}
	}
	return all
}

func (all examples) curvesWithout(fold int) Curves {
	fit := func(list []example) Curve {
		return fitCurve(slices.DeleteFunc(slices.Clone(list), func(e example) bool { return e.fold == fold }))
	}
	return Curves{Triggers: fit(all.triggers), Types: fit(all.types), Arguments: fit(all.arguments)}
}
