package exp4

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gocarina/gocsv"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mixture"
)

const (
	hydrogenFile = "h2o2.yaml"
	hydrogenAir  = "H2:2,O2:1,N2:3.76"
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
	text, err := os.ReadFile("testdata/ignition/" + name)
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

// namedReactor gives the options of a reactor as the references in testdata/ name it.
func namedReactor(t testing.TB, name string) (o Options) {
	o.Isothermal = strings.HasPrefix(name, "isothermal")
	switch name {
	case "volume", "isothermal-volume":
		o.Reactor = ConstantVolume
	case "pressure-rise":
		o.PressureRise = shockTubeRise
	case "machine":
		for _, row := range readIgnitionTable(t, "machine.csv") {
			o.VolumeHistory = append(o.VolumeHistory, VolumePoint{Time: row.Time, V: row.V})
		}
	}
	return o
}

// state is a batch of one system, with mole fractions as in H2:2,O2:1.
func (r testRun) state(temperature, pressure float64, moles string) Batch {
	r.Helper()
	y, err := mixture.Parse(r.m, moles)
	r.must(err)
	mixture.MolesToMass(r.m, y)
	return Batch{T: []float64{temperature}, P: []float64{pressure}, Y: y}
}

func (r testRun) ignite(s *Solver, b Batch, definition string, until float64) Results {
	r.Helper()
	parsed, err := ParseIgnition(r.m, definition)
	r.must(err)
	results, err := s.Ignite(r.Context(), b, parsed, until)
	r.must(err)
	return results
}

func (r testRun) delay(s *Solver, b Batch, definition string, until float64) float64 {
	return r.ignite(s, b, definition, until).Delays[0].Main
}

// expectSameAlone holds system i of a batch's results to what it gives by itself.
func (r testRun) expectSameAlone(all Results, i int, alone Results) {
	r.Helper()
	if got, want := fmt.Sprint(all.Outcomes[i], all.Delays[i]), fmt.Sprint(alone.Outcomes[0], alone.Delays[0]); got != want {
		r.Errorf("system %d gives %s in a batch and %s alone", i+1, got, want)
	}
}

// expectNear holds a value to a relative error. A want of 0 stands for NaN.
func (r testRun) expectNear(what string, got, want, most float64) {
	r.Helper()
	if !(want == 0 && math.IsNaN(got) || math.Abs(got/want-1) <= most) {
		r.Errorf("%s is %.7g, want %.7g within %g", what, got, want, most)
	}
}
