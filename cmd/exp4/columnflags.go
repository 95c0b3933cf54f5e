package main

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/mechanism"
)

// columnFlags are --basis and --columns, which say what a table shows of each state. A command
// calls define, then choose, and then evaluate for each batch of states.
type columnFlags struct {
	basis, list string
	quantities  []exp4.Quantity
	// asStored is set if the quantities are T, P and Y_*, which a batch holds already.
	asStored bool
}

// stateColumns is what most commands write without --columns.
const stateColumns = "T,P,Y_*"

func (f *columnFlags) define(job *cli.Job) {
	f.basis = "mass"
	defineChoice(job, &f.basis, []string{"mass", "mole"}, "basis", "KIND", "whether the fractions are written as Y_* or X_*")
	job.Flags.Var(cli.List(cli.Value(&f.list, "LIST", func(text string) (string, error) { return f.list + text + ",", nil })), "columns",
		"quantities to write, as in T,X_OH,'rop_*', where * is every species or reaction:\n"+strings.Join(exp4.QuantityNames(), ", "))
	job.Suggest("columns", exp4.QuantityNames()...)
}

// given reports whether --columns is.
func (f *columnFlags) given() bool { return f.list != "" }

// choose finds the quantities of --columns, or else the usual ones on the basis. It comes before Job.Start.
func (f *columnFlags) choose(job *cli.Job, usual string) error {
	list := f.list
	switch {
	case f.given():
	case f.basis == "mole":
		list = strings.ReplaceAll(usual, "Y_", "X_")
	default:
		list = usual
	}
	quantities, err := exp4.ParseQuantities(job.Mechanism, list)
	if err != nil {
		return cli.BadInputf("--columns: %v", err)
	}
	seen := map[string]bool{}
	for _, q := range quantities {
		if !seen[q.Name] { // as in X_OH,'X_*'; a table with a column twice could not be read
			f.quantities, seen[q.Name] = append(f.quantities, q), true
		}
	}
	f.asStored = slices.Equal(f.names(), append([]string{"T", "P"}, speciesColumns(job.Mechanism, "Y_")...))
	if f.given() {
		f.list = strings.Join(f.names(), ",") // so that the job's identity does not depend on the spelling
	}
	byMass, byMoles := f.count("Y_") > 0, f.count("X_")+f.count("C_")+f.count("wdot_")+f.count("rop_") > 0
	switch {
	case f.basis == "mole" && byMass && f.count("X_") == 0:
		return cli.BadInputf("--basis mole contradicts the Y_ in --columns; write X_ there")
	case f.basis == "mass" && job.Flags.Changed("basis") && byMoles && !byMass:
		return cli.BadInputf("--basis mass has no effect on these columns, which are by moles; --columns can name mass fractions")
	}
	return nil
}

func (f *columnFlags) names() (names []string) {
	for _, q := range f.quantities {
		names = append(names, q.Name)
	}
	return names
}

func (f *columnFlags) columns() []table.Column { return table.Numbers(f.names()...) }

// count is the number of quantities whose names have a prefix.
func (f *columnFlags) count(prefix string) (n int) {
	for _, q := range f.quantities {
		if strings.HasPrefix(q.Name, prefix) {
			n++
		}
	}
	return n
}

// holdState reports whether the columns can be read back as whole states.
func (f *columnFlags) holdState(m *mechanism.Mechanism) bool {
	names, byMass, byMoles := f.names(), f.count("Y_"), f.count("X_")
	return slices.Contains(names, "T") && (slices.Contains(names, "P") || slices.Contains(names, "D")) &&
		max(byMass, byMoles) == len(m.Species) && min(byMass, byMoles) == 0
}

// warnOfStaleColumns is for those that an earlier --columns may have written. They may as well be
// the user's own, and so are not overwritten. A single letter, such as u, mostly means something else.
func warnOfStaleColumns(job *cli.Job, states *cli.StateTable) {
	passing := map[string]bool{}
	for _, name := range states.ExtraNames() {
		passing[name] = len(name) > 1
	}
	all, _ := exp4.ParseQuantities(job.Mechanism, exp4.QuantityNames()...)
	var stale []string
	for _, q := range all {
		if passing[q.Name] {
			stale = append(stale, q.Name)
		}
	}
	if len(stale) > 0 {
		cli.Say("warning: the values of %.60s pass through from the initial states; --columns renews those that it names", strings.Join(stale, ", "))
	}
}

// evaluate gives the cells of some states, whose T may be NaN. They may share the batch's memory.
func (f *columnFlags) evaluate(ctx context.Context, solver *exp4.Solver, states exp4.Batch) (c stateCells, err error) {
	c = stateCells{states: states, quantities: f.quantities}
	if !f.asStored {
		c.values, err = solver.Evaluate(ctx, states, f.quantities)
	}
	return c, err
}

// evaluateResults is evaluate for a batch that holds its results. It fails those with a cell
// that is not finite, and then adds all to the summary.
func (f *columnFlags) evaluateResults(ctx context.Context, job *cli.Job, s *table.States, results exp4.Results) (stateCells, error) {
	cells, err := f.evaluate(ctx, job.Solver, s.Batch)
	if err != nil {
		return cells, err
	}
	for i := range results.Outcomes {
		if o := &results.Outcomes[i]; !o.Status.Failed() && !cells.finite(i) {
			o.Status = exp4.NotFinite
		}
	}
	job.Count(s, results)
	job.CheckRange(s)
	return cells, nil
}

// fill is evaluate for cli.Histories.
func (f *columnFlags) fill(ctx context.Context, solver *exp4.Solver, states exp4.Batch) (table.Fill, error) {
	cells, err := f.evaluate(ctx, solver, states)
	return cells.add, err
}

// stateCells are the chosen quantities of a batch of states.
type stateCells struct {
	quantities []exp4.Quantity
	states     exp4.Batch
	values     []float64 // nil if the states are written as they are
}

// of gives the numbers of state i. They must not be changed.
func (c stateCells) of(i int) []float64 {
	if c.values == nil {
		return append([]float64{c.states.T[i], c.states.P[i]}, table.RowOf(c.states.Y, i, c.states.Len())...)
	}
	return table.RowOf(c.values, i, c.states.Len())
}

// finite reports whether all the numbers of state i are. If not, its system has failed.
func (c stateCells) finite(i int) bool {
	if c.values == nil {
		return !math.IsNaN(c.states.T[i])
	}
	return !slices.ContainsFunc(c.of(i), notFinite)
}

// add adds the cells of state i to a row. Where any is not finite, it and all rates are empty.
func (c stateCells) add(row *table.Row, i int) {
	switch {
	case c.values == nil:
		row.Floats(c.states.T[i], c.states.P[i])
		row.Floats(table.RowOf(c.states.Y, i, c.states.Len())...)
	case c.finite(i):
		row.Floats(c.of(i)...)
	default:
		for k, x := range c.of(i) {
			if notFinite(x) || c.quantities[k].NeedsRates() {
				x = math.NaN()
			}
			row.Floats(x)
		}
	}
}

func notFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }
