package cpu

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/cpu/lanes/lanestest"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/ignition"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// vecsOf views a struct of nothing but Vecs.
func vecsOf[T any](x *T) []vec {
	return unsafe.Slice((*vec)(unsafe.Pointer(x)), unsafe.Sizeof(*x)/unsafe.Sizeof(vec{}))
}

func (s *stepper) memory() []*vec {
	c, a := &s.reactor.chemistry, &s.linear
	all := lanestest.Addresses(
		s.y0, s.f0, s.y1, s.metric, s.errorMetric, vecsOf(c.gas), c.concentration, c.coefficients, c.slopes, c.blended, c.blendSlopes,
		c.collider, c.logCollider, c.densitySlopes, c.netProducts, c.progress, c.byT, c.byDensity, c.partials,
		a.Values, a.omegaByT, a.omegaByDensity, a.omegaByTotal, a.heating)
	for k := range c.Species {
		all = append(all, lanestest.Addresses(vecsOf(&c.species[k]))...)
	}
	return all
}

// scatteredStates puts a different mixture, T and P in each lane.
func (s *stepper) scatteredStates(source lanestest.Source) {
	n := s.reactor.Species
	for l := range lanes.Width {
		b := engine.Batch{T: []float64{400 + 2600*source.Float64()}, P: []float64{math.Pow(10, 2+6*source.Float64())}}
		for range n {
			b.Y = append(b.Y, source.Float64())
		}
		s.reactor.load(l, chemtest.Forced(b), 0, s.y0)
	}
}

