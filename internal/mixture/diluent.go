package mixture

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp4/exp4/mechanism"
)

// Diluent is a gas that makes up a given share of a mixture's moles.
type Diluent struct {
	mech   *mechanism.Mechanism
	shares []float64
}

// ParseDiluent reads shares as in "AR:0.9" or "AR:60%,N2:20%".
func ParseDiluent(m *mechanism.Mechanism, text string) (*Diluent, error) {
	terms, err := termReader{mech: m}.terms(text)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(terms, isBalance) {
		return nil, errors.New("the mixture itself is the balance; give the diluent's share, as in AR:0.9")
	}
	shares := addUp(terms)
	if sum := floats.Sum(shares); sum >= 1 {
		return nil, fmt.Errorf("a share of %.6g%% leaves nothing to dilute; write it as in AR:0.9 or AR:90%%", 100*sum)
	}
	return &Diluent{m, shares}, refuseBareBesidePercentage(terms)
}

// Dilute adds the diluent to the mixture with the mass fractions y, in place.
func (d *Diluent) Dilute(y []float64) {
	for k := range y {
		y[k] /= d.mech.Species[k].Weight
	}
	floats.Scale((1-floats.Sum(d.shares))/floats.Sum(y), y)
	floats.Add(y, d.shares)
	MolesToMass(d.mech, y)
}
