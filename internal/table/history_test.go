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
	for text, want := range map[string]string{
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
	} {
		if _, err := ReadVolumeHistory(strings.NewReader(text), "v.csv"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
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
