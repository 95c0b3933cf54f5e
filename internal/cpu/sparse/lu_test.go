package sparse

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/exp4/exp4/internal/cpu/lanes"
	"github.com/exp4/exp4/internal/engine/sparsity"
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// problem is a pattern with a matrix in each lane, dominant enough to need no pivoting.
type problem struct {
	*sparsity.Pattern
	Matrix
	unknowns []int32
	dense    [lanes.Width]*mat.Dense
}

// drawProblem has sizes on both sides of a bitset's word.
func drawProblem(t *rapid.T) problem {
	n, border := rapid.IntRange(1, 70).Draw(t, "n"), rapid.IntRange(0, 3).Draw(t, "border")
	entries := rapid.IntRange(0, 4*n).Draw(t, "entries")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "values"), 0))
	graph, present := sparsity.NewGraph(n), map[[2]int]bool{}
	for range entries {
		row, column := random.IntN(n), random.IntN(n)
		graph.Add(row, column)
		present[[2]int{row, column}] = true
	}
	p, size := problem{Pattern: graph.Eliminate(border)}, n+border
	for l := range p.dense {
		p.dense[l] = mat.NewDense(size, size, nil)
		p.dense[l].Apply(func(i, j int, _ float64) float64 {
			if i == j {
				return math.Copysign(float64(size+1), random.NormFloat64())
			} else if max(i, j) >= n || present[[2]int{i, j}] {
				return 2*random.Float64() - 1
			}
			return 0
		}, p.dense[l])
	}
	p.factor()
	return p
}

func (p *problem) eachSlot(visit func(slot, row, column int)) {
	for _, row := range p.Order {
		for _, column := range p.Order {
			if slot := p.Slot(int(row), int(column)); slot >= 0 {
				visit(p.Entries[slot].Index(), int(row), int(column))
			}
		}
	}
}

func (p *problem) factor() {
	p.unknowns = Regroup(p.Pattern, p.Order)
	p.Matrix = NewLU(p.Pattern, p.unknowns).NewMatrix(new(lanes.Unit))
	p.eachSlot(func(slot, row, column int) {
		for l, a := range p.dense {
			p.Values[slot][l] = a.At(row, column)
		}
	})
	p.Factor()
}

func TestFactorsRebuildTheMatrix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		size := len(p.Order)
		for l, a := range p.dense {
			lower, upper := mat.NewDense(size, size, nil), mat.NewDense(size, size, nil)
			p.eachSlot(func(slot, row, column int) {
				switch value := p.Values[slot][l]; {
				case row == column:
					lower.Set(row, row, 1)
					upper.Set(row, row, 1/value)
				case p.Position[column] < p.Position[row]:
					lower.Set(row, column, value)
				default:
					upper.Set(row, column, value)
				}
			})
			var product mat.Dense
			if product.Mul(lower, upper); !mat.EqualApprox(&product, a, 1e-13) {
				t.Fatalf("lane %d: L U is not A", l)
			}
		}
	})
}

func TestSolveUndoesAProduct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		size, solve, transposed := len(p.Order), p.Solve, rapid.Bool().Draw(t, "transposed")
		want := mat.NewVecDense(size, rapid.SliceOfN(rapid.Float64Range(-1, 1), size, size).Draw(t, "x"))
		x, vector := make([]lanes.Vec, size), mat.NewVecDense(size, nil)
		for l, a := range p.dense {
			if vector.MulVec(a, want); transposed {
				vector.MulVec(a.T(), want)
				solve = p.SolveTransposed
			}
			for i, unknown := range p.unknowns {
				x[i][l] = vector.AtVec(int(unknown))
			}
		}
		solve(x)
		for l := range p.dense {
			for i, unknown := range p.unknowns {
				vector.SetVec(int(unknown), x[i][l])
			}
			if !mat.EqualApprox(vector, want, 1e-13) {
				t.Fatalf("lane %d: got %v, want %v", l, vector.RawVector().Data, want.RawVector().Data)
			}
		}
	})
}

// Taking the hub of a star first would fill the whole matrix.
func TestOrderAvoidsFill(t *testing.T) {
	const n, hub = 100, 3
	graph := sparsity.NewGraph(n)
	for i := range n {
		graph.Add(hub, i)
		graph.Add(i, hub)
	}
	p := graph.Eliminate(1)
	if want := 3*n - 2 + 2*n + 1; len(p.Columns) != want || p.Order[n] != n {
		t.Errorf("%d slots with unknown %d last, want %d with the border last", len(p.Columns), p.Order[n], want)
	}
}

func TestZeroPivotSpoilsOnlyItsLane(t *testing.T) {
	m := NewLU(sparsity.NewGraph(1).Eliminate(1), []int32{0, 1}).NewMatrix(new(lanes.Unit))
	for slot, value := range []float64{2, 1, 2, 3} {
		*m.Entries[slot].In(m.Values) = lanes.Splat(value)
	}
	m.Entries[0].In(m.Values)[5] = 0
	m.Factor()
	x := []lanes.Vec{lanes.Splat(4), lanes.Splat(8)}
	m.Solve(x)
	for l, first := range x[0] {
		if spoilt := math.IsNaN(first) || math.IsInf(first, 0); spoilt != (l == 5) || !spoilt && (first != 1 || x[1][l] != 2) {
			t.Errorf("lane %d has the solution %v, %v", l, first, x[1][l])
		}
	}
}

func TestRegroupBringsLikeRowsTogether(t *testing.T) {
	graph := sparsity.NewGraph(6)
	for row := range 4 {
		graph.Add(row, 4+row%2)
	}
	p := graph.Eliminate(1)
	if got, want := Regroup(p, p.Order), []int32{0, 2, 4, 1, 3, 5, 6}; !slices.Equal(got, want) {
		t.Errorf("the order is %v, want %v", got, want)
	}
}
