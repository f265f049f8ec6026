package gbdt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Matrix holds rows one after another. NaN is a missing value.
type Matrix struct {
	Columns int
	Values  []float32
}

// Rows counts the rows.
func (m Matrix) Rows() int { return len(m.Values) / max(m.Columns, 1) }

// Row is the i-th row, not a copy.
func (m Matrix) Row(i int) []float32 { return m.Values[i*m.Columns : (i+1)*m.Columns] }

func (m Matrix) check() error {
	if m.Columns <= 0 || len(m.Values)%m.Columns != 0 {
		return fmt.Errorf("%d values do not make whole rows of %d columns", len(m.Values), m.Columns)
	}
	return nil
}

// Params say how trees grow.
type Params struct {
	Trees  int
	Leaves int
	// MinRows is the fewest rows in a leaf, and in a group of categories.
	MinRows      int
	LearningRate float64
	// L2 shrinks leaf values, most where a leaf has few uncertain rows.
	L2 float64
	// ColumnShare is the share of the columns that each tree may use.
	ColumnShare float64
	// Rising lists the columns in which a higher value may never lower the score.
	Rising []int
	// Categorical lists the columns whose values are labels, counted from 0.
	Categorical []int
}

// encode writes the parameters as LightGBM reads them.
func (p Params) encode(columns int) (string, error) {
	if p.Trees < 1 {
		return "", fmt.Errorf("fit trees: %d trees asked for; want at least 1", p.Trees)
	}
	for _, column := range slices.Concat(p.Rising, p.Categorical) {
		if column < 0 || column >= columns {
			return "", fmt.Errorf("fit trees: column %d is not one of the %d", column, columns)
		}
	}
	monotone := make([]int, columns)
	for _, column := range p.Rising {
		monotone[column] = 1
	}
	// Left to itself LightGBM times both histogram layouts and takes the faster, which varies.
	encoded := fmt.Sprintf("objective=binary verbosity=-1 num_threads=1 deterministic=true force_row_wise=true seed=1 "+
		"max_bin=63 num_leaves=%d min_data_in_leaf=%d min_data_per_group=%[2]d learning_rate=%g lambda_l2=%g "+
		"feature_fraction=%g monotone_constraints=%s",
		p.Leaves, p.MinRows, p.LearningRate, p.L2, p.ColumnShare, commaList(monotone))
	if len(p.Categorical) > 0 {
		encoded += " categorical_feature=" + commaList(p.Categorical)
	}
	return encoded, nil
}

func commaList(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ",")
}
