package cpu

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
	"github.com/exp4/exp4/internal/lanes/lanestest"
	"github.com/exp4/exp4/internal/rodas"
	"github.com/exp4/exp4/mechanism"
)

// vecsOf views a struct of nothing but Vecs.
func vecsOf[T any](x *T) []vec {
	return unsafe.Slice((*vec)(unsafe.Pointer(x)), unsafe.Sizeof(*x)/unsafe.Sizeof(vec{}))
}

func (s *stepper) memory() []*vec {
	c, a := &s.reactor.chemistry, &s.linear
	all := lanestest.Addresses(
		s.y0, s.f0, s.y1, s.metric, s.errorMetric, vecsOf(c.gas), c.concentration, c.coefficients, c.slopes, c.blended, c.blendSlopes,
		c.collider, c.logCollider, c.densitySlopes, c.drives, c.progress, c.byT, c.byDensity, c.partials,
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
		moles := 0.0
		for k := range n {
			s.y0[k][l] = source.Float64() / (20 * float64(n))
			moles += s.y0[k][l]
		}
		s.y0[n][l] = 400 + 2600*source.Float64()
		s.reactor.hold(l, s.y0[n][l], math.Pow(10, 2+6*source.Float64()), moles)
		s.reactor.segment[l] = chemtest.Squeeze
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
		"keepPressure":         func(s *stepper, r *reactor, _ bool) { r.keepPressure(&s.y0[r.Species]) },
		"setState":             func(s *stepper, r *reactor, _ bool) { r.setState(s.y0) },
		"thermo":               func(_ *stepper, r *reactor, flag bool) { r.thermo(flag) },
		"addInversePowers":     func(_ *stepper, r *reactor, flag bool) { r.addInversePowers(flag) },
		"setAffinities":        func(_ *stepper, r *reactor, _ bool) { r.setAffinities() },
		"reactQuickly":         func(_ *stepper, r *reactor, _ bool) { r.reactQuickly() },
		"differentiateSwaps":   func(_ *stepper, r *reactor, _ bool) { r.differentiateSwaps() },
		"exponentiate":         func(_ *stepper, r *reactor, flag bool) { r.exponentiate(flag) },
		"takeLogarithms":       func(_ *stepper, r *reactor, flag bool) { r.takeLogarithms(flag) },
		"collide":              func(_ *stepper, r *reactor, _ bool) { r.collide() },
		"fallOff":              func(_ *stepper, r *reactor, flag bool) { r.fallOff(flag) },
		"interpolatePressures": func(_ *stepper, r *reactor, flag bool) { r.interpolatePressures(flag) },
		"react":                func(_ *stepper, r *reactor, flag bool) { r.react(r.massAction, flag) },
		"chainColliders":       func(_ *stepper, r *reactor, _ bool) { r.chainColliders() },
		"balance":              func(s *stepper, r *reactor, _ bool) { r.balance(s.f0, s.linear.moving[:s.linear.heat]) },
		"borderColumns":        func(s *stepper, r *reactor, _ bool) { s.linear.borderColumns(r.gas, s.f0, r.settings.Driven) },
		"heatRow":              func(s *stepper, r *reactor, _ bool) { s.linear.heatRow(&r.chemistry, s.f0, r.settings.Driven) },
		"sumRow":               func(s *stepper, _ *reactor, _ bool) { s.linear.sumRow() },
		"subtract":             func(s *stepper, _ *reactor, _ bool) { s.linear.subtract(s.y0[0]) },
		"pose": func(s *stepper, _ *reactor, _ bool) {
			s.linear.pose(s.reactor.partials[:len(s.metric)+1], s.metric, &s.y0[0])
		},
		"approach": func(s *stepper, _ *reactor, _ bool) {
			r := &rodas4{stepper: s, carried: s.errorMetric}
			r.approach([][]vec{s.f0, s.metric, s.f0}, &rodas.A[3], &rodas.C[3])
		},
		"move":   func(s *stepper, _ *reactor, _ bool) { s.move(s.y1, s.y0, &s.metric[0], s.f0) },
		"parity": func(s *stepper, _ *reactor, _ bool) { s.y1[0] = s.linear.parity() },
		"accept": func(s *stepper, _ *reactor, _ bool) { s.accept(&s.f0[0]) },
		"weigh":  func(s *stepper, _ *reactor, flag bool) { s.f0[0], s.f0[1] = s.weigh(s.y1, &s.atol, flag) },
		"sumProgress": func(s *stepper, r *reactor, flag bool) {
			b := &block{stepper: s, signals: newSignals(r.Tables), cubic: [4][]vec{s.y0, s.y1, s.y0, r.concentration}}
			if b.signals.initial = r.concentration; flag {
				b.signals.reserve = r.density
			}
			b.sumProgress()
			copy(s.metric, append(b.signals.progress[:], b.signals.heating))
		},
	} {
		lanestest.Compare(t, name, func(source lanestest.Source) (func(), []*vec) {
			p, settings := programs[source.IntN(len(programs))], &reactors[source.IntN(len(reactors))].Settings
			s, flag := newStepper(p, newStructure(p, settings.Driven), settings), source.IntN(2) == 0
			s.scatteredStates(source)
			s.linearise()
			s.linear.shift = s.y0[1]
			for k := range p.Species { // or a reaction with no net change would give only rounding
				x := vecsOf(&s.reactor.species[k].inverseAffinity)
				s.ScaleTo(x, lanes.Splat(1.01), x)
			}
			s.ScaleTo(s.linear.omegaByDensity, lanes.Splat(1.01), s.linear.omegaByDensity) // likewise for one of order 1
			memory := s.memory()
			source.Spoil(memory, 0.1)
			return func() { lanestest.Pack(s.linear.Values, func() { call(s, &s.reactor, flag) }) }, memory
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

// The scalar forms serve the linear mixture rule, and must be the same functions.
func TestVectorFormsMatchScalarOnes(t *testing.T) {
	for _, m := range []*mechanism.Mechanism{chemtest.AllForms(), chemtest.Load(t, "../mechanism/testdata/forms.yaml", "gas")} {
		p := newProgram(kinetics.New(m))
		s := newStepper(p, newStructure(p, false), &chemtest.Reactors()[0].Settings)
		for seed := range uint64(20) {
			s.scatteredStates(lanestest.NewSource(seed))
			s.linearise()
			c := &s.reactor.chemistry
			for d, row := range p.dependents {
				if extra := p.extraOf(d); extra.Rate.Form != kinetics.ThreeBody && !slices.Contains(p.rare, d) {
					for l, got := range c.coefficients[len(p.exponents)+d] {
						if want := p.PressureDependent(extra.Rate, c.temperatureOf(l), c.collider[p.colliderOf[d]][l]).K; !(math.Abs(got-want) <= 1e-12*math.Abs(want)) {
							t.Fatalf("%s: k is %v, want %v", m.Reactions[p.Sources[row].Reaction].Equation, got, want)
						}
					}
				}
			}
		}
	}
}
