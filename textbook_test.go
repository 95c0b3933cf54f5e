package exp4

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/mechanism"
)

// book holds problems with known answers, each on species of its own, so that
// one kernel serves them all. A state picks a problem by what it contains.
var book = newTextbook()

// linearRates has the rate constant from the species of each column to that of each row.
var linearRates = [4][4]float64{{0, 2, 0, 0}, {3, 0, 0, 40}, {0, 0.5, 0, 1e5}, {0, 0, 7e3, 0}}

func newTextbook() chemtest.Toy {
	t := chemtest.NewToy("L1 L2 L3 L4  R1 R2 R3  H1 H2 H3 H4 H5 H6 H7 H8 light  half zero fuel inhibitor ash  yeast food")
	add := func(k float64, equation string) *mechanism.Reaction {
		return t.Add(equation, mechanism.Arrhenius{A: k})
	}
	for to, row := range linearRates {
		for from, k := range row {
			if k != 0 {
				add(k, fmt.Sprintf("L%d => L%d", from+1, to+1))
			}
		}
	}

	add(0.04, "R1 => R2")
	add(3e7, "2 R2 => R2 + R3")
	add(1e4, "R2 + R3 => R1 + R3")

	add(0.0007, "light => light + H1")
	add(1.71, "H1 => H2")
	add(0.43, "H2 => H1")
	add(8.32, "H2 => H4")
	add(8.32, "H3 => H1")
	add(1.71, "H3 => H4")
	add(0.43, "H4 => H3")
	add(0.69, "H4 => H6")
	add(0.035, "H5 => H3")
	add(1.71, "H5 => H6")
	add(0.43, "H6 => H5")
	add(280, "H6 + H8 => H7")
	add(0.43, "H7 => H5 + H8")
	add(0.69, "H7 => H6 + H8")
	add(0.69, "H7 => H8")

	add(1, "half => ash").Orders = t.Terms("0.5 half")
	add(1, "zero => ash").Orders = t.Terms("0 zero")
	add(1, "fuel => ash").Orders = t.Terms("0.25 fuel + -0.5 inhibitor")
	add(1, "inhibitor => ash").Orders = t.Terms("-0.5 inhibitor")

	add(1, "yeast + food => 2 yeast + food")
	return t
}

// vessel holds concentrations, as in "R1 + 0.5 R2". As every weight is 1, their sum is the density.
func vessel(concentrations string) (b Batch, density float64) {
	const temperature = 1000
	b = Batch{T: []float64{temperature}, Y: make([]float64, len(book.Species))}
	for _, term := range book.Terms(concentrations) {
		b.Y[term.Species], density = term.Value, density+term.Value
	}
	b.P = []float64{density * mechanism.GasConstant * temperature}
	return b, density
}

// solve takes such concentrations forward by dt, and returns them all.
func (r testRun) solve(s *Solver, concentrations string, dt float64) (func(species string) float64, Outcome) {
	r.Helper()
	b, density := vessel(concentrations)
	end, results := r.advance(s, b, dt)
	return func(species string) float64 { return density * end.Y[book.Index(species)] }, results.Outcomes[0]
}

func closedVessel(rtol, atol float64) Options {
	return Options{Reactor: ConstantVolume, Isothermal: true, RTol: rtol, ATol: atol}
}

// linearFlow has the share of the species of each column that has become that of each row after a time.
func linearFlow(time float64) *mat.Dense {
	a := mat.NewDense(4, 4, nil)
	for to, row := range linearRates {
		for from, k := range row {
			a.Set(to, from, a.At(to, from)+k)
			a.Set(from, from, a.At(from, from)-k)
		}
	}
	var flow mat.Dense
	a.Scale(time, a)
	flow.Exp(a)
	return &flow
}

func TestExp4IsExactOnLinearProblems(t *testing.T) {
	everyBackend.with(book.Mechanism).only(engine.Exp4).run(t, func(r testRun) {
		for _, h := range []float64{1e-5, 0.3, 20} {
			got, outcome := r.solve(r.fixedStepSolver(closedVessel(1e-10, 1e-14), h), "L1 + 0.5 L4", h)
			flow := linearFlow(h)
			for k := range 4 {
				name, want := book.Species[k].Name, flow.At(k, 0)+0.5*flow.At(k, 3)
				if outcome.Steps != 1 || !(math.Abs(got(name)-want) <= 1e-8) {
					r.Errorf("%s is %.12g after %d steps of %g s, want %.12g after one", name, got(name), outcome.Steps, h, want)
				}
			}
		}
	})
}

