package exp4

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A derivative can be far less exact than its result, as that of a flat peak or of a trace is. So
// each gradient is checked, and a system with a doubtful one is done again at tighter tolerances.
const (
	// A delay falls in proportion as all processes speed up. Its gradient must show that within maxScalingError.
	maxScalingError = 5e-4
	// Any other gradient must be within maxChange of its largest entry of the one at looser tolerances.
	// Entries below the share negligibleEntry of the value count as that large.
	maxChange, negligibleEntry = 1e-2, 1e-4
	// Each pass divides the tolerances by these, down to tightestRTol.
	rtolDivisor, atolDivisor, tightestRTol = 100, 1000, 1e-12
	// A tighter pass may chase rounding for ever, as in a long equilibrium. So it has a limit of steps, beside those that a path needs.
	maxTighterSteps, stepsPerSegment = 50_000, 10
)

// gradientPass gives each system of a batch a gradient for each thing that is asked of it, such as a Stage.
type gradientPass[T any] func(s *Solver, b Batch, asked [][]T) ([][]Gradient, Results, error)

// checkedGradients makes passes over fewer and fewer gradients. Each system has the results of its last.
func checkedGradients[T any](s *Solver, b Batch, ask func(system int) []T, pass gradientPass[T]) ([][]Gradient, Results, error) {
	asked := make([][]T, b.Len())
	for i := range asked {
		asked[i] = ask(i)
	}
	gradients, results, err := pass(s, b, asked)
	if err != nil {
		return nil, Results{}, err
	}
	for last := false; ; last = s.settings.RTol <= tightestRTol {
		systems, open, doubtful := unsettled(asked, gradients)
		if last || systems == nil {
			giveUp(slices.Concat(doubtful...), "the derivatives do not settle as the tolerances tighten")
			return gradients, results, nil
		}
		if s, err = s.tighter(); err != nil {
			return nil, Results{}, err
		}
		again, more, err := pass(s, b.Select(systems...), open)
		if err != nil {
			return nil, Results{}, err
		}
		for row, i := range systems {
			if status := more.Outcomes[row].Status; status.Failed() { // the system keeps the result that it has
				giveUp(doubtful[row], "its check at tighter tolerances ends with "+status.String())
				continue
			}
			for n, g := range doubtful[row] {
				*g = again[row][n].comparedWith(*g)
			}
			if results.Outcomes[i] = more.Outcomes[row]; results.Delays != nil {
				results.Delays[i] = more.Delays[row]
			}
		}
	}
}

// unsettled lists the systems that have doubtful gradients, and for each what those are of.
func unsettled[T any](asked [][]T, gradients [][]Gradient) (systems []int, open [][]T, doubtful [][]*Gradient) {
	for i, own := range gradients {
		var of []T
		var found []*Gradient
		for n := range own {
			if !own[n].settled {
				of, found = append(of, asked[i][n]), append(found, &own[n])
			}
		}
		if found != nil {
			systems, open, doubtful = append(systems, i), append(open, of), append(doubtful, found)
		}
	}
	return systems, open, doubtful
}

func giveUp(doubtful []*Gradient, why string) {
	for _, g := range doubtful {
		*g = noGradient(g.Value, cmp.Or(g.Missing, why))
		g.settled = true
	}
}

// comparedWith settles a gradient if it and its value agree with those at looser tolerances.
func (g Gradient) comparedWith(earlier Gradient) Gradient {
	if g.ByLnK == nil || earlier.ByLnK == nil || g.checksItself {
		return g
	}
	largest, value := floats.Norm(g.ByLnK, math.Inf(1)), math.Abs(g.Value)
	g.Error = floats.Distance(g.ByLnK, earlier.ByLnK, math.Inf(1))
	agrees := g.Error <= maxChange*max(largest, negligibleEntry*value)
	// Derivatives that are truly 0, as in an equilibrium, are all error. They never agree, but they vanish.
	vanishes := largest <= min(negligibleEntry*value, g.Error/10)
	if vanishes {
		g.Error = largest
	}
	g.settled = (agrees || vanishes) && math.Abs(g.Value-earlier.Value) <= maxChange*g.size(g.ByLnK)
	return g
}

// size is what the error of the value is measured by. If its terms may cancel, its derivatives set a floor.
func (g Gradient) size(byLnK []float64) float64 {
	if !g.cancels {
		return math.Abs(g.Value)
	}
	return max(math.Abs(g.Value), negligibleEntry*floats.Norm(byLnK, math.Inf(1)))
}

// tighter is a solver on the CPU with the next tolerances. It takes the method that needs the fewest steps for them.
func (s *Solver) tighter() (*Solver, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.next != nil {
		return s.next, nil
	}
	o := s.options
	o.Device, o.Method, o.Diagnostics, o.Log, o.Progress = "cpu", MethodRodas5P, false, nil, nil
	o.RTol, o.ATol = max(s.settings.RTol/rtolDivisor, tightestRTol), max(s.settings.ATol/atolDivisor, minATol)
	o.MaxSteps = cmp.Or(o.MaxSteps, maxTighterSteps+stepsPerSegment*len(s.path))
	next, err := NewSolver(s.mechanism, o)
	s.next = next
	return next, err
}
