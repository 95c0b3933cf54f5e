package gpu

import (
	_ "embed"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/cuda"
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/volume"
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
	backend job.Backend
	system  job.States
}

func (p prober) launch() {
	paths := volume.Paths{Segments: []volume.Segment{chemtest.Squeeze}, First: []int32{0}}
	chemtest.Must(p, p.backend.Integrate(p.Context(), &job.Job{States: p.system, Until: 1, Volumes: paths, Outcomes: make([]job.Outcome, 1)}))
}

// evaluate returns f, and then the columns of the resolvent.
func (p prober) evaluate(shift float64, y []float64) []float64 {
	if p.device.module == nil {
		p.launch() // only to load the module
	}
	address, size, err := p.device.module.Symbol("probe")
	chemtest.Must(p, err)
	input, err := binary.Append(nil, binary.LittleEndian, append([]float64{shift}, y...))
	chemtest.Must(p, err)
	chemtest.Must(p, p.device.Upload(address, input))
	p.launch()
	output, values := make([]byte, size), make([]float64, size/8)
	chemtest.Must(p, p.device.Download(output, address))
	_, err = binary.Decode(output, binary.LittleEndian, values)
	chemtest.Must(p, err)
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

func checkJacobian(t *testing.T, s setup) {
	states := chemtest.DenseStates(len(s.mechanism.Species))
	onEachDevice(t, func(t *testing.T, open opener) {
		device := &spy{Device: open(t), onLoad: withProbe}
		b := s.on(device)
		for i := range states.Len() {
			p := prober{t, device, b, states.Slice(i, i+1)}
			y, _ := chemtest.State(kinetics.New(s.mechanism), p.system, s.settings.Driven)
			chemtest.CheckJacobian(t, p.jacobian(y), p.f, y, 1e-8)
		}
	})
}

func TestKernelJacobianOfEveryForm(t *testing.T) {
	for _, reactor := range chemtest.Reactors() {
		t.Run("dense/"+reactor.Name, func(t *testing.T) { checkJacobian(t, setup{chemtest.AllForms(), reactor.Settings, 32}) })
		if reactor.Name == "pressure" || reactor.Name == "driven" {
			t.Run("unrolled/"+reactor.Name, func(t *testing.T) { checkJacobian(t, setup{chemtest.AllForms(), reactor.Settings, 1}) })
		}
		if reactor.Name == "driven" {
			t.Run("sparse/"+reactor.Name, func(t *testing.T) { checkJacobian(t, setup{chemtest.Web(50), reactor.Settings, 32}) })
		}
	}
}

// awkwardStates have absent and negative species too, where the rate laws have special cases.
func awkwardStates(species int) job.States {
	states := chemtest.Pick(chemtest.DenseStates(species), chemtest.Cycle(3+3*species, 3)...)
	for k := range species {
		row := func(i int) []float64 { return states.Slice(3+3*k+i, 4+3*k+i).Y }
		row(0)[k], row(1)[k], row(2)[k], row(2)[(k+1)%species] = 0, -1e-3, -1e-3, -2e-3
	}
	return states
}

func TestKernelRatesAreGos(t *testing.T) {
	states := awkwardStates(len(chemtest.AllForms().Species))
	driven := setup{chemtest.AllForms(), chemtest.Reactors()[2].Settings, 32}
	for _, s := range []setup{common(chemtest.AllForms(), 1), driven} {
		t.Run(s.layoutKind(), func(t *testing.T) {
			onEachDevice(t, func(t *testing.T, open opener) {
				b := s.on(open(t))
				squeeze{chunkBytes: 1000}.apply(b)
				got, want, n := make([]float64, len(states.Y)), make([]float64, len(states.Y)), len(s.mechanism.Species)
				chemtest.Must(t, b.ProductionRates(t.Context(), states, got))
				chemtest.Must(t, s.onCPU().ProductionRates(t.Context(), states, want))
				for i := range want {
					if scale := floats.Norm(want[i-i%n:][:n], 1); !(math.Abs(got[i]-want[i]) <= 1e-12*scale) {
						t.Errorf("state %d, species %d: %v in the kernel and %v in Go", i/n, i%n, got[i], want[i])
					}
				}
			})
		})
	}
}
