package krylov

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/phi"
)

// problem is φ(hA) b for one lane, with errors measured in the Euclidean norm.
type problem struct {
	name string
	hA   *mat.Dense
	b    []float64
}

// phi takes φ(thirds·hA/3) b from the exponential of [τA b; 0 0].
func (p problem) phi(thirds int) []float64 {
	n := len(p.b)
	augmented := mat.NewDense(n+1, n+1, nil)
	augmented.Slice(0, n, 0, n).(*mat.Dense).Scale(float64(thirds)/3, p.hA)
	augmented.SetCol(n, append(p.b[:n:n], 0))
	var exponential mat.Dense
	exponential.Exp(augmented)
	return mat.Col(nil, n, &exponential)[:n]
}

// solve is B x.
func (p problem) solve(x []float64) []float64 {
	var shifted mat.Dense
	shifted.Scale(-phi.Gamma, p.hA)
	for i := range x {
		shifted.Set(i, i, shifted.At(i, i)+1)
	}
	var solution mat.VecDense
	if err := solution.SolveVec(&shifted, mat.NewVecDense(len(x), x)); err != nil {
		panic(err)
	}
	return solution.RawVector().Data
}

func lane(x []lanes.Vec, l int) []float64 {
	values := make([]float64, len(x))
	lanes.Extract(values, x, l)
	return values
}

// built is a space with problems of one size, repeated to fill its lanes.
type built struct {
	*Space
	converged [lanes.Width]bool
}

// build uses an inner product that is not the norm of the errors, as the solver does.
func build(problems []problem, thirds int, tolerance, relative float64) built {
	n, unit := len(problems[0].b), new(lanes.Unit)
	operator := func(dst, src []lanes.Vec, factor *lanes.Vec) {
		for l := range lanes.Width {
			lanes.Insert(dst, l, problems[l%len(problems)].solve(lane(src, l)))
		}
		unit.ScaleTo(dst, *factor, dst)
	}
	b, metric := make([]lanes.Vec, n), make([]lanes.Vec, n)
	for i := range n {
		metric[i] = lanes.Splat(float64(1 + i%3))
		for l := range lanes.Width {
			b[i][l] = problems[l%len(problems)].b[i]
		}
	}
	s := NewSpace(unit, operator, metric, slices.Repeat([]lanes.Vec{lanes.Splat(1)}, n))
	return built{s, s.Build(b, thirds, lanes.Splat(tolerance), lanes.Splat(cmp.Or(relative, math.Inf(1))))}
}

func (s built) product(l, thirds int) []float64 {
	dst := make([]lanes.Vec, len(s.metric))
	s.Phi(dst, thirds)
	return lane(dst, l)
}

func matrix(n int, entry func(i, j int) float64) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	a.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, a)
	return a
}

// bidiagonal has its eigenvalues on the diagonal, and is as far from normal as below says.
func bidiagonal(n int, diagonal, below func(i int) float64) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	for i := range n {
		if a.Set(i, i, diagonal(i)); i > 0 {
			a.Set(i, i-1, below(i))
		}
	}
	return a
}

func zero(int) float64 { return 0 }

// problems are one for each lane, from easy to hard. No mode in them grows.
func problems(n int, seed uint64) []problem {
	random := rand.New(rand.NewPCG(seed, 0))
	b := make([]float64, n)
	for i := range b {
		b[i] = random.NormFloat64()
	}
	floats.Scale(1/floats.Norm(b, 2), b)
	stiff := func(i int) float64 { return -math.Pow(10, 6*float64(i)/float64(n)-2) }
	// Each column of a first-order scheme adds up to zero, which makes it singular.
	scheme := mat.NewDense(n, n, nil)
	for range 3 * n {
		from, to, k := random.IntN(n), random.IntN(n), stiff(random.IntN(n))
		scheme.Set(from, from, scheme.At(from, from)+k)
		scheme.Set(to, from, scheme.At(to, from)-k)
	}
	return []problem{
		{"stiff", bidiagonal(n, stiff, zero), b},
		{"decay chain", bidiagonal(n, stiff, func(i int) float64 { return -stiff(i - 1) }), b},
		{"Jordan block", bidiagonal(n, func(int) float64 { return -5 }, func(int) float64 { return 4 }), b},
		{"scheme", scheme, b},
		{"mild", matrix(n, func(int, int) float64 { return 0.02 * random.NormFloat64() / float64(n) }), b},
		{"zero matrix", mat.NewDense(n, n, nil), b},
		{"zero vector", scheme, make([]float64, n)},
		{"eigenvector", bidiagonal(n, stiff, zero), append(make([]float64, n-1), 3)},
	}
}

func TestArnoldiRelation(t *testing.T) {
	all := problems(30, 1)
	s := build(all, 3, 1e-6, 0)
	metric := lane(s.metric, 0)
	for l, p := range all {
		start := lane(s.vm[0], l)
		if floats.Scale(s.beta[l], start); !floats.EqualApprox(start, p.b, 1e-14) {
			t.Errorf("%s: β v₁ is not b", p.name)
		}
		for j := range s.Size(l) {
			v := lane(s.vm[j], l)
			rest := p.solve(v)
			for i := range j + 2 {
				floats.AddScaled(rest, -s.hm[j][i][l], lane(s.vm[i], l))
			}
			if norm := floats.Norm(rest, 2); !(norm <= 1e-13) {
				t.Errorf("%s: column %d of B Vm − Vm₊₁ Hm has the norm %g", p.name, j, norm)
			}
			floats.Mul(v, metric)
			for i := 0; i <= j && s.beta[l] > 0; i++ {
				if product, want := floats.Dot(v, lane(s.vm[i], l)), float64((i+1)/(j+1)); !(math.Abs(product-want) <= 1e-6) {
					t.Errorf("%s: the product of vectors %d and %d is %g", p.name, i, j, product)
				}
			}
		}
	}
}

func TestFullSpaceGivesPhi(t *testing.T) {
	for _, n := range []int{1, 2, 9} {
		all := problems(n, 2)
		s := build(all, 3, 0, 0)
		for l, p := range all {
			for thirds := 1; thirds <= 3; thirds++ {
				if err := floats.Distance(s.product(l, thirds), p.phi(thirds), 2); !s.converged[l] || !(err <= 1e-10) {
					t.Errorf("%s of size %d, %d thirds: error %g, converged %v", p.name, n, thirds, err, s.converged[l])
				}
			}
		}
	}
}

func TestBreakdownEndsTheSpace(t *testing.T) {
	all := problems(30, 3)[5:]
	s := build(all, 3, 1e-10, phi.Relative)
	for l, p := range all {
		if err := floats.Distance(s.product(l, 3), p.phi(3), 2); s.Size(l) != 1 || !s.converged[l] || !(err <= 1e-10) {
			t.Errorf("%s: size %d, error %g, converged %v", p.name, s.Size(l), err, s.converged[l])
		}
	}
}

// A converged product is within a small multiple of its tolerance, at the shorter
// thirds too, and its space is not much larger than that needs.
func TestEstimateIsHonest(t *testing.T) {
	for seed := range uint64(4) {
		all := problems(40, seed)[:5]
		for _, tolerance := range []float64{1e-2, 1e-4, 1e-6} {
			for _, longest := range []int{1, 3} {
				s, worst := build(all, longest, tolerance, 0), 0.0
				for l, p := range all {
					if !s.converged[l] && (s.Size(l) < phi.MaxSize || tolerance >= 1e-4) {
						t.Errorf("%s gave up on %g at size %d", p.name, tolerance, s.Size(l))
					}
					for thirds := 1; thirds <= longest && s.converged[l]; thirds++ {
						err := floats.Distance(s.product(l, thirds), p.phi(thirds), 2)
						if worst = max(worst, err); !(err <= 10*tolerance) {
							t.Errorf("%s, %d of %d thirds: error %g for a tolerance of %g", p.name, thirds, longest, err, tolerance)
						}
					}
				}
				if worst < tolerance/30 {
					t.Errorf("the worst error is %g for a tolerance of %g", worst, tolerance)
				}
			}
		}
	}
}

func TestUnmetToleranceIsReported(t *testing.T) {
	if s := build(problems(40, 4)[:1], 3, 1e-14, 0); s.converged[0] || s.Size(0) != phi.MaxSize {
		t.Errorf("size %d, converged %v", s.Size(0), s.converged[0])
	}
}

func TestRelativeGoalServesSmallVectors(t *testing.T) {
	p := problems(40, 5)[0]
	floats.Scale(1e-20, p.b)
	s := build([]problem{p}, 3, 1e-6, phi.Relative)
	if err := floats.Distance(s.product(0, 3), p.phi(3), 2); !(err <= 10*phi.Relative*1e-20) {
		t.Errorf("error %g on a vector of 1e-20, at size %d", err, s.Size(0))
	}
}

func TestAddProductMultipliesByA(t *testing.T) {
	all, weights := problems(30, 6), [3]float64{0.5, -2, 1.25}
	s := build(all, 3, 1e-3, 0)
	dst := make([]lanes.Vec, 30)
	dst[7] = lanes.Splat(1)
	s.AddProduct(dst, weights)
	for l, p := range all {
		sum := make([]float64, 30)
		for i, weight := range weights {
			floats.AddScaled(sum, weight, s.product(l, i+1))
		}
		var want mat.VecDense
		want.MulVec(p.hA, mat.NewVecDense(30, sum))
		want.SetVec(7, want.AtVec(7)+1)
		if err := floats.Distance(lane(dst, l), want.RawVector().Data, 2); !(err <= 1e-10) {
			t.Errorf("%s: error %g", p.name, err)
		}
	}
}

func TestLanesAreIndependent(t *testing.T) {
	all := problems(30, 7)
	all[4].b = append(make([]float64, 29), math.NaN())
	together := build(all, 3, 1e-5, phi.Relative)
	for l, p := range all {
		alone := build(all[l:l+1], 3, 1e-5, phi.Relative)
		if l == 4 && together.converged[l] {
			t.Errorf("a NaN converged")
		} else if l != 4 && (together.Size(l) != alone.Size(0) || !floats.Equal(together.product(l, 3), alone.product(0, 3))) {
			t.Errorf("%s depends on its neighbours", p.name)
		}
	}
}

// Growing h by the headroom must leave the fastest mode short of hλ = 2. One that is
// past it already must be found even if there is little of it in b.
func TestHeadroomGuardsGrowingModes(t *testing.T) {
	const most = 4
	var all []problem
	for _, growth := range []float64{-1, 0.2, 0.45, 0.9, 1.1, 1.9, 2.1, 7} {
		p := problems(30, 8)[1]
		p.hA.Set(0, 0, growth)
		if p.b[0] = 0.2; growth > 2 {
			p.b[0] = 1e-3
		}
		all = append(all, p)
	}
	for l, room := range build(all, 3, 1e-6, phi.Relative).GrowthLimit(most) {
		switch growth := all[l].hA.At(0, 0); {
		case growth > 2 && room != 0, growth < 2 && room < 1, growth < 0.3 && room != most, room*growth > 2:
			t.Errorf("a mode at hλ = %g has a headroom of %g", growth, room)
		}
	}
}
