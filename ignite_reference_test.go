package exp4

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gocarina/gocsv"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/mixture"
	"github.com/exp4/exp4/mechanism"
)

const (
	hydrogenFile = "h2o2.yaml"
	dodecaneFile = "ndodecane-reitz.yaml"
	// shockTubeRise is the pressure rise of the references, per second.
	shockTubeRise = 20
)

// reference is a row of any table in testdata/ignition/.
type reference struct {
	Case      string  `csv:"case"`
	Mechanism string  `csv:"mechanism"`
	Reactor   string  `csv:"reactor"`
	T0        float64 `csv:"T0"`
	P0        float64 `csv:"P0"`
	X         string  `csv:"X"`

	Until      float64 `csv:"until"`
	Definition string  `csv:"definition"`
	Delay      float64 `csv:"delay"` // 0 for none
	FirstStage float64 `csv:"first_stage"`
	Status     string  `csv:"status"`

	Time float64 `csv:"t"`
	T    float64 `csv:"T"`
	P    float64 `csv:"P"`
	V    float64 `csv:"V"`
}

func readIgnitionTable(t testing.TB, name string) (rows []reference) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "ignition", name))
	chemtest.Must(t, err)
	chemtest.Must(t, gocsv.UnmarshalBytes(text, &rows))
	return rows
}

// references selects the rows of one mechanism and reactor.
func references(t testing.TB, table, file, reactor string) (rows []reference) {
	t.Helper()
	for _, row := range readIgnitionTable(t, table) {
		if row.Mechanism == file && row.Reactor == reactor {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows for %s in the reactor %q", table, file, reactor)
	}
	return rows
}

// facility gives the options of a reactor as the references name it.
func facility(t testing.TB, reactor string) (o Options) {
	switch reactor {
	case "volume":
		o.Reactor = ConstantVolume
	case "isothermal":
		o.Isothermal = true
	case "pressure-rise":
		o.PressureRise = shockTubeRise
	case "machine":
		for _, row := range readIgnitionTable(t, "machine.csv") {
			o.VolumeHistory = append(o.VolumeHistory, VolumePoint{row.Time, row.V})
		}
	}
	return o
}

// charge is a batch of one system, with mole fractions as in H2:2,O2:1.
func charge(t testing.TB, m *mechanism.Mechanism, temperature, pressure float64, moles string) Batch {
	t.Helper()
	y, err := mixture.Parse(m, moles)
	chemtest.Must(t, err)
	mixture.MolesToMass(m, y)
	return Batch{T: []float64{temperature}, P: []float64{pressure}, Y: y}
}

func (r rig) ignite(m *mechanism.Mechanism, s *Solver, b Batch, definition string, until float64) Results {
	r.Helper()
	parsed, err := ParseIgnition(m, definition)
	r.must(err)
	results, err := s.Ignite(r.Context(), b, parsed, until)
	r.must(err)
	return results
}

// expectNear holds a value to a relative error. A want of 0 stands for NaN.
func (r rig) expectNear(what string, got, want, most float64) {
	r.Helper()
	if !(want == 0 && math.IsNaN(got) || math.Abs(got/want-1) <= most) {
		r.Errorf("%s is %.7g, want %.7g within %g", what, got, want, most)
	}
}
