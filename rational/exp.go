// Package rational approximates the exponential by partial fractions, which
// turn a function of a matrix into a few shifted linear solves.
package rational

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/mat"
)

const (
	// maxDegree is where the error, about 9.29^−degree, meets rounding.
	maxDegree = 14
	// stretch is s in z = s (t − 1)/(t + 1), which maps [−1, 1] onto z ≤ 0.
	stretch = 9
	// terms is where the Chebyshev series of e^z(t) has fallen to rounding.
	terms = 75
	// samples is the number of points on the unit circle.
	samples = 512
)

// Exp returns the Carathéodory–Fejér approximant of eᶻ on the negative real
// axis (Trefethen, Weideman and Schmelzer, BIT 46, 2006),
//
//	eᶻ ≈ r∞ + Σ c_j/(z − z_j),
//
// for an even degree from 2 to 14. The poles z_j and residues c_j come in
// conjugate pairs. Only those with Im z_j > 0 are returned, in the order of
// Im z_j, so that for real z
//
//	φ(z) = (eᶻ − 1)/z ≈ Σ 2 Re((c_j/z_j)/(z − z_j)).
//
// The error falls by a factor of about 9 per degree for z ≤ 0, and grows
// quickly away from that axis.
func Exp(degree int) (poles, residues []complex128, err error) {
	if degree < 2 || degree > maxDegree || degree%2 != 0 {
		return nil, nil, fmt.Errorf("rational: degree %d is not an even number from 2 to %d", degree, maxDegree)
	}
	v, err := singularVector(chebyshevSeries(), degree)
	if err != nil {
		return nil, nil, err
	}
	if poles, err = upperPoles(v); err != nil {
		return nil, nil, err
	}
	if len(poles) != degree/2 {
		return nil, nil, fmt.Errorf("rational: found %d pairs of poles for degree %d", len(poles), degree)
	}
	if residues, err = fitResidues(poles); err != nil {
		return nil, nil, err
	}
	return poles, residues, nil
}

// node returns the point of the negative axis that belongs to t = cos θ.
func node(theta float64) float64 {
	tan := math.Tan(theta / 2)
	return -stretch * tan * tan
}

// chebyshevSeries returns the coefficients of T_1 to T_terms in e^z(t), up to a
// common factor.
func chebyshevSeries() []float64 {
	values := make([]float64, samples)
	for i := range values {
		values[i] = math.Exp(node(2 * math.Pi * float64(i) / samples))
	}
	spectrum := fourier.NewFFT(samples).Coefficients(nil, values)
	series := make([]float64, terms)
	for k := range series {
		series[k] = real(spectrum[k+1])
	}
	return series
}

// singularVector returns the right singular vector with the given index, from
// 0, of the Hankel matrix whose first row is series.
func singularVector(series []float64, index int) ([]float64, error) {
	n := len(series)
	hankel := mat.NewDense(n, n, nil)
	for i := range n {
		copy(hankel.RawRowView(i), series[i:])
	}
	var svd mat.SVD
	if !svd.Factorize(hankel, mat.SVDThinV) {
		return nil, errors.New("rational: the SVD did not converge")
	}
	var v mat.Dense
	svd.VTo(&v)
	return mat.Col(nil, index, &v), nil
}

// upperPoles maps the roots q of v_0 qⁿ + … + v_n that lie outside the unit
// circle to z = s ((q − 1)/(q + 1))², and keeps those above the real axis.
func upperPoles(v []float64) ([]complex128, error) {
	n := len(v) - 1
	companion := mat.NewDense(n, n, nil)
	for j := range n {
		companion.Set(0, j, -v[j+1]/v[0])
		if j > 0 {
			companion.Set(j, j-1, 1)
		}
	}
	var eigen mat.Eigen
	if !eigen.Factorize(companion, mat.EigenNone) {
		return nil, errors.New("rational: the roots did not converge")
	}
	var poles []complex128
	for _, q := range eigen.Values(nil) {
		if cmplx.Abs(q) > 1 && imag(q) > 0 {
			w := (q - 1) / (q + 1)
			poles = append(poles, stretch*w*w)
		}
	}
	slices.SortFunc(poles, func(a, b complex128) int { return cmp.Compare(imag(a), imag(b)) })
	return poles, nil
}

// fitResidues minimises the relative error of φ at Chebyshev points. Unlike the
// closed form for the residues, a fit makes up for the rounding in the poles.
func fitResidues(poles []complex128) ([]complex128, error) {
	const points = samples / 2
	basis := mat.NewDense(points, 2*len(poles), nil)
	ones := mat.NewVecDense(points, nil)
	for i := range points {
		z := node(math.Pi * (float64(i) + 0.5) / points)
		phi := math.Expm1(z) / z
		for j, pole := range poles {
			term := complex(2/phi, 0) / (complex(z, 0) - pole)
			basis.Set(i, 2*j, real(term))
			basis.Set(i, 2*j+1, -imag(term))
		}
		ones.SetVec(i, 1)
	}
	var weights mat.VecDense
	if err := weights.SolveVec(basis, ones); err != nil {
		return nil, fmt.Errorf("rational: fitting the residues: %w", err)
	}
	residues := make([]complex128, len(poles))
	for j, pole := range poles {
		residues[j] = pole * complex(weights.AtVec(2*j), weights.AtVec(2*j+1))
	}
	return residues, nil
}
