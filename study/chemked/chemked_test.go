package chemked

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
)

const (
	machine = `apparatus: {kind: rapid compression machine}
common-properties:
  composition: {kind: mole percent, species: [{species-name: NO, amount: [40]}, {species-name: Ar, amount: [60.0]}]}
datapoints:
- temperature: [300 kelvin]
  pressure: [1.5 bar]
  ignition-delay: [2. ms]
  ignition-type: {target: p;, type: d/dt max}
`
	oldHistory = `  compression-time: [3 ms]
  compressed_temperature: [700 K]
  compressed_pressure: [20 bar]
  volume-history:
    time: {units: s, column: 0}
    volume: {units: cm3, column: 1}
    values: [[0.0E+000, 8], [3.0e-3, 1], [3.0e-3, 1], [0.01, 2]]
`
	newHistory = `  rcm-data: {compression-time: [3 ms], compressed-temperature: [700 K], compressed-pressure: [2 MPa], stroke: [10 inch]}
  time-histories:
  - {type: pressure, time: {units: s, column: 0}, quantity: {units: bar, column: 1}, values: [[0, 1]]}
  - type: volume
    time: {units: ms, column: 2}
    quantity: {units: cm**3, column: 0}
    uncertainty: {type: relative, column: 1, units: dimensionless}
    values: [[8, 0.1, -3], [1, 0.1, 0], [2, 0.1, 7]]
`
)

func parse(t *testing.T, text string) *File {
	t.Helper()
	file, err := Read(strings.NewReader(text), "x.yaml")
	chemtest.Must(t, err)
	return file
}

func published(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "testdata", "chemked", name))
	chemtest.Must(t, err)
	return string(text)
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestPublishedFiles(t *testing.T) {
	shen := parse(t, published(t, "st_shen_2009-5.yaml"))
	expect(t, "Shen's first point", shen.Points[0], Point{
		Line: 45, T: Measure{809, 12.135, 12.135}, P: Measure{1094310, 21886.2, 21886.2}, Delay: Measure{2672e-6, 534.4e-6, 534.4e-6},
		Composition:  Composition{Species: []Amount{{32, "nC7H16", 0.01874}, {36, "O2", 0.2062}, {40, "N2", 0.77506}}},
		Criterion:    Criterion{41, "max", "OH*", 0},
		PressureRise: 20,
	})
	chaumeix := parse(t, published(t, "Chaumeix_2007_st_p221kPa.yaml"))
	last := chaumeix.Points[4]
	expect(t, "the pressure", last.P, Measure{221e3, 12e3, 12e3})
	expect(t, "a standard deviation", last.Delay, Measure{88.11e-6, 8.811e-6, 8.811e-6})
	expect(t, "the criterion", last.Criterion, Criterion{46, "relative concentration", "OHEX", 0.5})
	expect(t, "warnings", append(shen.Warnings, chaumeix.Warnings...), nil)
}

func TestEveryFormOfAHistoryIsTheSame(t *testing.T) {
	folder := t.TempDir()
	rows := "\ufeffV,dV,t\r\n# the stroke\r\n8, 0.1, -3\r\n1,0.1,0\r\n\r\n2,0.1,7\r\n,,\r\n"
	chemtest.Must(t, os.WriteFile(filepath.Join(folder, "v.csv"), []byte(rows), 0o600))
	apart := strings.Replace(newHistory, "[[8, 0.1, -3], [1, 0.1, 0], [2, 0.1, 7]]", "{filename: v.csv}", 1)
	for _, form := range []string{
		oldHistory, newHistory, apart,
		strings.Replace(oldHistory, "volume-history", "time-history", 1), strings.Replace(newHistory, "time-histories", "time_history", 1),
	} {
		file, err := Read(strings.NewReader(machine+form), filepath.Join(folder, "x.yaml"))
		chemtest.Must(t, err)
		p := file.Points[0]
		expect(t, "the history", p.History, []exp4.VolumePoint{{Time: 0, V: 8}, {Time: 0.003, V: 1}, {Time: 0.01, V: 2}})
		expect(t, "the compression", []float64{p.CompressionTime, p.CompressedT.Value, p.CompressedP.Value}, []float64{0.003, 700, 2e6})
		expect(t, "warnings", file.Warnings, nil)
		expect(t, "the refusal", p.Refusal, "")
		expect(t, "whether a file is included", len(file.Included) == 1, form == apart)
	}
}

