package main

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gocarina/gocsv"

	"github.com/exp4/exp4/internal/chemtest"
)

// scaleData has a mechanism with a REV, a duplicate, a falloff, a PLOG and a three-body reaction.
const scaleData = "../../testdata/scale/"

func namedRows(t *testing.T, path string) []map[string]string {
	t.Helper()
	text, err := os.ReadFile(path)
	chemtest.Must(t, err)
	rows, err := gocsv.CSVToMaps(strings.NewReader(string(text)))
	chemtest.Must(t, err)
	return rows
}

func runOnScaleData(t *testing.T, command string, flags ...string) []map[string]string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out.csv")
	chemtest.Must(t, runHere(t, append([]string{command, scaleData + "mech.inp", "--device", "cpu", "-o", out}, flags...)...))
	return namedRows(t, out)
}

func cellValue(t *testing.T, cell string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(cell, 64)
	chemtest.Must(t, err)
	return x
}

func TestScaleAgreesWithCantera(t *testing.T) {
	for _, want := range namedRows(t, scaleData+"rates.csv") {
		scale := want["scale"]
		delete(want, "scale")
		got := runOnScaleData(t, "rates", "--states", scaleData+"states.csv", "--scale", scale)[0]
		for column, cell := range want {
			if x := cellValue(t, cell); !(math.Abs(cellValue(t, got[column])-x) <= 1e-10*math.Abs(x)) {
				t.Errorf("--scale %s: %s is %s, want %s", scale, column, got[column], cell)
			}
		}
	}
}

func TestSensitivityAgreesWithCantera(t *testing.T) {
	got := runOnScaleData(t, "sensitivity", strings.Fields("-T 1100 -P 2atm --phi 1 --fuel H2 --ignition rise:400")...)
	for i, want := range namedRows(t, scaleData+"sensitivity.csv") {
		if got[i]["reaction"] != want["reaction"] || !(math.Abs(cellValue(t, got[i]["sensitivity"])-cellValue(t, want["sensitivity"])) < 1e-4) {
			t.Errorf("got %v, want %v", got[i], want)
		}
	}
}
