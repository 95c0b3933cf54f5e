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

func (m *Mechanism) validateRate(rate Rate) error {
	switch r := rate.(type) {
	case Arrhenius:
		return validateArrhenius(r)
	case Falloff:
		return validateFalloff(r)
	case Plog:
		return validatePlog(r)
	case Chebyshev:
		return validateChebyshev(r)
	case LinearBurke:
		return m.validateLinearBurke(r)
	}
	return fmt.Errorf("%T is not a rate form", rate)
}

func validateArrhenius(rates ...Arrhenius) error {
	for _, r := range rates {
		if !finite(r.A, r.B, r.Ta) {
			return errors.New("an Arrhenius parameter is not finite")
		}
	}
	return nil
}

func validateFalloff(r Falloff) error {
	var parameters []float64
	switch b := r.Broadening.(type) {
	case nil:
	case Troe:
		parameters = []float64{b.A, b.T3, b.T1, b.T2}
	case Tsang:
		parameters = []float64{b.A, b.B}
	case SRI:
		parameters = []float64{b.A, b.B, b.C, b.D, b.E}
		if b.C < 0 || b.D < 0 {
			return errors.New("the SRI parameters C and D must not be negative")
		}
	default:
		return fmt.Errorf("%T is not a broadening factor", b)
	}
	if !finite(parameters...) {
		return errors.New("a falloff parameter is not finite")
	}
	if r.Low.A < 0 && r.High.A > 0 || r.Low.A > 0 && r.High.A < 0 {
		return errors.New("the low- and high-pressure limits differ in sign")
	}
	return validateArrhenius(r.Low, r.High)
}

func validatePlog(r Plog) error {
	if len(r) == 0 {
		return errors.New("a PLOG rate needs a pressure")
	}
	for i, level := range r {
		if !positive(level.Pressure) || i > 0 && level.Pressure <= r[i-1].Pressure {
			return errors.New("PLOG pressures must be positive and rise")
		}
		if len(level.Rates) == 0 {
			return errors.New("a PLOG pressure has no rate")
		}
		if err := validateArrhenius(level.Rates...); err != nil {
			return err
		}
	}
	return nil
}

func validateChebyshev(r Chebyshev) error {
	if !positive(r.TMin) || !positive(r.TMax-r.TMin) || !positive(r.PMin) || !positive(r.PMax-r.PMin) {
		return errors.New("the ranges of a Chebyshev rate must be positive and rise")
	}
	if len(r.Coefficients) == 0 {
		return errors.New("a Chebyshev rate has no coefficients")
	}
	for _, row := range r.Coefficients {
		if len(row) == 0 || len(row) != len(r.Coefficients[0]) || !finite(row...) {
			return errors.New("the coefficients of a Chebyshev rate must form a full matrix")
		}
	}
	return nil
}

func (m *Mechanism) validateLinearBurke(r LinearBurke) error {
	rates := []Rate{r.Reference}
	var species []Term
	for _, c := range r.Colliders {
		species = append(species, Term{Species: c.Species})
		if c.Efficiency.A < 0 || validateArrhenius(c.Efficiency) != nil {
			return errors.New("a linear-Burke efficiency is negative or not finite")
		}
		if c.Rate != nil {
			rates = append(rates, c.Rate)
		}
	}
	for _, rate := range rates {
		switch rate.(type) {
		case Falloff, Plog, Chebyshev:
			if err := m.validateRate(rate); err != nil {
				return err
			}
		default:
			return errors.New("a linear-Burke collider needs a falloff, PLOG or Chebyshev rate")
		}
	}
	return m.validateTerms(species)
}

func finite(xs ...float64) bool {
	return !slices.ContainsFunc(xs, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

func positive(x float64) bool { return x > 0 && finite(x) }
