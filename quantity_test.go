package exp4

import (
	"errors"
	"strings"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
)

func oddlyNamed() *mechanism.Mechanism {
	toy := chemtest.NewToy("H OH OH* CH2(S) C4H6-1 C4H6-1,3 CO Co")
	toy.Add("OH* => OH", mechanism.Arrhenius{A: 1})
	toy.Add("CO => Co", mechanism.Arrhenius{A: 1})
	return toy.Mechanism
}

func TestQuantitiesAreFoundByName(t *testing.T) {
	for list, want := range map[string]string{
		"T,h, Cp ,HEAT_RELEASE,":               "T h cp heat_release",
		"X_OH*,x_oh,Y_ch2(s),C_Co":             "X_OH* X_OH Y_CH2(S) C_Co",
		"X_c4h6-1,3 ,X_C4H6-1,T,wdot_C4H6-1,3": "X_C4H6-1,3 X_C4H6-1 T wdot_C4H6-1,3",
		"rop_2,rop_*":                          "rop_2 rop_1 rop_2",
		"X_*":                                  "X_H X_OH X_OH* X_CH2(S) X_C4H6-1 X_C4H6-1,3 X_CO X_Co",
	} {
		quantities, err := ParseQuantities(oddlyNamed(), list)
		var names []string
		for _, q := range quantities {
			names = append(names, q.Name)
		}
		if got := strings.Join(names, " "); err != nil || got != want {
			t.Errorf("%s gives %s and %v, want %s", list, got, err, want)
		}
	}
}

func TestUnknownQuantitiesAreRefusedWithTheNearest(t *testing.T) {
	for name, want := range map[string]string{
		"X_OHH": "nearest: X_OH, X_OH*", "OH": "nearest: Y_OH, X_OH, C_OH", "H": "nearest: h, Y_H, X_H", "rho": "nearest: D",
		"heatrelease": "nearest: heat_release", "wdot": "nearest: wdot_", "X_": "nearest: X_", "X_co": "CO or Co", "X_C*": "nearest: X_",
		"rop_0": "rop_1 to rop_2", "rop_3": "rop_1 to rop_2", "rop_OH": "rop_1 to rop_2", " , ": "no quantity",
	} {
		if _, err := ParseQuantities(oddlyNamed(), name); !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q in it", name, err, want)
		}
	}
}
