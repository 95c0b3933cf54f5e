package cpu

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// HoldParameter is the Correction.Held that leaves the whole state free.
const HoldParameter = -1

// Correction is a task for Newton's method, which replaces its SteadyState.
type Correction struct {
	SteadyState
	// Held is a component of the state that stays as it is, while the parameter Along varies in its place.
	Held  int
	Along Parameter
	// The iteration ends on a step that is below Tolerance·(x + Floor) in each component x.
	Tolerance, Floor float64
	MaxIterations    int

	Converged bool
	// Saddle is set if the Jacobian has an odd number of positive eigenvalues, as it has beyond a turning point.
	Saddle bool
	// Tangent is the derivative of the steady state by the parameter.
	Tangent []float64

	lastSize float64
}

const (
	// A Newton step leaves a species at least leastShare of what it had, and moves T by no more than maxHeating·T.
	leastShare, maxHeating = 1e-3, 0.1
	// Steps below roundingSize that have stopped shrinking are rounding errors.
	roundingSize = 1e-6
)

// Correct solves f = 0 by Newton's method, for up to lanes.Width tasks.
func (s *SteadySolver) Correct(tasks []*Correction) {
	s.loadStates(len(tasks), func(l int) *SteadyState { return &tasks[l].SteadyState })
	var busy []int
	for l, c := range tasks {
		busy, c.Converged, c.lastSize = append(busy, l), false, math.Inf(1)
	}
	for iteration := 1; len(busy) > 0; iteration++ {
		s.linearise()
		for _, l := range busy {
			s.setForcing(l, tasks[l].Along)
		}
		saddles := s.factorSteady()
		s.solveSteady(s.step, s.f)
		s.solveSteady(s.tangent, s.forcing)
		busy = slices.DeleteFunc(busy, func(l int) bool {
			c := tasks[l]
			c.Saddle = saddles[l]
			valid := s.takeStep(l, c)
			s.place(l, &c.SteadyState)
			return !valid || c.Converged || iteration == c.MaxIterations
		})
	}
}

// setForcing sets a lane's derivative of f by a parameter.
func (s *SteadySolver) setForcing(l int, by Parameter) {
	g, heat := s.gas, 0.0 // over R
	temperature := g.temperature[l]
	for i, k := range s.linear.active[:s.linear.reacting] {
		if s.forcing[i][l] = 0; by == LogTau {
			fed := s.inflow.rates[k][l]
			s.forcing[i][l] = s.y[k][l]*s.outflow.rate[l] - fed
			heat += fed * temperature * (s.species[k].energy[l] + g.flowWork[l])
		}
	}
	switch {
	case !s.kind.Has(engine.EnergyEquation):
		heat = 0
	case by == LogTau:
		heat -= s.inflow.power[l]
	default:
		heat = s.job.HeatLoss / mechanism.GasConstant * (s.wall.wallTemperature[l] - temperature) / g.density[l]
	}
	s.forcing[s.linear.reacting][l] = heat / g.heatCapacity[l]
}

// takeStep moves a task by its lane's Newton step. It reports whether that was finite.
func (s *SteadySolver) takeStep(l int, c *Correction) (valid bool) {
	if c.Tangent == nil {
		c.Tangent = make([]float64, len(c.State))
	}
	step, moved := s.state, 0.0
	for i, k := range s.linear.active {
		step[k], c.Tangent[k] = s.step[i][l], s.tangent[i][l]
	}
	if c.Held != HoldParameter {
		moved = -step[c.Held] / c.Tangent[c.Held]
	}
	size := math.Abs(moved)
	for k, x := range c.State {
		floor := c.Floor
		if k < s.Species && s.Sublinear[k] {
			floor = min(floor, engine.TraceFloor)
		}
		step[k] += moved * c.Tangent[k]
		size = max(size, math.Abs(step[k])/(x+floor))
	}
	if !(size <= math.MaxFloat64 && math.Abs(moved) <= 1) {
		return false
	}
	share := min(1, maxHeating*c.State[s.Species]/math.Abs(step[s.Species]))
	for k, x := range c.State {
		c.State[k] = max(x+share*step[k], leastShare*x)
	}
	c.Parameters[c.Along] += share * moved
	c.Converged, c.lastSize = size <= c.Tolerance || size <= roundingSize && size >= c.lastSize, size
	return true
}