func TestSharedProperties(t *testing.T) {
	const head = `apparatus: {kind: Shock  Tube}
common-properties:
  pressure: [2 atm, {uncertainty-type: absolute, uncertainty: 5 kPa}]
  ignition-delay: [{uncertainty-type: relative, lower-uncertainty: 0.1, upper-uncertainty: 20%}]
  pressure-rise: &rise [0.03 1/ms]
  composition: {kind: mass fraction, species: [{species-name: H2, amount: [1.0]}]}
datapoints:
- &first {temperature: [1000 K], ignition-delay: [10 us], first-stage-ignition-delay: [4 us]}
`
	points := parse(t, head+"- {temperature: 1100 K, <<: [*first], pressure: [1 bar]}").Points
	expect(t, "a common pressure", points[0].P, Measure{202650, 5e3, 5e3})
	expect(t, "a point's own", points[1].P, Measure{Value: 1e5})
	expect(t, "a key beside a merge", points[1].T.Value, 1100)
	expect(t, "a merged delay with a common uncertainty", points[1].Delay, Measure{1e-5, 1e-6, 2e-6})
	expect(t, "the first stage", points[1].FirstStage.Value, 4e-6)
	expect(t, "by mass", points[1].Composition.ByMass, true)
	expect(t, "a common rise", points[0].PressureRise, 30)

	points = parse(t, head+"- {<<: *first, pressure-rise: *rise}").Points
	expect(t, "a rise that only one point refers to", []float64{points[0].PressureRise, points[1].PressureRise}, []float64{0, 30})
}

func TestAnUncertaintyIsADifference(t *testing.T) {
	warm := parse(t, strings.Replace(machine, "300 kelvin", "100 degC, {uncertainty-type: absolute, uncertainty: 2 degC}", 1))
	expect(t, "a difference in °C", warm.Points[0].T, Measure{373.15, 2, 2})
}

func TestSavedFormsReadAlike(t *testing.T) {
	text := machine + newHistory
	want := parse(t, text)
	for _, form := range []string{
		"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), text + "...\n---\n", text + "# Sin\xe9ad\n",
		strings.NewReplacer(" bar", "\u00a0bar", "-3]", "\u22123]").Replace(text),
	} {
		expect(t, fmt.Sprintf("%q", form), parse(t, form), want)
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(machine, "60.0", "50", 1):         "x.yaml:3: the amounts add up to 90, not 100, and are divided by their sum",
		machine + oldHistory + "  pressure-rise: [1 1/s]": "x.yaml:13: the volume history is used, and the pressure-rise ignored",
	} {
		expect(t, "warnings", parse(t, text).Warnings, []string{want})
	}
}

