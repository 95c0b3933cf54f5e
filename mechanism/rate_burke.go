package mechanism

import "errors"

// LinearBurke is the reduced-pressure linear mixture rule of Burke and Song.
type LinearBurke struct {
	// Reference is the rate in the reference collider M, whose efficiency is 1:
	// a Falloff (with [M] = P/RT), a Plog or a Chebyshev.
	Reference Rate
	Colliders []BurkeCollider
}

// BurkeCollider is a species that differs from the reference collider.
type BurkeCollider struct {
	Species    int
	Efficiency Arrhenius
	// Rate has one of the forms of Reference, or is nil to use Reference.
	Rate Rate
}

func (r LinearBurke) validate(m *Mechanism) error {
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
			if err := rate.validate(m); err != nil {
				return err
			}
		default:
			return errors.New("a linear-Burke collider needs a falloff, PLOG or Chebyshev rate")
		}
	}
	return m.validateTerms(species)
}

func (r LinearBurke) multiplied(factor float64) Rate {
	r.Reference = r.Reference.multiplied(factor)
	for i, c := range r.Colliders {
		if c.Rate != nil {
			r.Colliders[i].Rate = c.Rate.multiplied(factor)
		}
	}
	return r
}
