package parse

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/units"
)

func TestGrid(t *testing.T) {
	for _, c := range []struct {
		kind units.Kind
		text string
		want []float64
	}{
		{units.Pressure, "1atm,10 ATM, 101325Pa", []float64{101325, 1013250, 101325}},
		{units.Pressure, "1.1bar,760torr,2.5MPa,3kPa", []float64{110000, 101325, 2.5e6, 3000}},
		{units.Pressure, "1bar:3bar:1bar", []float64{1e5, 2e5, 3e5}},
		{units.Time, "5us,5µs,1e-3ms,7ns,2s", []float64{5e-6, 5e-6, 1e-6, 7e-9, 2}},
		{units.Time, "0:2ms:1ms", []float64{0, 1e-3, 2e-3}},
		{units.Time, "0.12345678901234566", []float64{0.12345678901234566}},
		{units.Rate, "2%/ms,20/s", []float64{20, 20}},
		{units.Temperature, "1000:1100:50", []float64{1000, 1050, 1100}},
		{units.Temperature, "1000:1090:50K,700", []float64{1000, 1050, 700}},
		{units.Temperature, "0C:20C:10C", []float64{273.15, 283.15, 293.15}},
		{units.Temperature, "900:900:1", []float64{900}},
		{units.Plain, "0.1:0.7:0.2", []float64{0.1, 0.3, 0.5, 0.7}},
	} {
		if got, err := Grid(c.kind, c.text); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q gives %v, %v; want %v", c.text, got, err, c.want)
		}
	}
}

func TestGridRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		"":                  "missing",
		"1,,2":              "missing",
		"1:2":               "start:stop:step",
		"2:1:1":             "reversed",
		"2:1:-1":            "reversed",
		"100:500:100kPa":    "after each number",
		"1,10atm":           `"1" is ambiguous beside "10atm"`,
		"500kPa,1000":       "ambiguous",
		"1:10atm:1atm":      "ambiguous",
		"1atm:2atm:0.5":     "ambiguous",
		"1:3:1,5Pa,10bar":   "ambiguous",
		"1:2:0":             "must be positive",
		"1:1e300:1e-300":    "limit",
		"1:6e5:1,1:6e5:1":   "limit",
		"NaN":               "not a number",
		"1e999":             "too large",
		"1e308MPa":          "too large",
		"3psi":              `unknown unit "psi"`,
		"1ms":               `unknown unit "ms"`,
		"1atm:10atm:oneatm": "not a number",
	} {
		if _, err := Grid(units.Pressure, text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want %q", text, err, cause)
		}
	}
}

func TestCount(t *testing.T) {
	for text, want := range map[string]int{"1": 1, "1e6": 1000000, "0": 0, "-3": 0, "2.5": 0, "1e30": 0, "1,000": 0} {
		if got, err := Count(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q gives %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestRows(t *testing.T) {
	rows, err := Rows("2, 4-6,9:10")
	if err != nil {
		t.Fatal(err)
	}
	for row := range 12 {
		if want := slices.Contains([]int{2, 4, 5, 6, 9, 10}, row); rows.Contains(row) != want {
			t.Errorf("Contains(%d) is not %v", row, want)
		}
	}
	for _, text := range []string{"", "0", "5-3", "1-", "a", "1.5"} {
		if _, err := Rows(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzGrid(f *testing.F) {
	for _, seed := range []string{"1atm,2bar", "1:2:0.1", "1e308:1.7e308:1e307", "-1e308:1e308:1e308"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		grid, err := Grid(units.Pressure, text)
		notFinite := func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
		if err == nil && (len(grid) == 0 || len(grid) > MaxGridValues || slices.ContainsFunc(grid, notFinite)) {
			t.Errorf("%q gives %d values, or one that is not finite", text, len(grid))
		}
	})
}

func FuzzRows(f *testing.F) {
	f.Add("1,5-8,1e3:2e3")
	f.Fuzz(func(t *testing.T, text string) {
		if rows, err := Rows(text); err == nil && (rows.Contains(0) || !rows.Contains(rows[0].first)) {
			t.Errorf("%q gives %v", text, rows)
		}
	})
}
