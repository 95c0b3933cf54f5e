package cpu

import (
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/internal/lanes"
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
	// A dependent row's k depends on a concentration M. Rows with the same efficiencies share one.
	dependents, colliderOf []int
	colliders              *lanes.Sums
	falloffColliders       []int
	threeBodies            []threeBody
	falloffs               []falloff
	plogs                  []plog
	levels                 []level
	rare                   []int // the dependents that are left to scalar code

	reactions []reaction // by row
	// massAction has first, up to oneWay, the irreversible reactions of at most two
	// molecules, and then, up to exchanges, the reversible ones of at most two on a side.
	// The last of those, from swaps on, are elementary and have two on each.
	massAction               []reaction
	oneWay, swaps, exchanges int
	powerLaws                []int // rows
	production               *lanes.Sums

	blendCount, colliderCount int
}

// exponent stands for exp(b ln T − activation/T − decay·T).
type exponent struct{ b, activation, decay float64 }

// scaled is a multiple of one of the chemistry's coefficients.
type scaled struct {
	scale float64
	index int
}

type threeBody struct {
	rate                scaled
	dependent, collider int
}

// falloff has Troe's form, of which Lindemann's and Tsang's are cases.
type falloff struct {
	low, high                   scaled
	logRatio                    float64 // with ratio, low/high
	ratio                       exponent
	lowExponent                 exponent
	centre, dependent, collider int
}

type plog struct{ first, end, dependent, collider int }

// level is ln k at one pressure: a blend if it has one, and otherwise logA plus the exponent.
type level struct {
	logPressure, perLogPressure float64 // the latter is over the step from the level below
	logA                        float64
	exponent
	blend int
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
