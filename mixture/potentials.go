package mixture

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	lapack "gonum.org/v1/gonum/lapack/gonum"

	"github.com/exp4/exp4/mechanism"
)

// isothermalGas finds the equilibrium of one kg of gas at a temperature, and a pressure or volume.
// The kmol n of each species always obey the law of mass action,
//
//	ln n[k] = ln(P° V/RT) − g[k]/RT + Σ formula[j][k]·λ[j]
//
// and Newton's method seeks the potentials λ that conserve the components, and at constant pressure ln V.
// Each balance is written as ln(surplus/deficit) = 0, where the two sums hold its positive and its negative
// terms. That is nearly linear in λ, so a trace takes a step or two to move by a hundred decades.
type isothermalGas struct {
	species               []mechanism.Species
	components            *components
	temperature, pressure float64
	rigid                 bool    // the volume is held, and the pressure is the first one
	logVolume             float64 // ln(P° V/R)

	// These are by species: cp/R, u/RT, g/RT, and the gas.
	capacity, internal, gibbs, logMoles, moles []float64
	// reference is a gas with the right elements.
	reference []float64
	// These have an entry for each component, and then one for the volume.
	surplus, deficit, residual []float64
	// slopes are the derivatives of logMoles by ln T along the equilibria, and volumeSlope that of logVolume.
	slopes      []float64
	volumeSlope float64

	// Scratch.
	ones, weights, step, saved, jacobian, solution []float64
	pivots                                         []int
}

// Below negligible kmol/kg, a species counts as absent. Sums start from floor, so that they have a logarithm.
const negligible, floor = 1e-280, 1e-300

func newIsothermalGas(m *mechanism.Mechanism) isothermalGas {
	unknowns := len(m.Elements) + 1
	g := isothermalGas{species: m.Species, components: newComponents(m), jacobian: make([]float64, unknowns*unknowns), pivots: make([]int, unknowns)}
	for _, values := range []*[]float64{&g.capacity, &g.internal, &g.gibbs, &g.logMoles, &g.moles, &g.reference, &g.slopes, &g.ones, &g.weights, &g.step, &g.saved} {
		*values = make([]float64, len(m.Species))
	}
	for _, values := range []*[]float64{&g.surplus, &g.deficit, &g.residual, &g.solution} {
		*values = make([]float64, unknowns)
	}
	floats.AddConst(1, g.ones)
	return g
}

// totalMoles avoids floats.Sum, whose rounding depends on the address.
func (g *isothermalGas) totalMoles() float64 { return floats.Dot(g.moles, g.ones) }

func (g *isothermalGas) setThermo(temperature float64) {
	g.temperature = temperature
	for k := range g.species {
		cp, h, s := g.species[k].Properties(temperature)
		g.capacity[k], g.internal[k], g.gibbs[k] = cp, h-1, h-s
	}
}

// energy gives h/R and cp/R at a fixed composition, or u/R and cv/R if the gas is rigid.
func (g *isothermalGas) energy() (energy, capacity float64) {
	energy, capacity = floats.Dot(g.moles, g.internal), floats.Dot(g.moles, g.capacity)
	if g.rigid {
		return energy * g.temperature, capacity - g.totalMoles()
	}
	return (energy + g.totalMoles()) * g.temperature, capacity
}

// start replaces the moles by a first guess, in which no species has more than the whole gas had.
func (g *isothermalGas) start(empty *components) {
	c, logTotal, logPressure := g.components, math.Log(g.totalMoles()), math.Log(g.pressure)-math.Log(mechanism.ReferencePressure)
	g.logVolume = logTotal + math.Log(g.temperature) - logPressure
	pure := g.weights // g/RT of each species at the whole pressure
	copy(pure, g.gibbs)
	floats.AddConst(logPressure, pure)
	c.reset(empty)
	c.fill(g.moles)
	c.minimize(pure)
	c.excludeImpossible()
	c.minimize(pure)
	clear(g.reference)
	for j, k := range c.species {
		g.reference[k], g.logMoles[k] = c.verifiedAmount(j, g.moles), logTotal
	}
	g.applyMassAction()
}

// applyMassAction sets logMoles from those of the components.
func (g *isothermalGas) applyMassAction() {
	c, standard := g.components, g.logVolume-math.Log(g.temperature)
	for k, gibbs := range g.gibbs {
		g.step[k] = standard - gibbs
	}
	for j, k := range c.species {
		g.solution[j] = g.logMoles[k] - g.step[k]
	}
	for j, row := range c.formula {
		floats.AddScaled(g.step, g.solution[j], row)
	}
	for k, excluded := range c.excluded {
		if g.logMoles[k] = g.step[k]; excluded {
			g.logMoles[k] = math.Inf(-1)
		}
	}
}

// solve reports whether it has reached the equilibrium. Newton's method may wander from a poor
// start. Relaxation cannot but is slow, so it brings the start nearer until Newton's method succeeds.
func (g *isothermalGas) solve() bool {
	const maxRounds = 40
	for round := range maxRounds {
		copy(g.saved, g.logMoles)
		savedVolume := g.logVolume
		if g.newton() {
			return true
		}
		copy(g.logMoles, g.saved)
		g.logVolume = savedVolume
		for range round + 1 {
			g.relax()
		}
	}
	return false
}

