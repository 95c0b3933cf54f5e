package cpu

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/mechanism"
)

// subject is a stepper with one system in every lane. y has the components that move.
type subject struct {
	*stepper
	y []float64
}

func newSubject(m *mechanism.Mechanism, settings engine.Settings, system engine.Batch) subject {
	tables := kinetics.New(m)
	y := chemtest.State(tables, system, settings.Reactor.HasClock())
	p := newProgram(tables)
	s := subject{newStepper(p, newStructure(p, settings.Reactor), &settings), nil}
	for l := range lanes.Width {
		s.reactor.load(l, chemtest.Forced(system), 0, s.y0)
		lanes.Insert(s.y0, l, y)
	}
	for _, k := range s.linear.active {
		s.y = append(s.y, y[k])
	}
	return s
}

func (s subject) set(y []float64) {
	for i, k := range s.linear.active {
		s.y0[k] = lanes.Splat(y[i])
	}
}

func (s subject) f(y []float64) []float64 {
	s.set(y)
	s.reactor.rightHandSide(&s.linear.structure, s.f0, s.y0, false)
	f := make([]float64, len(y))
	lanes.Extract(f, s.f0, 0)
	return f
}

// jacobian is dense: the column of Σ z is added to that of every species, and E is undone.
func (s subject) jacobian() *mat.Dense {
	s.set(s.y)
	s.linearise()
	linear, a := &s.linear, mat.NewDense(len(s.y), len(s.y), nil)
	entry := func(row, column int) float64 {
		if slot := linear.Slot(row, column); slot >= 0 {
			return linear.lu.Entries[slot].In(linear.Values)[0]
		}
		return 0
	}
	a.Apply(func(i, j int, _ float64) float64 {
		row, column := int(linear.active[i]), int(linear.active[j])
		if j < linear.reacting {
			return entry(row, column) + entry(row, linear.Size)
		}
		return entry(row, column)
	}, a)
	for k, heating := range linear.heating {
		floats.AddScaled(a.RawRowView(linear.reacting), -heating[0], a.RawRowView(k))
	}
	return a
}

func checkEveryReactor(t *testing.T, m *mechanism.Mechanism, states engine.Batch) {
	chemtest.Must(t, m.Validate())
	for _, reactor := range chemtest.Reactors() {
		t.Run(reactor.Name, func(t *testing.T) {
			for i := range states.Len() {
				s := newSubject(m, reactor.Settings, states.Slice(i, i+1))
				// Where f does not depend on a variable at all, its differences are rounding.
				floor := 0.0
				for j, rate := range s.f(s.y)[:s.linear.reacting+1] {
					floor = max(floor, 1e-10*math.Abs(rate)/s.y[j])
				}
				chemtest.CheckJacobian(t, s.jacobian(), s.f, s.y, floor)
			}
		})
	}
}

func checkEachReactionAlone(t *testing.T, m *mechanism.Mechanism, states engine.Batch) {
	for i := range m.Reactions {
		alone := *m
		alone.Reactions = m.Reactions[i : i+1]
		t.Run(fmt.Sprint(i+1, " ", alone.Reactions[0].Equation), func(t *testing.T) { checkEveryReactor(t, &alone, states) })
	}
}

func TestJacobianOfEachForm(t *testing.T) {
	m := chemtest.AllForms()
	checkEachReactionAlone(t, m, chemtest.DenseStates(len(m.Species)))
	for _, phase := range []string{"gas", "extras"} {
		m := chemtest.Load(t, "../mechanism/testdata/forms.yaml", phase)
		states := chemtest.DenseStates(len(m.Species))
		states.P = []float64{5e3, 2e5, 3e7}
		checkEachReactionAlone(t, m, states)
	}
}

func TestJacobianOfWholeMechanisms(t *testing.T) {
	for name, m := range map[string]*mechanism.Mechanism{
		"forms": chemtest.AllForms(), "web": chemtest.Web(30), "gri30": chemtest.Load(t, "gri30.yaml", ""),
	} {
		t.Run(name, func(t *testing.T) { checkEveryReactor(t, m, chemtest.DenseStates(len(m.Species)).Slice(1, 2)) })
	}
}

// The sparse factors, with their extra unknown, must solve with the dense A.
func TestFactorsInvertTheShiftedJacobian(t *testing.T) {
	const shift = 30.0
	m := chemtest.Web(30)
	for _, reactor := range chemtest.Reactors() {
		s := newSubject(m, reactor.Settings, chemtest.DenseStates(30).Slice(0, 1))
		a, n := s.jacobian(), len(s.y)
		if beyond := s.linear.factor(lanes.Splat(shift)); beyond[0] {
			t.Errorf("%s: an eigenvalue is reported beyond the shift", reactor.Name)
		}
		solution := make([]vec, n, n+1)
		for i, y := range s.y {
			solution[i] = lanes.Splat(y)
		}
		s.linear.apply(solution, solution, &one)
		x := make([]float64, n)
		lanes.Extract(x, solution, 0)
		for i, want := range s.y {
			if got := x[i] - mat.Dot(a.RowView(i), mat.NewVecDense(n, x))/shift; !(math.Abs(got-want) <= 1e-11*want) {
				t.Errorf("%s: row %d of (I − A/shift) x is %v, want %v", reactor.Name, i, got, want)
			}
		}
	}
}
