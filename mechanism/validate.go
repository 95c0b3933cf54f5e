package mechanism

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Validate reports the first way in which m breaks the constraints that its types
// document. It is for a Mechanism built by hand, and does not balance elements.
func (m *Mechanism) Validate() error {
	if m == nil || len(m.Species) == 0 {
		return errors.New("the mechanism has no species")
	}
	for _, e := range m.Elements {
		if !positive(e.Weight) {
			return fmt.Errorf("element %s: the weight must be positive", e.Symbol)
		}
	}
	names := make(map[string]bool, len(m.Species))
	for _, s := range m.Species {
		if names[s.Name] {
			return fmt.Errorf("species %q is listed twice", s.Name)
		}
		names[s.Name] = true
		if err := m.validateSpecies(s); err != nil {
			return fmt.Errorf("species %q: %w", s.Name, err)
		}
	}
	for i, r := range m.Reactions {
		if err := m.validateReaction(r); err != nil {
			return fmt.Errorf("reaction %d (%s): %w", i+1, r.Equation, err)
		}
	}
	return nil
}

func (m *Mechanism) validateSpecies(s Species) error {
	switch {
	case !positive(s.Weight):
		return errors.New("the molecular weight must be positive")
	case len(s.Atoms) != len(m.Elements) || !finite(s.Atoms...):
		return errors.New("there must be a count of atoms for each element")
	case len(s.Thermo) == 0:
		return errors.New("there are no thermo data")
	}
	for i, fit := range s.Thermo {
		if !finite(fit.A[:]...) {
			return errors.New("a thermo coefficient is not finite")
		}
		if !(fit.TMin <= fit.TMax) || i > 0 && fit.TMax < s.Thermo[i-1].TMax {
			return errors.New("the temperatures of the thermo data do not rise")
		}
	}
	return nil
}

func (m *Mechanism) validateReaction(r Reaction) error {
	if len(r.Reactants) == 0 || len(r.Products) == 0 {
		return errors.New("a side of the reaction is empty")
	}
	lists := [][]Term{r.Reactants, r.Products, r.Orders, r.ReverseOrders}
	if r.Collider != nil {
		lists = append(lists, r.Collider.Efficiencies)
		if !finite(r.Collider.Default) {
			return errors.New("the default efficiency is not finite")
		}
	}
	for i, terms := range lists {
		if err := m.validateTerms(terms); err != nil {
			return err
		}
		if i < 2 && slices.ContainsFunc(terms, func(t Term) bool { return t.Value <= 0 }) {
			return errors.New("a stoichiometric coefficient is not positive")
		}
	}
	_, arrhenius := r.Rate.(Arrhenius)
	_, falloff := r.Rate.(Falloff)
	switch {
	case falloff && r.Collider == nil:
		return errors.New("a falloff rate needs a collider")
	case !falloff && !arrhenius && r.Collider != nil:
		return errors.New("only an Arrhenius or a falloff rate takes a collider")
	case r.ReverseRate != nil && (!arrhenius || !r.Reversible):
		return errors.New("only a reversible reaction with an Arrhenius rate takes a reverse rate")
	case r.ReverseRate != nil:
		return validateArrhenius(r.Rate.(Arrhenius), *r.ReverseRate)
	}
	return m.validateRate(r.Rate)
}

func (m *Mechanism) validateTerms(terms []Term) error {
	seen := make(map[int]bool, len(terms))
	for _, t := range terms {
		switch {
		case t.Species < 0 || t.Species >= len(m.Species):
			return fmt.Errorf("species index %d is out of range", t.Species)
		case seen[t.Species]:
			return fmt.Errorf("%s is listed twice", m.Species[t.Species].Name)
		case !finite(t.Value):
			return fmt.Errorf("the number for %s is not finite", m.Species[t.Species].Name)
		}
		seen[t.Species] = true
	}
	return nil
}

// checkBalance compares the atoms on the two sides, to 1e-4 of all those of an element.
func (m *Mechanism) checkBalance(r Reaction) error {
	for e, element := range m.Elements {
		var sums [2]float64
		var scale float64
		for i, terms := range [2][]Term{r.Reactants, r.Products} {
			for _, t := range terms {
				atoms := m.Species[t.Species].Atoms
				if atoms == nil {
					return nil // the species has been refused already
				}
				sums[i] += t.Value * atoms[e]
				scale += math.Abs(t.Value * atoms[e])
			}
		}
		if !(math.Abs(sums[0]-sums[1]) <= 1e-4*scale) {
			return fmt.Errorf("element %s is out of balance, with %.6g on the left and %.6g on the right",
				element.Symbol, sums[0], sums[1])
		}
	}
	return nil
}

func finite(xs ...float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

func positive(x float64) bool { return x > 0 && finite(x) }