// A step can end well and pass over a linear transient: a slow one with exp4,
// and with any method the fast one of a trace beside slow chemistry.
func TestSamplesFollowLinearTransients(t *testing.T) {
	times := floats.LogSpan(make([]float64, 40), 1e-7, 20)
	check := func(r testRun) {
		s := r.solver(closedVessel(0, 0))
		for _, concentrations := range []string{"L1", "5e-9 L4 + H1 + H2 + H3 + H4 + H5 + H6"} {
			start, density := vessel(concentrations)
			samples, _ := r.sample(s, start, times...)
			for i, time := range times {
				var exact mat.VecDense
				exact.MulVec(linearFlow(time), mat.NewVecDense(4, start.Y[:4]))
				for k, got := range fractions(samples, i)[:4] {
					if want := exact.AtVec(k) / density; !(math.Abs(got-want) <= 40*(DefaultRTol*want+DefaultATol)) {
						r.Errorf("from %s, L%d is %g at %g s, want %g", concentrations, k+1, got, time, want)
					}
				}
			}
		}
	}
	hardware.with(book.Mechanism).run(t, check)
	suiteOf(emulatedTeam).with(book.Mechanism).run(t, check)
}

func TestAnEventIsFoundWithinALinearDecay(t *testing.T) {
	fastBackends.with(book.Mechanism).only(engine.Exp4).run(t, func(r testRun) {
		start, _ := vessel("L1")
		delay := r.delay(r.solver(closedVessel(0, 0)), start, "45%-start:L1", 100)
		r.expectNear("L1 at its delay", linearFlow(delay).At(0, 0), 0.45, 1e-4)
	})
}

// The growth is linear, so exp4 estimates no error at any h. Only its guard keeps
// hλ where the rational approximant holds.
func TestGrowingModeIsGuarded(t *testing.T) {
	const until = 40.0
	everyBackend.with(book.Mechanism).run(t, func(r testRun) {
		got, _ := r.solve(r.solver(closedVessel(1e-6, 1e-30)), "1e-20 yeast + food", until)
		r.expectNear("yeast", got("yeast"), 1e-20*math.Exp(until), 2e-4)
	})
}

// The end values are those of the problems ROBER and HIRES in the Test Set for IVP
// Solvers (Mazzia and Magherini, University of Bari).
func TestPublishedStiffProblems(t *testing.T) {
	skipIfShort(t)
	everyBackend.with(book.Mechanism).run(t, func(r testRun) {
		s := r.solver(closedVessel(1e-7, 1e-20))
		for _, c := range []struct {
			prefix, start string
			until         float64
			end           []float64
		}{
			{"R", "R1", 1e11, []float64{0.2083340149701255e-7, 0.8333360770334713e-13, 0.9999999791665050}},
			{"H", "H1 + 0.0057 H8 + light", 321.8122, []float64{
				0.7371312573325668e-3, 0.1442485726316185e-3, 0.5888729740967575e-4, 0.1175651343283149e-2,
				0.2386356198831331e-2, 0.6238968252742796e-2, 0.2849998395185769e-2, 0.2850001604814231e-2,
			}},
		} {
			got, _ := r.solve(s, c.start, c.until)
			for i, want := range c.end {
				name := fmt.Sprint(c.prefix, i+1)
				r.expectNear(name, got(name), want, 3e-5)
			}
		}
	})
}

// C′ = −Cⁿ from C = 1 gives C¹⁻ⁿ = 1 − (1 − n) t, until nothing is left.
func TestLowOrdersRunToDepletion(t *testing.T) {
	skipIfShort(t)
	law := func(order float64) func(t float64) float64 {
		return func(t float64) float64 { return math.Pow(max(1-(1-order)*t, 0), 1/(1-order)) }
	}
	everyBackend.with(book.Mechanism).run(t, func(r testRun) {
		s := r.solver(closedVessel(0, 0))
		for _, c := range []struct {
			species, start string
			exact          func(t float64) float64
		}{
			{"half", "half", law(0.5)}, {"zero", "zero", law(0)}, {"inhibitor", "inhibitor", law(-0.5)},
			// With I the inhibitor, dC/dI = C^¼, and the fuel runs out first.
			{"fuel", "fuel + 2 inhibitor", func(t float64) float64 {
				inhibitor := 2 * law(-0.5)(t/math.Sqrt(8))
				return math.Pow(max(1-0.75*(2-inhibitor), 0), 4.0/3)
			}},
		} {
			for _, dt := range []float64{0.5, 100} {
				got, outcome := r.solve(s, c.start, dt)
				want := c.exact(dt)
				if !(math.Abs(got(c.species)-want) <= 1e-5*want+1e-10) || outcome.Steps+outcome.Rejected > 1000 {
					r.Errorf("%s is %g after %g s, want %g; %+v", c.species, got(c.species), dt, want, outcome)
				}
			}
		}
	})
}