func TestNoKeyIsDroppedUnnoticed(t *testing.T) {
	for _, c := range [][3]string{
		{"datapoints:", "pressure-rise: [1 1/s]\ndatapoints:", `line 4: the key "pressure-rise" is unknown in the file`},
		{"datapoints:", "common: {pressure-rise: &unused 1 1/s}\ndatapoints:", `"common" is unknown`},
		{"machine}", "machine, heat-loss: 1}", `"heat-loss" is unknown in apparatus`},
		{"machine}", "machine, mode: incident shock}", `the mode "incident shock"`},
		{"  composition:", "  global-heat-exchange-coefficient: [5]\n  composition:", `"global-heat-exchange-coefficient" is unknown in common-properties`},
		{"  pressure:", "  presure-rise: [1 1/s]\n  pressure:", `line 6: the key "presure-rise" is unknown in the datapoint`},
		{"  pressure:", "  pressure-rise: {value: 1 1/s}\n  pressure:", `"value" is unknown in pressure-rise`},
		{"  pressure:", "  rcm-data: {crevice-volume: 1}\n  pressure:", `"crevice-volume" is unknown`},
		{"  pressure:", "  rcm-data: {compression-ratio: [12]}\n  pressure:", "compression-ratio does not give the compressed state"},
		{"  pressure:", "  time-histories: [{type: pressure}]\n  pressure:", "a history of type pressure cannot drive"},
		{"d/dt max", "d/dt max, threshold: 2", `"threshold" is unknown in ignition-type`},
		{"kind: mole", "balance: N2, kind: mole", `"balance" is unknown in composition`},
		{"[40]", "[40], units: ppm", `"units" is unknown in species`},
		{"[40]", "[40, {units: ppm}]", `"units" is unknown in amount`},
		{"max}\n", "max}\n" + oldHistory + "    offset: 1 ms\n", `"offset" is unknown in volume-history`},
		{"max}\n", "max}\n" + strings.Replace(oldHistory, "column: 0", "column: 0, scale: 2", 1), `"scale" is unknown in time`},
	} {
		if got := parse(t, strings.Replace(machine, c[0], c[1], 1)).Points[0].Refusal; !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %q, want %s", c[1], got, c[2])
		}
	}
}

func TestKeysThatOnlyDescribeAreNoRefusal(t *testing.T) {
	text := strings.NewReplacer(
		"datapoints:", "keywords: [rcm]\nurl: none\ndatapoints:", "machine}", "machine, name: A, inner-diameter: 5 cm, mode: Reflected}",
		"  pressure:", "  shot: 12\n  pressure:", "[40]", "[40], InChIKey: X",
	).Replace(machine)
	expect(t, "the refusal", parse(t, text).Points[0].Refusal, "")
}

func TestARefusalHoldsForItsOwnPoint(t *testing.T) {
	text := "file-type: experiment\nshared: {delay: &delay 1 ms}\n" + strings.Replace(machine, "- temperature", "- &first\n  temperature", 1) +
		"- {<<: *first, time-trace: 1}\n- {<<: *first, ignition-delay: *delay, comments: [late]}\n"
	var refused []bool
	for _, p := range parse(t, text).Points {
		refused = append(refused, p.Refusal != "")
	}
	expect(t, "the refused points", refused, []bool{false, true, false})
}

func TestAPointsOwnKeyGoesBeforeCommonMachineData(t *testing.T) {
	text := strings.Replace(machine, "  composition:", "  rcm-data: {compressed-pressure: 9 bar, compressed-temperature: 800 K}\n  composition:", 1)
	for _, own := range []string{"  compressed-pressure: 20 bar", "  rcm-data: {compressed-pressure: 20 bar}"} {
		p := parse(t, text+own).Points[0]
		expect(t, own, []float64{p.CompressedT.Value, p.CompressedP.Value}, []float64{800, 2e6})
	}
}

