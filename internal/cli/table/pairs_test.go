package table

import (
	"slices"
	"strings"
	"testing"

	"github.com/exp4/exp4"
)

var savedHistories = []string{
	"t,V\n0,10\n0.015,2.5\n",
	"RCM shot 4\r\nVolume (cm3);Time (ms);P\r\n10;0;1\r\n;;\r\n2,5;15;2\r\n",
	"Time,Volume,P\n(ms),(cm3),(bar)\n0,10,1\n15,2.5,2\n",
	"t,V (cm3)\n0 ms,10 cm3\n15 ms,2.5 cm3\n",
	"T\tv\n0\t10\n0.015\t2.5",
}

func TestReadVolumeHistory(t *testing.T) {
	want := []exp4.VolumePoint{{Time: 0, V: 10}, {Time: 0.015, V: 2.5}}
	for _, text := range savedHistories {
		if got, err := ReadVolumeHistory(strings.NewReader(text), "v.csv"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestBadVolumeHistories(t *testing.T) {
	checkErrors(t, func(text string) error {
		_, err := ReadVolumeHistory(strings.NewReader(text), "v.csv")
		return err
	}, map[string]string{
		"0,1\n1,2\n":             "v.csv:1: no header",
		"t,P\n0,1\n":             "v.csv:1: the header has no column V",
		"t [h],V\n0,1\n":         `v.csv:1: column t [h]: unknown unit "h"`,
		"t/s,V\nms,cc\n0,1\n":    `v.csv:2: column t/s, in the row of units: "ms" contradicts`,
		"t,V\n0,1 L\n1,50 cm3\n": `v.csv:2: column V: "1 L" is not a number`,
		"t,V\n0,1\n":             "v.csv:2: a volume history needs at least two rows",
		"t,V\n0,1\n1,1\n1,2\n":   "v.csv:4: the time does not rise",
		"t,V\n-1,1\n0,1\n":       "v.csv:2: the time -1 s is negative",
		"t,V\n0,1\n1,0\n":        "v.csv:3: column V: the value must be positive",
		"t;V\n0;1.200\n0,5;30\n": `v.csv:2: "1.200" is ambiguous`,
	})
}

func FuzzReadVolumeHistory(f *testing.F) {
	for _, text := range savedHistories {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		points, err := ReadVolumeHistory(strings.NewReader(text), "v.csv")
		for i := 1; err == nil && i < len(points); i++ {
			if !positive(points[i].V) || !positive(points[i].Time-points[i-1].Time) {
				t.Errorf("%q gives %v", text, points)
			}
		}
	})
}

func TestReadFactors(t *testing.T) {
	for _, text := range []string{
		"reaction,factor\n3,1.5\n1,10\n",
		"\ufeffFrom the review\r\nFactor;Equation;Reaction\r\n1,5;A <=> B;3\r\n;;\r\n10;C => D;1\r\n",
		"reaction,factor [-]\n-,-\n3,1.5\n1,10\n",
		"reaction\tfactor\n3.0\t1.5\n1\t1e1\n3\t1.5",
	} {
		got := []float64{2, 2, 2}
		if err := ReadFactors(strings.NewReader(text), "f.csv", got, 100); err != nil || !slices.Equal(got, []float64{10, 2, 1.5}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestBadFactors(t *testing.T) {
	read := func(text string) error { return ReadFactors(strings.NewReader(text), "f.csv", make([]float64, 3), 100) }
	checkErrors(t, read, map[string]string{
		"1,2\n":                          "f.csv:1: no header",
		"reaction,f\n1,2\n":              "f.csv:1: the header has no column factor",
		"reaction,factor,factor\n1,2,3":  "f.csv:1: columns 2 (factor) and 3 (factor) both",
		"reaction,factor\n":              "f.csv:1: the table lists no reaction",
		"reaction,factor\n-,%\n1,20\n":   `f.csv:2: column factor, in the row of units: unknown unit "%"`,
		"reaction,factor\n0,2\n":         "f.csv:2: there is no reaction 0",
		"reaction,factor\n4,2\n":         "f.csv:2: there is no reaction 4",
		"reaction,factor\n1.5,2\n":       "f.csv:2: there is no reaction 1.5",
		"reaction,factor\nA => B,2\n":    `f.csv:2: column reaction: "A => B" is not a number`,
		"reaction,factor\n1,0.3\n":       "f.csv:2: the factor 0.3 is not between 1 and 100",
		"reaction,factor\n1,101\n":       "f.csv:2: the factor 101 is not between 1 and 100",
		"reaction,factor\n1,1,5\n":       "f.csv:2: the row has 3 cells",
		"reaction,factor\n1,2\n2,2\n1,3": "f.csv:4: reaction 1 has another factor on line 2",
		"reaction;factor\n1;1.200\n":     `f.csv:2: "1.200" is ambiguous`,
	})
}

func FuzzFactors(f *testing.F) {
	f.Add("reaction,factor\n3,1.5\n1,10\n")
	f.Fuzz(func(t *testing.T, text string) {
		factors := []float64{1, 1, 1}
		if ReadFactors(strings.NewReader(text), "f.csv", factors, 100) == nil && !(slices.Min(factors) >= 1 && slices.Max(factors) <= 100) {
			t.Errorf("accepted %v", factors)
		}
	})
}
