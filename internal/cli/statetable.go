package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/exp4/exp4/internal/cli/outfile"
	"github.com/exp4/exp4/internal/cli/table"
	"github.com/exp4/exp4/mechanism"
)

// StatesRole is what messages call the file of --states.
const StatesRole = "the table of states"

// StateTable is a Source in a file. Its errors are bad input, unless they are the disk's.
type StateTable struct {
	*table.StateReader
	Input         *Input
	hasConditions bool
}

// OpenStates opens the table of --states.
func (j *Job) OpenStates(name string, o table.Options) (*StateTable, error) {
	j.InPlace = j.MayReplaceStates && name != "-" && j.outName != "-" && outfile.Same(name, j.outName)
	if !j.InPlace {
		j.Claim(name, StatesRole)
	}
	in, err := j.open(name)
	if err != nil {
		return nil, err
	}
	if in.whole != nil {
		o.Size = in.whole.Size()
	}
	reader, err := table.NewStateReader(in, in.Name, j.Mechanism, o)
	return &StateTable{reader, in, o.Conditions}, BadInput(err)
}

// Read implements Source.
func (t *StateTable) Read(limit int) (*table.States, error) {
	states, err := t.StateReader.Read(limit)
	if t.Input.failure != nil || errors.Is(err, io.EOF) {
		return nil, cmp.Or(t.Input.failure, err)
	}
	return states, BadInput(err)
}

// Locate implements Source.
func (t *StateTable) Locate(s *table.States, i int) string { return t.StateReader.Locate(s.Lines[i]) }

// HasOneRow reports whether the table is known to have a single row. A pipe cannot be looked into.
func (t *StateTable) HasOneRow(m *mechanism.Mechanism) bool {
	if t.Input.whole == nil {
		return false
	}
	again, err := table.NewStateReader(io.NewSectionReader(t.Input.whole, 0, t.Input.whole.Size()), t.Input.Name, m, table.Options{})
	if err != nil {
		return false
	}
	first, err := again.Read(2)
	return err == nil && first.Len() == 1
}

func (t *StateTable) restoreRepairs(earlier table.Repairs) { t.Repairs = earlier }

func (t *StateTable) keepOnly(wanted func(index int) bool) { t.Wanted = wanted }

func (t *StateTable) conditionNames() []string {
	if !t.hasConditions {
		return nil
	}
	return t.ConditionNames()
}

func (t *StateTable) columnsAround(results []table.Column, typed bool) ([]table.Column, error) {
	results = append(table.Numbers(t.conditionNames()...), results...)
	switch {
	case !typed || !t.HasUntypedExtras():
		return slices.Concat(results, t.ExtraColumns()), nil
	case t.Input.whole == nil:
		return nil, BadInputf("%s can be read only once, but -o .npy must first find the type of the column %.60q; "+
			"save the table to a file, or write CSV", t.Input.Name, t.ExtraColumns()[0].Name)
	}
	extras, err := t.InferTypes(t.Input.whole)
	return slices.Concat(results, extras), BadInput(err)
}

// MaxHeldRows bounds the states that a command holds in one copy to 1 GiB.
func (j *Job) MaxHeldRows() int { return 1 << 30 / (8 * (len(j.Mechanism.Species) + 2)) }

// ReadAllStates reads a table whose states are used more than once.
func (j *Job) ReadAllStates(ctx context.Context, name, role string) (*StateTable, *table.States, error) {
	j.Claim(name, role)
	t, err := j.OpenStates(name, table.Options{})
	if err != nil {
		return nil, nil, err
	}
	const rowsAtOnce = 1 << 12
	all := new(table.States)
	for ctx.Err() == nil {
		s, err := t.Read(rowsAtOnce)
		if errors.Is(err, io.EOF) {
			return t, all, nil
		}
		if err != nil {
			return nil, nil, err
		}
		if all.Len()+s.Len() > j.MaxHeldRows() {
			return nil, nil, BadInputf("%s has more than the %d rows (1 GiB of states) that this command holds; use a part of it", t.Input.Name, j.MaxHeldRows())
		}
		all.T, all.P, all.Y = append(all.T, s.T...), append(all.P, s.P...), append(all.Y, s.Y...)
		all.Lines = append(all.Lines, s.Lines...)
	}
	return nil, nil, ctx.Err()
}
