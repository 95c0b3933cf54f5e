package chemtest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/exp4/exp4/mechanism"
)

// Toy builds a mechanism by hand. Nothing in it needs to balance.
type Toy struct{ *mechanism.Mechanism }

// NewToy has no reactions yet. Its species, named in a list with spaces, all weigh
// 1 kg/kmol and have the same thermo data.
func NewToy(names string) Toy {
	m := &mechanism.Mechanism{Elements: []mechanism.Element{{Symbol: "X", Weight: 1}}}
	for name := range strings.FieldsSeq(names) {
		m.Species = append(m.Species, mechanism.Species{
			Name: name, Atoms: []float64{1}, Weight: 1,
			Thermo: []mechanism.ThermoFit{{TMin: 200, TMax: 6000, A: [9]float64{2: 3.5}}},
		})
	}
	return Toy{m}
}

// Index panics on a name that is not the toy's.
func (t Toy) Index(name string) int {
	k := slices.IndexFunc(t.Species, func(s mechanism.Species) bool { return s.Name == name })
	if k < 0 {
		panic("no species " + name)
	}
	return k
}

// Terms reads a list such as "A + 0.5 B + -1 C".
func (t Toy) Terms(list string) (terms []mechanism.Term) {
	for text := range strings.SplitSeq(list, " + ") {
		number, name, counted := strings.Cut(text, " ")
		if !counted {
			number, name = "1", text
		}
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			panic(err)
		}
		terms = append(terms, mechanism.Term{Species: t.Index(name), Value: value})
	}
	return terms
}

// Add appends a reaction such as "2 A => B" or "A <=> B + C". The result is for
// changes before the next call.
func (t Toy) Add(equation string, rate mechanism.Rate) *mechanism.Reaction {
	left, right, _ := strings.Cut(equation, "=> ")
	t.Reactions = append(t.Reactions, mechanism.Reaction{
		Equation: equation, Reactants: t.Terms(strings.TrimRight(left, " <")), Products: t.Terms(right),
		Reversible: strings.HasSuffix(left, "<"), Rate: rate,
	})
	return &t.Reactions[len(t.Reactions)-1]
}