func expectRefusal(t *testing.T, text, want string) {
	t.Helper()
	if _, err := Read(strings.NewReader(text), "x.yaml"); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	for _, c := range [][3]string{
		{"300 kelvin", "300", ":5: temperature: the unit is missing"},
		{"300 kelvin", "-300 degC", ":5: temperature must be above zero"},
		{"1.5 bar", "1.5 ms", `:6: pressure: unknown unit "ms"`},
		{"1.5 bar", "'1,5 bar'", `:6: pressure: "1,5 bar" is not one number`},
		{"1.5 bar", "1,5 bar", ":6: pressure has more than one value"},
		{"1.5 bar", "1e308 GPa", "too large"},
		{"1.5 bar", ".nan", ":6: pressure:"},
		{"2. ms", "2 ms, {uncertainty: 0.1}", ":7: ignition-delay lacks uncertainty-type"},
		{"  pressure: [1.5 bar]\n", "", ":5: the datapoint lacks pressure"},
		{"  pressure:", "  Temperature:", `:6: the key "temperature" is given twice`},
		{"  pressure:", "\tpressure:", "not tabs"},
		{"apparatus:", "```yaml\napparatus:", "remove the lines of ```"},
		{"mole percent", "ppm", `:3: kind is "ppm", which is none of`},
		{"[40]", "[-40]", ":3: amount is negative"},
		{"name: Ar", "name: NO", `:3: the species "NO" is given twice`},
		{"rapid compression machine", "flame", `:1: kind is "flame"`},
		{"datapoints:", "points:", ":1: the file lacks datapoints"},
		{"datapoints:", "---\ndatapoints:", ":4: a second YAML document"},
		{"[0.01, 2]", "[0.002, 2]", ":15: the time does not rise: 0.002 s follows 0.003 s"},
		{"[0.01, 2]", "[0.01, 0]", ":15: the volume must be above zero"},
		{"[0.01, 2]", "[1e300, 2]", ":15: the time is beyond the limit"},
		{"[0.01, 2]", "[0.01]", ":15: the row has no column 1"},
		{"column: 1", "column: 0", ":13: the time and the volume are both in column 0"},
		{"values: ", "values: {filename: nowhere.csv} #", `:15: no file "nowhere.csv"`},
		{"  volume-history:", "  time-histories: [{type: volume}]\n  volume-history:", ":12: the datapoint has two volume histories"},
		{"  volume-history:", "  rcm-data: {compression-time: 1 ms}\n  volume-history:", `:9: the key "compression-time" is given here and in rcm-data`},
	} {
		expectRefusal(t, strings.Replace(machine+oldHistory, c[0], c[1], 1), c[2])
	}
	expectRefusal(t, "", "x.yaml: not a ChemKED file")
}

func TestLimits(t *testing.T) {
	expectRefusal(t, strings.Repeat(" ", maxBytes+1), "limit of 32 MiB")
	expectRefusal(t, "a: ["+strings.Repeat("1,", maxValues), "more YAML values")
	expectRefusal(t, strings.Repeat("[", 1000), "nesting is deeper")
	expectRefusal(t, "&top {<<: *top}", "nesting is deeper")
	expectRefusal(t, "a: &a 1\ndatapoints: ["+strings.Repeat("*a,", maxPoints+1)+"]", "more datapoints")
	merges := "m0: &m0 {" + strings.Repeat("k", 1000) + ": 1}\n"
	for i := range 20 {
		merges += fmt.Sprintf("m%d: &m%[1]d {<<: [%s]}\n", i+1, strings.Repeat(fmt.Sprintf("*m%d,", i), 9))
	}
	expectRefusal(t, merges+"<<: *m20", "aliases expand")
}

func FuzzRead(f *testing.F) {
	f.Add(machine + oldHistory)
	f.Add(machine + newHistory)
	f.Add(published(f, "Chaumeix_2007_st_p221kPa.yaml"))
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(strings.NewReader(text), "x.yaml", func(string, string) string { return "" })
		if err != nil {
			if !strings.HasPrefix(err.Error(), "x.yaml:") {
				t.Fatalf("%q names no file", err)
			}
			return
		}
		if len(file.Points) == 0 {
			t.Fatal("accepted without points")
		}
		for _, p := range file.Points {
			sound := p.T.Value > 0 && p.P.Value > 0 && p.Delay.Value > 0 && len(p.Composition.Species) > 0
			for i, s := range p.History {
				sound = sound && s.V > 0 && s.Time >= 0 && (i == 0 || s.Time > p.History[i-1].Time)
			}
			if !sound {
				t.Fatalf("accepted %+v", p)
			}
		}
	})
}