// relax nearly balances one component after another. At a fixed volume, each move
// lowers the convex function Σ n − Σ wanted·λ, whose minimum is the equilibrium.
func (g *isothermalGas) relax() {
	const maxHalvings = 20
	g.components.follow(g.logMoles)
	g.setResidual()
	for j, row := range g.components.formula {
		g.setWeights(j)
		before := g.residual[j]
		step := -before / max(floats.Dot(g.weights, row), 1)
		copy(g.step, g.logMoles)
		for range maxHalvings {
			floats.AddScaledTo(g.logMoles, g.step, step, row)
			// A long overshoot could make more of a species than there is gas.
			if g.setResidual(); g.residual[j]*math.Copysign(1, before) >= -min(math.Abs(before)/2, 1) {
				break
			}
			step /= 2
		}
	}
	g.logVolume += min(max(g.residual[len(g.components.formula)], -1), 1)
	g.applyMassAction()
}

// newton takes whole steps, and reports whether they have converged.
func (g *isothermalGas) newton() bool {
	const maxSteps, tolerance = 16, 1e-12
	for range maxSteps {
		g.components.follow(g.logMoles)
		if g.setResidual() <= tolerance {
			return true
		}
		if !g.factor() {
			return false
		}
		floats.ScaleTo(g.solution, -1, g.residual)
		volumeStep := g.respond(g.step)
		floats.Add(g.logMoles, g.step)
		g.logVolume += volumeStep
	}
	return false
}

// setResidual sets the moles and the balances, and returns the largest residual.
func (g *isothermalGas) setResidual() (largest float64) {
	const highest = 300 // keeps the sums of a wild guess finite
	for k, logarithm := range g.logMoles {
		g.moles[k] = math.Exp(min(logarithm, highest))
	}
	for j, row := range g.components.formula {
		wanted := floats.Dot(row, g.reference)
		surplus, deficit := floor+max(-wanted, 0), floor+max(wanted, 0)
		for k, count := range row {
			if count > 0 {
				surplus += count * g.moles[k]
			} else {
				deficit -= count * g.moles[k]
			}
		}
		g.surplus[j], g.deficit[j], g.residual[j] = surplus, deficit, math.Log(surplus)-math.Log(deficit)
		if g.vanishes(j) {
			g.residual[j] = 0
		}
		largest = max(largest, math.Abs(g.residual[j]))
	}
	last := len(g.components.formula)
	if g.residual[last] = 0; !g.rigid {
		g.residual[last] = math.Log(g.totalMoles()*g.temperature*mechanism.ReferencePressure/g.pressure) - g.logVolume
	}
	return max(largest, math.Abs(g.residual[last]))
}

// vanishes reports whether all the terms of a balance are negligible. It then counts as met.
func (g *isothermalGas) vanishes(j int) bool { return max(g.surplus[j], g.deficit[j]) < negligible }

// setWeights gives the derivatives of residual j by logMoles.
func (g *isothermalGas) setWeights(j int) {
	switch formula := g.components.formula; {
	case j == len(formula) && !g.rigid:
		floats.ScaleTo(g.weights, 1/g.totalMoles(), g.moles)
	case j == len(formula) || g.vanishes(j):
		clear(g.weights)
	default:
		perSurplus, perDeficit := 1/g.surplus[j], 1/g.deficit[j]
		for k, count := range formula[j] {
			if count > 0 {
				g.weights[k] = count * g.moles[k] * perSurplus
			} else {
				g.weights[k] = count * g.moles[k] * perDeficit
			}
		}
	}
}

// factor makes and factors the Jacobian, and reports whether it is regular.
func (g *isothermalGas) factor() bool {
	formula := g.components.formula
	last := len(formula)
	size := last + 1
	for j := range size {
		g.setWeights(j)
		row := g.jacobian[j*size:][:size]
		for i := range formula {
			row[i] = floats.Dot(g.weights, formula[i])
		}
		if j == last {
			if row[last] = 0; g.rigid { // at constant pressure, the moles and the volume grow alike
				row[last] = 1
			}
			continue
		}
		if row[last] = floats.Dot(g.weights, g.ones); g.surplus[j] < negligible {
			row[j]++ // the slope that the component would have, had it not underflowed
		}
	}
	return lapack.Implementation{}.Dgetf2(size, size, g.jacobian, size, g.pivots[:size])
}

// respond solves the Jacobian for the right side in solution, sets dst to the change of logMoles, and returns that of logVolume.
func (g *isothermalGas) respond(dst []float64) float64 {
	last := len(g.components.formula)
	size := last + 1
	lapack.Implementation{}.Dgetrs(blas.NoTrans, size, 1, g.jacobian, size, g.pivots[:size], g.solution, 1)
	floats.ScaleTo(dst, g.solution[last], g.ones)
	for j, row := range g.components.formula {
		floats.AddScaled(dst, g.solution[j], row)
	}
	return g.solution[last]
}

// reactiveCapacity is what the shift of the equilibrium adds to the heat capacity. It sets the slopes.
func (g *isothermalGas) reactiveCapacity() (capacity float64) {
	g.factor()
	last := len(g.components.formula)
	direct := g.step // the change of logMoles with the components' moles and the volume fixed
	g.components.ofFormation(direct, g.internal)
	for j := range last + 1 {
		g.setWeights(j)
		g.solution[j] = -floats.Dot(g.weights, direct)
	}
	if !g.rigid {
		g.solution[last]--
	}
	g.volumeSlope = g.respond(g.slopes)
	floats.Add(g.slopes, direct)
	floats.MulTo(g.weights, g.moles, g.slopes)
	if capacity = floats.Dot(g.weights, g.internal); !g.rigid {
		capacity += floats.Dot(g.weights, g.ones)
	}
	return capacity
}

// moveTo finds the equilibrium at another temperature. The slopes predict it, linearly in 1/T.
func (g *isothermalGas) moveTo(temperature float64) bool {
	distance := 1 - g.temperature/temperature
	floats.AddScaled(g.logMoles, distance, g.slopes)
	g.logVolume += g.volumeSlope * distance
	g.setThermo(temperature)
	g.applyMassAction()
	return g.solve()
}
