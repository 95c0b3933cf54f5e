package study

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/study/chemked"
)

// The expected delays are Cantera 3.2's, by testdata/ignition/make.py.
const (
	tube, rcm  = "shock tube", "rapid compression machine"
	byP        = "ignition-type: {target: pressure, type: d/dt max}"
	inArgon    = "temperature: 1100 K, pressure: 1 atm, composition: *argon, "
	compressed = "temperature: 370 K, pressure: 0.6 atm, composition: *air, " + byP + ", time-histories: *history"
	mixtures   = `mixtures:
- &argon {kind: mole percent, species: [{species-name: h2, amount: 13.33333333}, {species-name: O2, amount: 6.66666667}, {species-name: Ar, amount: 80}]}
- &dilute {kind: mole fraction, species: [{species-name: H2, amount: 0.04}, {species-name: O2, amount: 0.02}, {species-name: Ar, amount: 0.94}]}
- &air {kind: mass fraction, species: [{species-name: H2, amount: 0.02852239}, {species-name: O2, amount: 0.22635401}, {species-name: N2, amount: 0.74512361}]}
- &history [{type: volume, time: {units: s, column: 0}, quantity: {units: cm3, column: 1}, values: {filename: ../testdata/ignition/machine.csv}}]
- &delay 1 ms
common-properties: {ignition-delay: *delay}
`
)

func read(t *testing.T, text string) *chemked.File {
	t.Helper()
	file, err := chemked.Read(strings.NewReader(text), "x.yaml")
	chemtest.Must(t, err)
	return file
}

func onePoint(t *testing.T, apparatus, point string) *chemked.File {
	return read(t, fmt.Sprintf("%sapparatus: {kind: %s}\ndatapoints: [{%s}]", mixtures, apparatus, point))
}

func simulate(t *testing.T, m *mechanism.Mechanism, files ...*chemked.File) []Series {
	t.Helper()
	v, err := Model{Mechanism: m, Options: exp4.Options{Device: "cpu"}, Until: 1}.Validate(t.Context(), files, ValidationOptions{})
	chemtest.Must(t, err)
	return v.Series
}

func plan(t *testing.T, file *chemked.File) (Validation, error) {
	return Model{Mechanism: chemtest.Load(t, "h2o2.yaml", "")}.Plan([]*chemked.File{file}, ValidationOptions{})
}

func expectNear(t *testing.T, what string, got, want, most float64) {
	t.Helper()
	if !(math.Abs(got/want-1) <= most || want == 0 && math.IsNaN(got)) {
		t.Errorf("%s: got %.7g, want %.7g", what, got, want)
	}
}

func TestEveryKindOfPointInOneBatch(t *testing.T) {
	by := func(target, kind string) string {
		return inArgon + fmt.Sprintf("ignition-type: {target: %q, type: %s}", target, kind)
	}
	inMoles := func(h2, o2, ar string) string {
		return fmt.Sprintf("temperature: 1100 K, pressure: 1 atm, %s, composition: {kind: mol/m3, species: "+
			"[{species-name: H2, amount: %s}, {species-name: O2, amount: %s}, {species-name: AR, amount: %s}]}", byP, h2, o2, ar)
	}
	cases := []struct {
		apparatus, point, status string
		delay                    float64
	}{
		{tube, inArgon + byP, "ok", 1.797833e-4},
		{tube, by("temperature", "d/dt second max"), "ok", 1.798714e-4},
		{tube, by("OH*", "max"), "ok", 2.534925e-4},
		{tube, by("OHEX", "1/2 max"), "ok", 1.827079e-4},
		{tube, by("OH", "d/dt max extrapolated"), "ok", 1.727125e-4},
		{tube, by("pressure", "max"), "ok", 4.38339e-4},
		{tube, by("T;", "1/2 max"), "ok", 1.983387e-4},
		{tube, by("pressure", "d/dt max extrapolated"), "ok", 1.706277e-4},
		{tube, by("H2O", "relative concentration, amount: 0.9"), "ok", 2.70314e-4},
		{tube, by("H2", "relative concentration, amount: 0.5"), "ok", 1.776713e-4},
		{tube, by("pressure", "relative increase, amount: 0.2"), "ok", 1.764223e-4},
		{tube, by("H2", "d/dt min extrapolated"), "ok", 1.703623e-4},
		{tube, by("OH*", "d/dt min extrapolated"), "ok", 1.727125e-4},
		{tube, by("pressure", "d/dt min extrapolated"), "ok", 1.706277e-4},
		{tube, by("OH", "min"), "no-event", 0},
		{tube, by("OH", "concentration, amount: 2.76968e-10"), "ok", 1.399233e-4}, // 25 ppm
		{tube, by("H2", "concentration, amount: 7.38581e-7"), "ok", 1.776713e-4},  // half of it
		{tube, by("OH", "concentration"), StatusUnsupported, 0},
		{tube, inMoles("1.47716", "0.73858", "8.86297"), "ok", 1.797833e-4},
		{tube, inMoles("1.47716", "0.73858", "0"), StatusUnsupported, 0},
		{tube, by("[O]*[CO]", "max"), StatusUnsupported, 0},
		{tube, inArgon, StatusUnsupported, 0},
		{tube, inArgon + byP + ", pressure-rise: -1 %/ms", StatusUnsupported, 0},
		{tube, "temperature: 880 K, pressure: 4 atm, composition: *dilute, pressure-rise: 2 %/ms, " + byP, "ok", 0.02728822},
		{tube, compressed, "ok", 0.03444108},
		{rcm, compressed, "ok", 0.03444108 - 0.03},
		{rcm, compressed + ", rcm-data: {compression-time: 32 ms, compressed-temperature: 1000 K}", "ok", 0.03444108 - 0.032},
		{rcm, strings.Replace(compressed, "histories", "history", 1), "ok", 0.03444108 - 0.03},
		{rcm, strings.Replace(compressed, "histories", "trace", 1), StatusUnsupported, 0},
		{tube, by("OH", "max, amount: 0.5"), StatusUnsupported, 0},
		{rcm, compressed + ", compression-time: 40 ms", StatusInCompression, 0},
		{rcm, strings.Replace(compressed, "d/dt max", "min", 1), "ok", 0.03190054 - 0.03},
		{rcm, "temperature: 300 K, pressure: 1 kPa, composition: *argon, " + byP +
			", compressed-temperature: 1100 K, compressed-pressure: 1 atm, compression-time: 30 ms", "ok", 1.797833e-4},
		{rcm, inArgon + byP + ", compressed-pressure: 0.5 atm", StatusUnsupported, 0},
	}
	// A setting of the model would mend these.
	causes := map[string]error{inArgon: ErrNoDefinition, inArgon + byP + ", pressure-rise: -1 %/ms": ErrPressureRise}
	var files []*chemked.File
	for _, c := range cases {
		files = append(files, onePoint(t, c.apparatus, c.point))
	}
	for i, s := range simulate(t, chemtest.Load(t, "h2o2.yaml", ""), files...) {
		c, got := cases[i], s[0]
		if got.Status() != c.status {
			t.Errorf("%s: the status is %s, want %s", c.point, got.Status(), c.status)
		}
		if want := causes[c.point]; want != nil && !errors.Is(got.Unsupported, want) {
			t.Errorf("%s: got %v, want %v", c.point, got.Unsupported, want)
		}
		expectNear(t, c.point, got.Simulated.Main, c.delay, 5e-3)
	}
}

