package units

import (
	"math"
	"strings"
	"testing"
)

func TestPintUnits(t *testing.T) {
	for _, c := range []struct {
		kind  Kind
		want  float64
		texts string
	}{
		{Temperature, 373.15, "373.15 K;373.15kelvin;100 degC;100 °C;212 degF;671.67 degR;3.7315E+002 * kelvin"},
		{Pressure, 101325, "1 atm;1 atmospheres;760 Torr;101.325 kilopascal;0.101325 MPa;1013.25 mbar;1013.25 hPa;101325 N/m**2;14.6959487755 psi;759.9998917 mmHg"},
		{Pressure, 1e-3, "1 mPa"},
		{Time, 0.002, "2. ms;2 msec;2 milliseconds;2000 us;2000 µs;2000 μs;2e3 microsecond;2e6 ns;.002 s;0.002 seconds"},
		{Rate, 20, "0.02 1/ms;0.02 / ms;0.02/ms;0.02 1 / millisecond;0.02 ms**-1;0.02 ms^(-1);0.02 ms-1;2 %/ms;2 percent per ms;20 1/s"},
	} {
		for text := range strings.SplitSeq(c.texts, ";") {
			if x, u, err := Split(text, c.kind.PintUnit); err != nil || math.Abs(u.ToSI(x)/c.want-1) > 1e-9 {
				t.Errorf("%s is %g, want %g: %v", text, u.ToSI(x), c.want, err)
			}
		}
	}
	for _, text := range []string{"1", "1 K", "1 ms", "1 bara", "1 TPa"} {
		if _, _, err := Split(text, Pressure.PintUnit); err == nil {
			t.Errorf("%q passed for a pressure", text)
		}
	}
}
