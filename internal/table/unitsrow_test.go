package table

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestOtherSpellingsOfARowOfUnits(t *testing.T) {
	const header, row = "id,T,P,X_H2,X_O2\n", "\na,800,3.5,40,0.6\n"
	want, _ := mustRead(t, header+",C,bar,%,-"+row, Options{})
	for _, symbols := range []string{
		"Units:,deg. C,bar(a),vol.%,mole fraction",
		"unit,ºC,bar abs,Vol-%,dimensionless",
		",in °C,in bar,in % mol,kmol/kmol",
		"none,{oC},<bara>,[mole percent],(mol mol⁻¹)",
	} {
		got, r := mustRead(t, header+symbols+row, Options{})
		if !reflect.DeepEqual(got.Batch, want.Batch) || !slices.Equal(r.ExtraNames(), []string{"id"}) {
			t.Errorf("%s gives %v and the columns %q", symbols, got.Batch, r.ExtraNames())
		}
	}
}

func TestAUnitThatStartsWithADigitIsNamedAsTheFault(t *testing.T) {
	_, _, err := readAll(strings.NewReader("T,P,X_H2\nK,10^5 Pa,-\n800,1,1\n"), 1, Options{})
	if err == nil || !strings.Contains(err.Error(), `unknown unit "10^5 Pa"`) {
		t.Errorf("got %v", err)
	}
}