func TestTheCompressedStateIsIsentropic(t *testing.T) {
	noHistory := strings.TrimSuffix(compressed, "time-histories: *history")
	for _, point := range []string{compressed, noHistory + "compressed-pressure: 2296627.8 Pa", noHistory + "compressed-temperature: 998.38144 K"} {
		v, err := plan(t, onePoint(t, rcm, point))
		chemtest.Must(t, err)
		state := v.Cases()[0].Nominal()
		expectNear(t, "T", state.T, 998.38144, 1e-5)
		expectNear(t, "P", state.P, 2296627.8, 1e-5)
	}
}

func TestOneRunNamesEveryMissingSpecies(t *testing.T) {
	file := onePoint(t, tube, "temperature: 1100 K, pressure: 1 atm, ignition-type: {target: CO, type: max}, composition: "+
		"{kind: mole fraction, species: [{species-name: H2, amount: 0.5}, {species-name: Kr, amount: 0.5}, {species-name: Xe, amount: 0}]}")
	_, err := plan(t, file)
	if lines := regexp.MustCompile(`^.* the alias Kr=NAME\n.* Xe=NAME\n.* CO=NAME$`); !errors.Is(err, exp4.ErrInput) || !lines.MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}

func TestPublishedExperimentsAgreeWithCantera(t *testing.T) {
	published := func(name string) *chemked.File {
		text, err := os.ReadFile("../testdata/chemked/" + name)
		chemtest.Must(t, err)
		return read(t, string(text))
	}
	all := simulate(t, chemtest.Load(t, "gri30.yaml", ""), published("Aul_2013_st_p14.1atm.yaml"), published("Chaumeix_2007_st_p221kPa.yaml"))
	expectNear(t, "methane at 1728 K", all[0][0].Simulated.Main, 3.510116e-5, 1e-3)
	expectNear(t, "methane at 1336 K", all[0][4].Simulated.Main, 1.333737e-3, 1e-3)
	expectNear(t, "hydrogen", all[1][0].Simulated.Main, 8.941228e-4, 1e-3)
	if mixed := slices.Concat(all...); !all[0].IsCurve() || mixed.IsCurve() {
		t.Error("one mixture at one pressure is a curve, and two are not")
	}
}

func TestTheMechanismsOwnExcitedRadicalComesFirst(t *testing.T) {
	m := *chemtest.Load(t, "h2o2.yaml", "")
	oh, err := m.SpeciesIndex("OH")
	chemtest.Must(t, err)
	impostor, excited := m.Species[0], m.Species[oh]
	impostor.Name, excited.Name = "OHEX", "OHV"
	for want, species := range map[string]mechanism.Species{"OH": impostor, "OHV": excited} {
		extended := m
		extended.Species = append(slices.Clone(m.Species), species)
		n, _ := newSpeciesNames(&extended, ValidationOptions{})
		if k, grounded, err := n.target("OH*"); err != nil || extended.Species[k].Name != want || grounded != (want == "OH") {
			t.Errorf("beside %s, OH* is species %d, want %s: %v", species.Name, k, want, err)
		}
	}
}

func TestScore(t *testing.T) {
	var cases Series
	for _, simulated := range []float64{20, 0.02, math.NaN()} {
		cases = append(cases, &Case{Point: &chemked.Point{Delay: chemked.Measure{Value: 2}}, Simulated: exp4.Delay{Main: simulated}})
	}
	const want = "2 of 3 points compared; log10(simulated/measured) has mean -0.500, rms 1.581 (a factor of 38.1), worst -2.000"
	if got := cases.Score().String(); got != want {
		t.Errorf("got %s", got)
	}
}
