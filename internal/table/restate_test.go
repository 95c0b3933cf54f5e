package table

import (
	"bytes"
	"math"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/internal/npy"
)

func TestARestatedColumnKeepsItsFloatingPointType(t *testing.T) {
	for _, stored := range []npy.Type{npy.Float64, {Kind: npy.Float, Size: 4}, {Kind: npy.Float, Size: 4, BigEndian: true}} {
		header := npy.Header{Rows: 1}
		var row []byte
		for _, name := range []string{"T", "P", "Y_O2", "density"} {
			header.Add(name, stored)
			row = stored.AppendFloat(row, 1)
		}
		s, r, err := readAll(bytes.NewReader(append(header.Encode(), row...)), 1, Options{})
		chemtest.Must(t, err)
		chemtest.Must(t, r.PrepareToRestate(nil))
		s.T[0], s.P[0] = 300, 101325
		r.Restate(s, 0, true)
		const oxygen = 1.2999 // kg/m³
		if got := stored.Number([]byte(s.Extras[0])); r.ExtraColumns()[0].arrayType() != stored || math.Abs(got-oxygen) > 1e-3 {
			t.Errorf("%s: the density is %g, as %s", stored, got, r.ExtraColumns()[0].arrayType())
		}
	}
}
