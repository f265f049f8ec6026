package fusion

import (
	"math"

	"eventsmith.dev/eventsmith/trainer/gbdt"
)

// stack is a logistic regression on a level's probabilities. Trees cut them into steps and need many
// rows to rebuild a weighted mean, so they start from this one and learn only what it lacks.
type stack struct {
	Columns []int `json:"columns"`
	// Weights holds the bias, then two weights for each column: one for its log-odds and one for its
	// value, which suits a member that is too sure of itself.
	Weights []float64 `json:"weights"`
}

const (
	// certainty clips log-odds. Members leave out small probabilities, which arrive here as 0.
	certainty = 5
	ridge     = 5
	// biasRidge only keeps the bias finite where all labels agree.
	biasRidge    = 0.01
	newtonSteps  = 20
	newtonSweeps = 200
)

// inputs writes what Weights multiply, all on the scale of log-odds.
func (s stack) inputs(to []float64, row []float32) []float64 {
	to = append(to, 1)
	for _, column := range s.Columns {
		p := float64(min(row[column], 1))
		to = append(to, max(-certainty, min(certainty, math.Log(p/(1-p)))), certainty*(2*p-1))
	}
	return to
}

func (s stack) logOdds(x gbdt.Matrix) []float64 {
	scores := make([]float64, x.Rows())
	var inputs []float64
	for i := range scores {
		inputs = s.inputs(inputs[:0], x.Row(i))
		scores[i] = dot(s.Weights, inputs)
	}
	return scores
}

// fitStack minimises the ridge-penalised logistic loss by Newton's method, with no weight below 0
// but the bias: on a small dev set a negative one is noise.
func fitStack(x gbdt.Matrix, labels []bool, columns []int) stack {
	n := 1 + 2*len(columns)
	s := stack{Columns: columns, Weights: make([]float64, n)}
	inputs := make([]float64, 0, n*len(labels))
	for i := range labels {
		inputs = s.inputs(inputs, x.Row(i))
	}
	for range newtonSteps {
		gradient, hessian := s.derivatives(inputs, labels)
		if s.step(gradient, hessian) < 0.01 {
			break
		}
	}
	return s
}

// derivatives gives the gradient [n] and the Hessian [n*n] of the penalised loss.
func (s stack) derivatives(inputs []float64, labels []bool) (gradient, hessian []float64) {
	n := len(s.Weights)
	gradient, hessian = make([]float64, n), make([]float64, n*n)
	for i, yes := range labels {
		in := inputs[i*n : (i+1)*n]
		p := sigmoid(dot(s.Weights, in))
		residual := p
		if yes {
			residual--
		}
		for j, a := range in {
			gradient[j] += residual * a
			curvature, line := p*(1-p)*a, hessian[j*n:j*n+j+1]
			for k, b := range in[:len(line)] {
				line[k] += curvature * b
			}
		}
	}
	for j, w := range s.Weights {
		penalty := float64(ridge)
		if j == 0 {
			penalty = biasRidge
		}
		gradient[j] += penalty * w
		hessian[j*n+j] += penalty
		for k := range j {
			hessian[k*n+j] = hessian[j*n+k]
		}
	}
	return gradient, hessian
}

// step moves the weights to the minimum of the loss's quadratic model, one coordinate at a time
// so as to hold the bounds. It gives the fall in loss that the model expects.
func (s stack) step(gradient, hessian []float64) (fall float64) {
	n := len(s.Weights)
	for range newtonSweeps {
		for j := range n {
			line := hessian[j*n : (j+1)*n]
			move := -gradient[j] / line[j]
			if j > 0 {
				move = max(move, -s.Weights[j])
			}
			s.Weights[j] += move
			fall -= move * (gradient[j] + move*line[j]/2)
			for k, h := range line {
				gradient[k] += move * h
			}
		}
	}
	return fall
}

// sway gives, for each of x's columns, how far it moves the stack's log-odds: their standard deviation.
func (s stack) sway(x gbdt.Matrix) []float64 {
	sway := make([]float64, x.Columns)
	for i, column := range s.Columns {
		alone := stack{Columns: []int{column}, Weights: []float64{0, s.Weights[1+2*i], s.Weights[2+2*i]}}
		var mean, square float64
		for _, score := range alone.logOdds(x) {
			mean, square = mean+score/float64(x.Rows()), square+score*score/float64(x.Rows())
		}
		sway[column] = math.Sqrt(max(0, square-mean*mean))
	}
	return sway
}

func dot(a, b []float64) (sum float64) {
	for i, value := range a {
		sum += value * b[i]
	}
	return sum
}

func sigmoid(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }
