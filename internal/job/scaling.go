package job

// Multiplier scales one reaction.
type Multiplier struct {
	Reaction int
	Factor   float64
}

// Scaling multiplies the forward and reverse rates of reactions. Each part may be nil.
type Scaling struct {
	Common []float64    // a factor per reaction, for all systems
	Single []Multiplier // one per system
	Rows   []float64    // a factor per reaction for each system
}

// Active reports whether any rate may be scaled.
func (s Scaling) Active() bool { return s.Common != nil || s.Single != nil || s.Rows != nil }

// Factor is the product of the parts for one of a mechanism's reactions.
func (s Scaling) Factor(system, reaction, reactions int) float64 {
	factor := 1.0
	if s.Common != nil {
		factor = s.Common[reaction]
	}
	if s.Single != nil && s.Single[system].Reaction == reaction {
		factor *= s.Single[system].Factor
	}
	if s.Rows != nil {
		factor *= s.Rows[system*reactions+reaction]
	}
	return factor
}
