package exp4

import (
	"math"
	"testing"

	"github.com/exp4/exp4/internal/chemtest"
	"github.com/exp4/exp4/mechanism"
)

func TestExcesses(t *testing.T) {
	// Two H atoms of 2.7 Å at 300 K meet at π d² v N, with v = 3,550 m/s.
	const limitAt300 = math.Pi * 2.7e-10 * 2.7e-10 * 3550 * avogadro
	toy := chemtest.NewToy("H H2")
	toy.Elements[0] = mechanism.Element{Symbol: "H", Weight: 1.008}
	toy.Species[0].Weight, toy.Species[1].Weight, toy.Species[1].Atoms[0] = 1.008, 2.016, 2
	atoms, molecule := toy.Terms("2 H"), toy.Terms("H2")
	fast, slow := mechanism.Arrhenius{A: 3 * limitAt300}, mechanism.Arrhenius{A: 0.99 * limitAt300}
	for name, c := range map[string]struct {
		reaction       mechanism.Reaction
		found, reverse bool
	}{
		"forward":      {mechanism.Reaction{Reactants: atoms, Products: molecule, Rate: fast}, true, false},
		"reverse":      {mechanism.Reaction{Reactants: molecule, Products: atoms, Rate: fast, Reversible: true, ReverseRate: &fast}, true, true},
		"just below":   {mechanism.Reaction{Reactants: atoms, Products: molecule, Rate: slow}, false, false},
		"unimolecular": {mechanism.Reaction{Reactants: molecule, Products: atoms, Rate: fast}, false, false},
		"global":       {mechanism.Reaction{Reactants: atoms, Products: molecule, Rate: fast, Orders: molecule}, false, false},
		"termolecular": {mechanism.Reaction{Reactants: atoms, Products: molecule, Rate: fast, Collider: &mechanism.Collider{Default: 1}}, false, false},
	} {
		toy.Reactions = []mechanism.Reaction{c.reaction}
		got := CollisionExcesses(toy.Mechanism)
		if !c.found && len(got) > 0 {
			t.Errorf("%s: got %+v, want none", name, got)
		}
		if c.found && (len(got) != 1 || got[0].Reverse != c.reverse || got[0].T != 300 || math.Abs(got[0].Ratio-3) > 0.003) {
			t.Errorf("%s: got %+v, want 3 times the limit at 300 K", name, got)
		}
	}
}
