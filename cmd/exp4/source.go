package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/exp4/exp4/internal/table"
	"github.com/exp4/exp4/mechanism"
)

// source is where initial states come from: a table or a grid.
type source interface {
	// Read returns between one and limit rows, or io.EOF.
	Read(limit int) (*table.States, error)
	// Expected estimates the number of rows in all.
	Expected() int
	ConditionNames() []string
	ExtraNames() []string
	Warning() string
	// locate tells the user where row i of a batch came from.
	locate(s *table.States, i int) string
}

// stateTable is a source whose errors are all bad input.
type stateTable struct {
	*table.StateReader
	name string
}

func (f *files) openStates(name string, m *mechanism.Mechanism, o table.Options) (*stateTable, error) {
	in, err := f.open(name)
	if err != nil {
		return nil, err
	}
	o.Size = in.size
	reader, err := table.NewStateReader(in, in.name, m, o)
	return &stateTable{reader, in.name}, badInput(err)
}

func (t *stateTable) Read(limit int) (*table.States, error) {
	states, err := t.StateReader.Read(limit)
	if errors.Is(err, io.EOF) {
		return nil, err
	}
	return states, badInput(err)
}

func (t *stateTable) locate(s *table.States, i int) string {
	return fmt.Sprintf("%s:%d", t.name, s.Lines[i])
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