func TestKernelsMatchGo(t *testing.T) {
	programs := []*program{
		newProgram(kinetics.New(chemtest.AllForms())),
		newProgram(kinetics.New(chemtest.Load(t, "h2o2.yaml", ""))),
		newProgram(kinetics.New(chemtest.Load(t, "../mechanism/testdata/forms.yaml", "gas"))),
	}
	reactors := chemtest.Reactors()
	for name, call := range map[string]func(s *stepper, r *reactor, flag bool){
		"setGas":                   func(s *stepper, r *reactor, _ bool) { (&constantPressure{emptyTerm{r}}).setGas(s.y0, true) },
		"setState":                 func(s *stepper, r *reactor, _ bool) { r.setState(s.y0) },
		"thermo":                   func(_ *stepper, r *reactor, flag bool) { r.thermo(flag) },
		"addInversePowers":         func(_ *stepper, r *reactor, flag bool) { r.addInversePowers(flag) },
		"setGibbsFactors":          func(_ *stepper, r *reactor, _ bool) { r.setGibbsFactors() },
		"reactPairs":               func(_ *stepper, r *reactor, _ bool) { r.reactPairs() },
		"differentiateBimolecular": func(_ *stepper, r *reactor, _ bool) { r.differentiateBimolecular() },
		"exponentiate":             func(_ *stepper, r *reactor, flag bool) { r.exponentiate(flag) },
		"takeLogarithms":           func(_ *stepper, r *reactor, flag bool) { r.takeLogarithms(flag) },
		"threeBodyRates":           func(_ *stepper, r *reactor, _ bool) { r.threeBodyRates() },
		"logColliders":             func(_ *stepper, r *reactor, _ bool) { r.logColliders() },
		"mixColliders":             func(_ *stepper, r *reactor, _ bool) { r.mixColliders() },
		"burkeRates":               func(_ *stepper, r *reactor, _ bool) { r.burkeRates() },
		"chebyshevRates":           func(_ *stepper, r *reactor, flag bool) { r.chebyshevRates(flag) },
		"falloffRates":             func(_ *stepper, r *reactor, flag bool) { r.falloffRates(flag) },
		"plogRates":                func(_ *stepper, r *reactor, flag bool) { r.plogRates(flag) },
		"react":                    func(_ *stepper, r *reactor, flag bool) { r.react(r.massAction, flag) },
		"chainColliders":           func(_ *stepper, r *reactor, _ bool) { r.chainColliders() },
		"sumHeat":                  func(s *stepper, r *reactor, _ bool) { r.sumHeat(s.f0, s.linear.active[:s.linear.reacting]) },
		"borderColumns":            func(s *stepper, r *reactor, _ bool) { s.linear.borderColumns(r.gas, s.f0, r.hasClock) },
		"addRates": func(s *stepper, r *reactor, _ bool) {
			(&energyEquation{emptyTerm{r}}).addRates(s.f0, &s.linear.structure)
		},
		"addJacobian": func(s *stepper, r *reactor, _ bool) { (&energyEquation{emptyTerm{r}}).addJacobian(&s.linear, s.f0) },
		"addFeed": func(s *stepper, r *reactor, _ bool) {
			(&feed{emptyTerm{r}, s.y0, s.y0[0]}).addRates(s.f0, &s.linear.structure)
		},
		"drain": func(s *stepper, r *reactor, _ bool) {
			(&outflow{emptyTerm{r}, s.y0[0]}).addRates(s.f0, &s.linear.structure)
		},
		"scaleJacobian": func(s *stepper, r *reactor, _ bool) {
			if r.hasClock {
				r.slowness = s.y0[0]
				(&plugFlow{emptyTerm: emptyTerm{r}}).addJacobian(&s.linear, s.f0)
			}
		},
		"sumRow":        func(s *stepper, _ *reactor, _ bool) { s.linear.sumRow() },
		"subtractShift": func(s *stepper, _ *reactor, _ bool) { s.linear.subtractShift(s.y0[0], len(s.f0)) },
		"setRightHandSide": func(s *stepper, _ *reactor, _ bool) {
			s.linear.setRightHandSide(s.reactor.partials[:len(s.metric)+1], s.metric, &s.y0[0])
		},
		"startStage": func(s *stepper, _ *reactor, _ bool) {
			r := &rosenbrock{stepper: s, coupling: s.errorMetric}
			r.startStage([][]vec{s.f0, s.metric, s.f0}, engine.Rodas4.Tableau.A[3], engine.Rodas4.Tableau.C[3])
		},
		"move":            func(s *stepper, _ *reactor, _ bool) { s.move(s.y1, s.y0, &s.metric[0], s.f0) },
		"determinantSign": func(s *stepper, _ *reactor, _ bool) { s.y1[0] = s.linear.determinantSign() },
		"errorNorm": func(s *stepper, _ *reactor, _ bool) {
			copy(s.dampedError, s.metric)
			s.floors[0][0], s.y0[0][1] = engine.TraceFloor, 1
			s.y1[0] = s.errorNorm(s.f0, &s.y0[0])
		},
		"temperatureExcess": func(s *stepper, r *reactor, _ bool) {
			s.ScaleTo(s.y1, lanes.Splat(1.1), s.y0)
			s.f0[0] = s.temperatureExcess(r.Joints)
		},
		"accept":     func(s *stepper, _ *reactor, _ bool) { s.accept(&s.f0[0]) },
		"setWeights": func(s *stepper, _ *reactor, flag bool) { s.f0[0], s.f0[1] = s.setWeights(s.y1, &s.atol, flag) },
		"sumProgress": func(s *stepper, r *reactor, flag bool) {
			s.dense = [][]vec{s.y0, s.y1, s.y0, r.concentration}
			o := newEventObserver(&block{stepper: s, tables: r.Tables, job: &queue{Job: &engine.Job{Events: []ignition.EventResult{}}}}).(*eventObserver)
			if o.initial = r.concentration; flag {
				o.limiting = r.density
			}
			o.sumProgress(s)
			copy(s.metric, append(o.progress, o.heating))
		},
	} {
		lanestest.Compare(t, name, func(source lanestest.Source) (func(), []*vec) {
			p, settings := programs[source.IntN(len(programs))], &reactors[source.IntN(len(reactors))].Settings
			s, flag := newStepper(p, newStructure(p, settings.Reactor), settings), source.IntN(2) == 0
			s.scatteredStates(source)
			s.linearise()
			s.linear.shift = s.y0[1]
			for k := range p.Species { // or a reaction with no net change would give only rounding
				x := vecsOf(&s.reactor.species[k].inverseGibbs)
				s.ScaleTo(x, lanes.Splat(1.01), x)
			}
			s.ScaleTo(s.linear.omegaByDensity, lanes.Splat(1.01), s.linear.omegaByDensity) // likewise for one of order 1
			for i := range s.f0 {                                                          // and for rates that add up to nothing
				s.ScaleTo(s.f0[i:i+1], lanes.Splat(1+0.01*float64(i)), s.f0[i:i+1])
			}
			memory := s.memory()
			source.Spoil(memory, 0.1)
			return func() { lanestest.Pack(s.linear.Values, func() { call(s, s.reactor, flag) }) }, memory
		})
	}
}

// The kernels reach math.Exp2 through an exponent of b·logT, and math.Log through T.
func TestExpAndLogAreAccurate(t *testing.T) {
	c := newChemistry(&program{Tables: &kinetics.Tables{}, exponents: []exponent{{b: 1}}}, 0)
	inputs := []float64{0, 1, math.Nextafter(1, 0), math.Sqrt2, -800, 800, 1e300, -1e300, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	for x := -708.0; x < 709.4; x += 0.0137 {
		inputs = append(inputs, x, x/700, math.Exp(x))
	}
	check := func(name string, x, got, want, tolerance float64) {
		if got != want && !(math.IsNaN(got) && math.IsNaN(want)) && !(math.Abs(got/want-1) <= tolerance) {
			t.Fatalf("%s(%v) is %v, want %v", name, x, got, want)
		}
	}
	for chunk := range slices.Chunk(inputs, lanes.Width) {
		y := make([]vec, 1)
		copy(y[0][:], chunk)
		*c.gas = gas{logT: y[0]}
		c.exponentiate(false)
		c.setState(y)
		for l, x := range chunk {
			check("exp", x, c.coefficients[0][l], math.Exp(x), (1.2+min(math.Abs(x), 710)/8)*1e-15)
			check("log", x, c.logT[l], math.Log(x), 7e-16)
		}
	}
}
