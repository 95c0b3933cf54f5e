package study

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// The values are the known answers that come with the authors' Random123.
func TestPhilox(t *testing.T) {
	if got := philox([4]uint32{}, [2]uint32{}); got != [4]uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8} {
		t.Errorf("zeros give %x", got)
	}
	got := philox([4]uint32{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, [2]uint32{0xa4093822, 0x299f31d0})
	if got != [4]uint32{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1} {
		t.Errorf("the digits of π give %x", got)
	}
}

// Users' published results rest on these bits.
func TestDrawsNeverChange(t *testing.T) {
	for _, c := range []struct {
		seed   uint64
		sample int
		want   []float64
	}{
		{1, 0, []float64{0.9326814086651428, 1.1206617944679842, 0.7939370161416389}},
		{1, 99999, []float64{0.7784760145432846, 0.27524383769919597, 0.9511302678076791}},
		{1<<40 + 7, 5, []float64{1.2065214000262687, 0.1753064972208272, 1.0667197757381208}},
	} {
		got := make([]float64, 3)
		if newSampler(c.seed, []float64{2, 10, 1.2}).draw(c.sample, got); !slices.Equal(got, c.want) {
			t.Errorf("seed %d, sample %d: got %#v", c.seed, c.sample, got)
		}
	}
}

func TestADrawIgnoresTheOtherReactions(t *testing.T) {
	few, many := make([]float64, 2), make([]float64, 4)
	newSampler(3, []float64{1, 2}).draw(7, few)
	newSampler(3, []float64{5, 2, 3, 4}).draw(7, many)
	if few[0] != 1 || few[1] != many[1] {
		t.Errorf("drew %v and %v", few, many)
	}
}

func TestDrawsAreLogNormalAndIndependent(t *testing.T) {
	const n = 20000
	uncertainties := []float64{2, 30}
	rates, factors := newSampler(1, uncertainties), make([]float64, 2)
	var normals [2][]float64
	for sample := range n {
		rates.draw(sample, factors)
		for r, factor := range factors {
			normals[r] = append(normals[r], 2*math.Log(factor)/math.Log(uncertainties[r]))
		}
	}
	for _, pair := range [][2][]float64{normals, {normals[0][1:], normals[0][:n-1]}} {
		if r := stat.Correlation(pair[0], pair[1], nil); math.Abs(r) > 4/math.Sqrt(n) {
			t.Errorf("the correlation is %g", r)
		}
	}
	for _, z := range normals {
		for i, x := range slices.Sorted(slices.Values(z)) {
			// Kolmogorov's statistic passes this bound once in a thousand.
			if gap := distuv.UnitNormal.CDF(x) - float64(i)/n; !(math.Abs(gap) < 1.95/math.Sqrt(n)) {
				t.Fatalf("the distribution is off by %g at %g", gap, x)
			}
		}
	}
}

func TestReproducibleFunctions(t *testing.T) {
	for x := -90.0; x < 90; x += 0.0173 {
		y := math.Exp(x)
		if bound := 4e-16 * (1 + math.Abs(x)); !(math.Abs(reproducibleExp(x)/y-1) < bound && math.Abs(reproducibleLog(y)-x) < bound) {
			t.Fatalf("at %g: exp %g, want %g; log %g", x, reproducibleExp(x), y, reproducibleLog(y))
		}
	}
}
