package table

import (
	"slices"
	"strings"
	"testing"
)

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
	for text, want := range map[string]string{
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
	} {
		if err := ReadFactors(strings.NewReader(text), "f.csv", make([]float64, 3), 100); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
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
