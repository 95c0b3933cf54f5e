package mixture

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// diluent reads each species' share of the moles, as in "AR:0.9" or "AR:60%,N2:20%".
func (r termReader) diluent(text string) ([]float64, error) {
	terms, err := r.terms(text)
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
	return shares, refuseBareBesidePercentage(terms)
}

// dilute adds the diluent to the mass fractions y, in place.
func (x *Mixture) dilute(y []float64) {
	for k := range y {
		y[k] /= x.mech.Species[k].Weight
	}
	floats.Scale((1-floats.Sum(x.diluent))/floats.Sum(y), y)
	floats.Add(y, x.diluent)
	MolesToMass(x.mech, y)
}
