package units

import (
	"math"
	"testing"
)

func TestCanteraFactor(t *testing.T) {
	for _, c := range []struct {
		text string
		kind Kind
		want float64
	}{
		{"cm^3/mol/s", RateCoefficient(2), 1e-3},
		{"cm^6 * molec^-2 / ms", RateCoefficient(3), 1e-9 * avogadro * avogadro},
		{"cm^1.5/mol^0.5/s", RateCoefficient(1.5), math.Sqrt(1e-3)},
		{"cm³/mol/s", RateCoefficient(2), 1e-3},
		{"m⁶·kmol⁻²·s⁻¹", RateCoefficient(3), 1},
		{"cm3 mol-1 s-1", RateCoefficient(2), 1e-3},
		{"cm**6/(mol² µs)", RateCoefficient(3), 1},
		{"cm³/mol·s", RateCoefficient(2), 1e-3},
		{"cal/mol K", MolarEntropy, 4184},
		{"1/min", RateCoefficient(1), 1.0 / 60},
		{"dyn/cm^2", Pressure, 0.1},
		{"kg/m/s^2", Pressure, 1},
		{"kcal/kgmol/K", MolarEntropy, 4184},
	} {
		if got, err := c.kind.CanteraFactor(c.text); err != nil || math.Abs(got/c.want-1) > 1e-14 {
			t.Errorf("%s: got %v, %v; want %v", c.text, got, err, c.want)
		}
	}
	for _, text := range []string{"", "K", "xPa", "Pa^", "Pa/", "Pa^NaN", "/Pa", "(Pa", "Pa²", "Pa 10", "kg/m·s", "kg/m·s²/s"} {
		if _, err := Pressure.CanteraFactor(text); err == nil {
			t.Errorf("%q passed for a pressure", text)
		}
	}
}

func TestActivationEnergyFollowsEnergyUnlessSet(t *testing.T) {
	s := SI()
	for _, step := range []struct {
		kind, unit string
		want       float64
	}{
		{"energy", "cal", 4.184 / GasConstant},
		{"quantity", "mol", 4184 / GasConstant},
		{"activation-energy", "K", 1},
		{"energy", "J", 1},
	} {
		if err := s.Set(step.kind, step.unit); err != nil || math.Abs(s.Kelvins()/step.want-1) > 1e-14 {
			t.Errorf("after %v: got %v, %v", step, s.Kelvins(), err)
		}
	}
}
