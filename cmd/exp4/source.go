package main

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/mechanism"
)

// source is where initial states come from: a table or a grid.
type source interface {
	// Read returns between one and limit rows, or io.EOF.
	Read(limit int) (*table.States, error)
	// Expected estimates the number of rows in all, and is exact after io.EOF.
	Expected() int
	ConditionNames() []string
	ExtraNames() []string
	Warnings() []string
	// locate tells the user where row i of a batch came from.
	locate(s *table.States, i int) string
}

// stateTable is a source whose errors are bad input, unless they are the disk's.
type stateTable struct {
	*table.StateReader
	name string
	in   *input
}

func (f *files) openStates(name string, m *mechanism.Mechanism, o table.Options) (*stateTable, error) {
	in, err := f.open(name)
	if err != nil {
		return nil, err
	}
	if in.whole != nil {
		o.Size = in.whole.Size()
	}
	reader, err := table.NewStateReader(in, in.name, m, o)
	return &stateTable{reader, in.name, in}, badInput(err)
}

func (t *stateTable) Read(limit int) (*table.States, error) {
	states, err := t.StateReader.Read(limit)
	if t.in.failure != nil || errors.Is(err, io.EOF) {
		return nil, cmp.Or(t.in.failure, err)
	}
	return states, badInput(err)
}

func (t *stateTable) locate(s *table.States, i int) string { return t.Locate(s.Lines[i]) }

// extraColumns lists the columns that pass through, with their types if they go into a .npy file.
func extraColumns(from source, typed bool) ([]table.Column, error) {
	switch t, isTable := from.(*stateTable); {
	case !isTable:
		return nil, nil
	case !typed || !t.NeedsSurvey():
		return t.ExtraColumns(), nil
	case t.in.whole == nil:
		return nil, badInputf("%s can be read only once, but -o .npy must first find the type of the column %.60q; "+
			"save the table to a file, or write CSV", t.name, from.ExtraNames()[0])
	default:
		columns, err := t.Survey(t.in.whole)
		return columns, badInput(err)
	}
}

// only narrows a source to the rows whose index is wanted.
func only(from source, wanted func(index int) bool) source {
	if t, isTable := from.(*stateTable); isTable {
		t.Wanted = wanted
		return t
	}
	return sieve{from, wanted}
}

// sieve narrows a grid.
type sieve struct {
	source
	wanted func(index int) bool
}

func (v sieve) Read(limit int) (*table.States, error) {
	kept := new(table.States)
	for kept.Len() < limit {
		s, err := v.source.Read(limit - kept.Len())
		if errors.Is(err, io.EOF) && kept.Len() > 0 {
			break
		}
		if err != nil {
			return nil, err
		}
		kept.Keep(s, v.wanted)
	}
	return kept, nil
}

func (v sieve) locate(s *table.States, i int) string {
	var alone table.States
	alone.Offset = s.Index(i)
	return v.source.locate(&alone, 0)
}

// maxHeldBytes bounds the states that bench and accuracy hold in one copy.
const maxHeldBytes = 1 << 30

func maxHeldRows(m *mechanism.Mechanism) int { return maxHeldBytes / (8 * (len(m.Species) + 2)) }

// readWhole reads the states of a table that is used more than once.
func (f *files) readWhole(ctx context.Context, name, role string, m *mechanism.Mechanism) (*stateTable, *table.States, error) {
	f.claim(name, role)
	t, err := f.openStates(name, m, table.Options{})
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
		if all.Len()+s.Len() > maxHeldRows(m) {
			return nil, nil, badInputf("%s has more than the %d rows (1 GiB of states) that this command holds; use a part of it", t.name, maxHeldRows(m))
		}
		all.T, all.P, all.Y = append(all.T, s.T...), append(all.P, s.P...), append(all.Y, s.Y...)
		all.Lines = append(all.Lines, s.Lines...)
	}
	return nil, nil, ctx.Err()
}
