package gpu

import (
	_ "embed"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/kinetics"
	"github.com/exp4/exp4/mechanism"
)

//go:embed testdata/probe.cu
var probeText string

func withProbe(src *cuda.Source) error {
	src.Files[src.Main] = probeText
	return nil
}

// prober runs testdata/probe.cu in the reactor of one system.
type prober struct {
	*testing.T
	device  *spy
	backend engine.Backend
	system  engine.Batch
}

func (p prober) launch() {
	chemtest.Must(p, p.backend.Integrate(p.Context(), chemtest.Forced(p.system)))
}

// evaluate returns f, and then the columns of the resolvent.
func (p prober) evaluate(shift float64, y []float64) []float64 {
	if p.device.module == nil {
		p.launch() // only to load the module
	}
	address, size, err := p.device.module.Symbol("probe")
	chemtest.Must(p, err)
	chemtest.Must(p, p.device.Upload(address, bytesOf(append([]float64{shift}, y...))))
	p.launch()
	values := make([]float64, size/8)
	chemtest.Must(p, p.device.Download(bytesOf(values), address))
	return values[1+len(y):]
}

func (p prober) f(y []float64) []float64 { return p.evaluate(0, y)[:len(y)] }

// jacobian takes A from the resolvent, so that the kernel's elimination is tested too.
func (p prober) jacobian(y []float64) *mat.Dense {
	const shift = 1000.0
	n, values := len(y), p.evaluate(shift, y)
	if f := p.f(y); !floats.EqualApprox(values[:n], f, 1e-12) {
		p.Errorf("f is %v with derivatives and %v without", values[:n], f)
	}
	var a mat.Dense
	chemtest.Must(p, a.Inverse(mat.NewDense(n, n, values[n:]).T()))
	a.Sub(mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)), &a)
	a.Scale(shift, &a)
	return &a
}

func TestKernelJacobianOfEveryForm(t *testing.T) {
	for _, reactor := range chemtest.Reactors() {
		setups := []setup{{chemtest.AllForms(), reactor.Settings, 32}}
		if reactor.Reactor.Has(engine.EnergyEquation) && !reactor.Reactor.Has(engine.ConstantVolume) {
			setups = append(setups, setup{chemtest.AllForms(), reactor.Settings, 1})
		}
		if reactor.Reactor.Has(engine.EnergyEquation) && reactor.Reactor.HasClock() {
			setups = append(setups, setup{chemtest.Web(50), reactor.Settings, 32})
		}
		for _, s := range setups {
			onEachDevice(t, s.layoutKind()+"/"+reactor.Name, func(t *testing.T, open opener) {
				device := &spy{Device: open(t), onLoad: withProbe}
				b, states := s.on(device), chemtest.DenseStates(len(s.mechanism.Species))
				for i := range states.Len() {
					p := prober{t, device, b, states.Slice(i, i+1)}
					y := chemtest.State(kinetics.New(s.mechanism), p.system, reactor.Reactor.HasClock())
					chemtest.CheckJacobian(t, p.jacobian(y), p.f, y, 1e-8)
				}
			})
		}
	}
}

// awkwardStates have absent and negative species too, where the rate laws have special cases.
func awkwardStates(species int) engine.Batch {
	states := chemtest.DenseStates(species).Select(chemtest.Cycle(3+3*species, 3)...)
	for k := range species {
		row := func(i int) []float64 { return states.Slice(3+3*k+i, 4+3*k+i).Y }
		row(0)[k], row(1)[k], row(2)[k], row(2)[(k+1)%species] = 0, -1e-3, -1e-3, -2e-3
	}
	return states
}

// everyQuantity lists all the members of each kind, and where each kind starts.
func everyQuantity(m *mechanism.Mechanism) (quantities []engine.Quantity, starts []int) {
	n := len(m.Species)
	members := map[engine.Kind]int{
		engine.MassFraction: n, engine.MoleFraction: n, engine.Concentration: n, engine.ProductionRate: n, engine.RateOfProgress: len(m.Reactions),
	}
	for kind := range engine.KindCount {
		starts = append(starts, len(quantities))
		for i := range max(members[kind], 1) {
			quantities = append(quantities, engine.Quantity{Kind: kind, Index: i, Coefficient: -2})
		}
	}
	return quantities, append(starts, len(quantities))
}

func TestKernelQuantitiesAreGos(t *testing.T) {
	driven := setup{chemtest.AllForms(), chemtest.Reactors()[2].Settings, 32}
	for _, s := range []setup{common(chemtest.AllForms(), 1), driven, common(tiny(), 1), common(chemtest.Web(manySpecies), 0)} {
		onEachDevice(t, s.layoutKind(), func(t *testing.T, open opener) {
			states := awkwardStates(len(s.mechanism.Species))
			states = states.Slice(0, min(states.Len(), 60))
			quantities, starts := everyQuantity(s.mechanism)
			b, width := s.limited(limits{chunkBytes: 10000}, open(t)), len(quantities)
			got, want := make([]float64, width*states.Len()), make([]float64, width*states.Len())
			chemtest.Must(t, b.Evaluate(t.Context(), &engine.Job{Batch: states, Quantities: quantities, Values: got}))
			chemtest.Must(t, s.onCPU().Evaluate(t.Context(), &engine.Job{Batch: states, Quantities: quantities, Values: want}))
			for i := range want {
				q, row := quantities[i%width], want[i-i%width:]
				if scale := floats.Norm(row[starts[q.Kind]:starts[q.Kind+1]], 1); !(math.Abs(got[i]-want[i]) <= 1e-12*scale) {
					t.Errorf("state %d, %+v: %v in the kernel and %v in Go", i/width, q, got[i], want[i])
				}
			}
		})
	}
}
