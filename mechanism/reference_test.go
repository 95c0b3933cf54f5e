package mechanism_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
	"github.com/exp4/exp4/mixture"
)

// readRows gives each row of a table by the names of its columns.
func readRows(t *testing.T, path string) (rows []map[string]float64) {
	t.Helper()
	file, err := os.Open(path)
	chemtest.Must(t, err)
	defer func() { _ = file.Close() }()
	records, err := csv.NewReader(file).ReadAll()
	chemtest.Must(t, err)
	for _, record := range records[1:] {
		row := map[string]float64{}
		for i, name := range records[0] {
			row[name], err = strconv.ParseFloat(record[i], 64)
			chemtest.Must(t, err)
		}
		rows = append(rows, row)
	}
	return rows
}

func batchOf(m *mechanism.Mechanism, states []map[string]float64) (b exp4.Batch) {
	for _, state := range states {
		b.T, b.P = append(b.T, state["T"]), append(b.P, state["P"])
		for _, s := range m.Species {
			b.Y = append(b.Y, state["Y_"+s.Name]+state["X_"+s.Name]*s.Weight) // a table has either
		}
		mixture.Normalize(b.Y[len(b.Y)-len(m.Species):])
	}
	return b
}

func ratesAt(t *testing.T, m *mechanism.Mechanism, states []map[string]float64) []float64 {
	t.Helper()
	solver, err := exp4.NewSolver(m, exp4.Options{Device: "cpu"})
	chemtest.Must(t, err)
	defer func() { _ = solver.Close() }()
	rates, err := solver.ProductionRates(t.Context(), batchOf(m, states))
	chemtest.Must(t, err)
	return rates
}

func TestSmallMechanismsGiveTheirReferenceRates(t *testing.T) {
	tables, err := filepath.Glob("../testdata/*/*/turnover.csv")
	if err != nil || len(tables) == 0 {
		t.Fatal("no references", err)
	}
	for _, table := range tables {
		folder := filepath.Dir(table)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			paths, err := filepath.Glob(filepath.Join(folder, "mech.*"))
			chemtest.Must(t, err)
			m, err := mechanism.Load(paths[0], mechanism.Options{})
			chemtest.Must(t, err)
			got := ratesAt(t, m, readRows(t, filepath.Join(folder, "states.csv")))
			gross := readRows(t, table)
			for i, want := range readRows(t, filepath.Join(folder, "rates.csv")) {
				for k, s := range m.Species {
					column, rate := "wdot_"+s.Name, got[i*len(m.Species)+k]
					if !(math.Abs(rate-want[column]) <= 1e-8*gross[i][column]) {
						t.Errorf("row %d, %s: got %.10g, want %.10g", i+1, column, rate, want[column])
					}
				}
			}
		})
	}
}

func TestDictionariesGiveTheRatesOfOpenFOAM(t *testing.T) {
	const tolerance = 3e-6 // OpenFOAM's gas constant is 9e-7 larger, and a rate is of up to third order
	for name, thermo := range map[string]string{"forms": "../testdata/openfoam/constant/thermo", "dimer": "testdata/openfoam/dimer.thermo"} {
		m, err := mechanism.Load("testdata/openfoam/"+name, mechanism.Options{Thermo: thermo})
		chemtest.Must(t, err)
		rows := readRows(t, "testdata/openfoam/"+name+".csv")
		for i, rate := range ratesAt(t, m, rows) {
			row, species := rows[i/len(m.Species)], m.Species[i%len(m.Species)].Name
			if want := row["wdot_"+species]; !(math.Abs(rate-want) <= tolerance*row["gross_"+species]) {
				t.Errorf("%s at %g K, %s: got %.10g, want %.10g", name, row["T"], species, rate, want)
			}
		}
	}
}
