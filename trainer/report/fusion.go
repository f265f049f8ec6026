package report

import "eventsmith.dev/eventsmith/trainer/candidate"

// The ways in which a level of the fusion combines its members.
const (
	// Trees are gradient-boosted from a logistic stack of the members.
	Trees = "trees"
	// Average is the members' plain mean.
	Average = "average"
	// Single is the word of one member, in a model that fuses nothing.
	Single = "one member"
)

// Fusion says how a fused model combines its members.
type Fusion struct {
	Members []string `json:"members"`
	// Documents is the size of dev, and Folds the number of parts that it was cross-fitted in,
	// or 0 where nothing but thresholds was fitted.
	Documents  int                  `json:"documents"`
	Folds      int                  `json:"folds"`
	Thresholds candidate.Thresholds `json:"thresholds"`
	// Levels run from the top, and leave out those at which no member proposes anything.
	Levels []FusionLevel `json:"levels"`
	// PredictionRate is the documents a second that the fusion takes from its members. A model folder lacks it.
	PredictionRate float64 `json:"predictionRate,omitempty"`
}

// FusionLevel is one level of a fusion.
type FusionLevel struct {
	// Name is "types", "triggers" or "arguments".
	Name string `json:"name"`
	// Method is Trees, Average or Single, and Reason a sentence that says why.
	Method string `json:"method"`
	Reason string `json:"reason"`
	// Rows counts the candidates in dev, and Positives the right ones.
	Rows      int `json:"rows"`
	Positives int `json:"positives"`
	// Metric is the dev score that chose the method. TreesScore is out of fold, and nil where dev
	// was too small to try trees.
	Metric       string   `json:"metric"`
	AverageScore float64  `json:"averageScore"`
	TreesScore   *float64 `json:"treesScore,omitempty"`
	// Trees is their number; 0 for the average.
	Trees int `json:"trees,omitempty"`
	// Weights are the columns' shares of the stack from which the trees start, and Importances
	// their shares of what the trees gain on it. Both are sorted, largest first.
	Weights     []Importance `json:"weights,omitempty"`
	Importances []Importance `json:"importances,omitempty"`
}

// Importance is one column's share, from 0 to 1.
type Importance struct {
	Column string  `json:"column"`
	Share  float64 `json:"share"`
}
