package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// The backward steps are those of SDIRK4, in Hairer and Wanner, Solving Ordinary Differential Equations II.
// The equation is linear, so each stage is one solve. The method is stiffly accurate, so each stage has
// the fast modes settled. For a reaction near equilibrium λ·ν is then small where the rate is uncertain.
const sdirkGamma = 0.25

var (
	sdirkStages = []struct {
		share         float64   // of the step
		a             []float64 // of the earlier stages
		weight, lower float64   // in the result, and in the embedded one of order 3
	}{
		{1. / 4, nil, 25. / 24, 59. / 48},
		{3. / 4, []float64{1. / 2}, -49. / 48, -17. / 96},
		{11. / 20, []float64{17. / 50, -1. / 25}, 125. / 16, 225. / 32},
		{1. / 2, []float64{371. / 1360, -137. / 2720, 15. / 544}, -85. / 12, -85. / 12},
		{1, []float64{25. / 24, -49. / 48, 125. / 16, -85. / 12}, 1. / 4, 0},
	}
)

// These integrals follow those of the rows.
const (
	densityIntegral = iota
	wallIntegral
	shiftIntegral
	otherIntegrals
)

// adjointStepper takes a step of λ′ = −Aᵀλ back in time, and of the integrals of λ·∂f/∂p, in each lane.
type adjointStepper struct {
	*lanes.Unit
	reactor  *reactor
	linear   linearisation
	settings *engine.Settings
	byRow    *lanes.Sums // ν of each row
	h        vec

	y, f []vec // at the last stage
	// lambda becomes next if the attempt is accepted. x is E⁻ᵀ times the last solution.
	lambda, next, lambdaError, known, x []vec
	increments                          [][]vec // h Aᵀλ, by stage
	// An accepted attempt adds gain to the integrals.
	integrals, gain, gainError, integrand []vec
	state                                 []float64 // scratch for one system
}

func newAdjointStepper(p *program, whole *structure, settings *engine.Settings) *adjointStepper {
	s := &adjointStepper{settings: settings, reactor: newReactor(p, settings.Reactor, kinetics.PowerFloor), state: make([]float64, whole.Size)}
	s.Unit, s.linear = s.reactor.Unit, newLinearisation(s.reactor.Unit, whole)
	allocate(whole.Size, &s.y, &s.f, &s.lambda, &s.next, &s.lambdaError, &s.known)
	allocate(whole.Size+1, &s.x)
	allocate(len(p.Rows)+otherIntegrals, &s.integrals, &s.gain, &s.gainError, &s.integrand)
	for range sdirkStages {
		s.increments = append(s.increments, make([]vec, whole.Size))
	}
	rows := make([][]lanes.Term, len(p.Rows))
	for i, k := range whole.active[:whole.reacting] {
		for _, net := range p.Net.Of(int(k)) {
			rows[net.Index] = append(rows[net.Index], lanes.Term{Weight: net.Value, Index: i})
		}
	}
	s.byRow = lanes.NewSums(rows)
	return s
}

// start gives a lane a system, with λ and the integrals at zero.
func (s *adjointStepper) start(l int, j *engine.Job, system int) {
	s.reactor.load(l, j, system, s.y)
	for _, vector := range [][]vec{s.lambda, s.integrals} {
		for i := range vector {
			vector[i][l] = 0
		}
	}
}

// attempt sets next and gain, and their errors. setStates sets y, a share of the step back.
func (s *adjointStepper) attempt(setStates func(share float64)) {
	var shift, weight, errorWeight vec
	for l, h := range s.h {
		shift[l] = 1 / (sdirkGamma * h)
	}
	clear(s.gain)
	clear(s.gainError)
	clear(s.lambdaError)
	for number, stage := range sdirkStages {
		setStates(stage.share)
		s.reactor.rightHandSide(&s.linear.structure, s.f, s.y, true)
		s.linear.assemble(s.reactor, s.f)
		s.linear.factor(shift)
		copy(s.known, s.lambda)
		for earlier, a := range stage.a {
			s.AxpyTo(s.known, lanes.Splat(a), s.increments[earlier], s.known)
		}
		s.solve(s.next, s.known)
		s.Combine(s.increments[number], []float64{1 / sdirkGamma, -1 / sdirkGamma}, s.next, s.known)
		for l, h := range s.h {
			weight[l], errorWeight[l] = h*stage.weight, h*(stage.weight-stage.lower)
		}
		s.AxpyTo(s.gain, weight, s.integrand, s.gain)
		s.AxpyTo(s.gainError, errorWeight, s.integrand, s.gainError)
		s.AxpyTo(s.lambdaError, lanes.Splat(stage.weight-stage.lower), s.increments[number], s.lambdaError)
	}
	// The embedded method does not damp stiff modes. One more solve does, for λ and the integrals alike.
	s.solve(s.lambdaError, s.lambdaError)
	for l, h := range s.h {
		weight[l] = sdirkGamma * h
	}
	s.AxpyTo(s.gainError, weight, s.integrand, s.gainError)
}

// solve sets dst = (I − Aᵀ/shift)⁻¹ src, and the integrand to dst·∂f/∂p.
func (s *adjointStepper) solve(dst, src []vec) {
	var minusShift vec
	a, n := &s.linear, s.linear.reacting
	for l, shift := range a.shift {
		minusShift[l] = -shift
	}
	s.ScaleTo(s.x[:len(src)], minusShift, src)
	s.x[len(src)] = vec{}
	a.SolveTransposed(s.x)
	copy(dst, s.x)
	s.AxpyTo(dst[:n], s.x[n], a.heating, dst[:n])
	s.setIntegrand(dst)
}

// setIntegrand uses that E takes out of ∂f/∂p the heat that goes with a change of the species.
func (s *adjointStepper) setIntegrand(lambda []vec) {
	var scale, byDensity, byRates vec
	r, a, n := s.reactor, &s.linear, s.linear.reacting
	rows, others := s.integrand[:len(r.Rows)], s.integrand[len(r.Rows):]
	for l := range scale {
		scale[l] = r.slowness[l] * r.inverseDensity[l]
	}
	s.Apply(s.byRow, rows, s.x)
	s.Multiply(rows, r.progress[:len(rows)])
	s.ScaleTo(rows, scale, rows)
	byDensity, byRates = s.Dot(s.x[:n], a.omegaByDensity), s.Dot(s.x[:n], r.chemical)
	others[shiftIntegral] = s.Dot(lambda, s.f)
	for l := range scale {
		byHeat := s.x[n][l] / r.heatCapacity[l]
		others[densityIntegral][l] = byDensity[l]*r.inverseDensity[l] + byRates[l] + byHeat*r.wallHeat[l]
		others[wallIntegral][l] = byHeat * r.wallConductance[l]
	}
}

func (s *adjointStepper) accept(l int) {
	for i := range s.lambda {
		s.lambda[i][l] = s.next[i][l]
	}
	for i := range s.integrals {
		s.integrals[i][l] += s.gain[i][l]
	}
}

func (s *adjointStepper) report(l int, a *engine.Adjoint) {
	r := s.reactor
	a.ByLnK, a.ByStart = make([]float64, r.ReactionCount), make([]float64, len(s.lambda))
	for row, source := range r.Sources {
		a.ByLnK[source.Reaction] += s.integrals[row][l]
	}
	for i, k := range s.linear.active {
		a.ByStart[k] = s.lambda[i][l]
	}
	others := s.integrals[len(r.Rows):]
	a.ByLnDensity, a.ByWall, a.ByScale = others[densityIntegral][l], others[wallIntegral][l], others[shiftIntegral][l]
}
