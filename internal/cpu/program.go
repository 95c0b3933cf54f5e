package cpu

import (
	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/kinetics"
)

// program is a mechanism sorted into lists that a kernel each runs through. The
// threads share it.
type program struct {
	*kinetics.Tables
	fits           []fit
	fitsPerSpecies int
	inversePowers  bool // some fit has them

	// exponents are the distinct functions of T that all coefficients are made of.
	// Blends are sums of them whose logarithm is needed.
	exponents []exponent
	blends    *lanes.Sums
	// A dependent row's k depends on a concentration M, its collider. Rows with the same
	// efficiencies share one. The dependents have the first slots, and the parts of their rates the rest.
	dependents      []int
	colliders       *lanes.Sums
	loggedColliders []int
	logGasConstant  float64

	threeBodies    []threeBody
	falloffs       []falloff
	plogs          []plog
	levels         []level
	chebyshevs     []chebyshev
	burkes         []burke
	burkeColliders []burkeCollider

	reactions []reaction // by row
	// massAction has first, up to oneWay, the irreversible reactions of at most two
	// molecules, and then, up to exchanges, the reversible ones of at most two on a side.
	// The last of those, from bimolecular on, are elementary and have two on each.
	massAction                  []reaction
	oneWay, bimolecular, twoWay int
	powerLaws                   []int // rows
	production                  *lanes.Sums

	blendCount, colliderCount, slotCount, polynomialCount int
}

// exponent stands for exp(b ln T − activation/T − decay·T).
type exponent struct{ b, activation, decay float64 }

// scaled is a multiple of one of the chemistry's coefficients.
type scaled struct {
	scale float64
	index int
}

// slot is where a k that depends on M is kept, and where that M is.
type slot struct{ index, collider int }

type threeBody struct {
	slot
	rate scaled
}

const none = -1

// reaction is a row.
type reaction struct {
	rate                scaled
	reactants, products side
	reversible          bool
	row, dependent      int32
}

// side has the neutral species in its unused slots.
type side struct {
	species        [kinetics.Slots]int32
	count, partial int32   // the latter is the first of count
	excess         float64 // of the order over 2
}

// isBimolecular reports whether a row's q is proportional to ρ².
func (p *program) isBimolecular(row int32) bool {
	r := &p.reactions[row]
	return r.dependent == none && r.reactants.count == 2 && (r.products.count == 2 || !r.reversible)
}

func (p *program) powerLawOf(row *kinetics.Row) *kinetics.Extra {
	if row.Extra != kinetics.NoExtra && p.Extras[row.Extra].PowerLaw != 0 {
		return &p.Extras[row.Extra]
	}
	return nil
}

func (p *program) extraOf(dependent int) *kinetics.Extra {
	return &p.Extras[p.Rows[p.dependents[dependent]].Extra]
}
