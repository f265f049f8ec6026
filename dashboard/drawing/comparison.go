package drawing

import (
	"html/template"

	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/event"
)

// judgement is what the script knows of a verdict. Its number lets a page point at it.
type judgement struct {
	Verdict int    `json:"verdict"`
	Kind    string `json:"kind"`
	Chosen  bool   `json:"chosen,omitempty"`
}

type judgedArgument struct {
	event.Argument
	judgement
}

type judgedEvent struct {
	event.Event
	judgement
	Arguments []judgedArgument `json:"arguments"`
}

// Comparison gives a text with its gold events above it and the predicted ones below, each part marked
// with its verdict. The mistakes that the filter chooses stand out, and long stretches without one are
// folded. An element with data-verdict="N" beside the figure lights up the Nth verdict.
func Comparison(text string, gold, predicted []event.Event, verdicts []analysis.Verdict, f analysis.Filter) template.HTML {
	ofGold, ofPredicted := map[analysis.Item]judgement{}, map[analysis.Item]judgement{}
	for i, v := range verdicts {
		j := judgement{Verdict: i, Kind: v.Kind.String(), Chosen: f.Chooses(v)}
		ofGold[v.Gold], ofPredicted[v.Predicted] = j, j
	}
	return figure(text, struct {
		Text      string        `json:"text"`
		Events    []judgedEvent `json:"events"`
		Predicted []judgedEvent `json:"predicted"`
	}{text, judged(gold, ofGold), judged(predicted, ofPredicted)})
}

func judged(events []event.Event, of map[analysis.Item]judgement) []judgedEvent {
	all := make([]judgedEvent, len(events))
	for i, e := range events {
		all[i] = judgedEvent{Event: e, judgement: of[analysis.EventItem(e)]}
		for _, a := range e.Arguments {
			all[i].Arguments = append(all[i].Arguments, judgedArgument{a, of[analysis.ArgumentItem(e, a)]})
		}
	}
	return all
}
