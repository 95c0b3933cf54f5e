package main

import (
	"fmt"
	"io"

	"github.com/exp4/exp4/internal/chemked"
	"github.com/exp4/exp4/internal/experiment"
	"github.com/exp4/exp4/internal/table"
)

// point is a trial with its place in its file, counted from 1.
type point struct {
	*experiment.Trial
	file   *chemked.File
	number int
}

func (p point) String() string { return fmt.Sprintf("%s: point %d", p.file.Position(p.Line), p.number) }

// points is a source with a row for each point of all files. The rows have no composition, which is the trials' to give.
type points struct {
	all  []point
	next int
}

func pointsOf(all []experiment.Series) *points {
	p := new(points)
	for _, s := range all {
		for i, t := range s.Trials {
			p.all = append(p.all, point{t, s.File, i + 1})
		}
	}
	return p
}

func (p *points) ConditionNames() []string { return nil }
func (p *points) ExtraNames() []string     { return nil }
func (p *points) Warnings() []string       { return nil }
func (p *points) Expected() int            { return len(p.all) }

func (p *points) Read(limit int) (*table.States, error) {
	if p.next == len(p.all) {
		return nil, io.EOF
	}
	s := new(table.States)
	for s.Offset = p.next; p.next < len(p.all) && s.Len() < limit; p.next++ {
		start := p.all[p.next].Start
		s.T, s.P = append(s.T, start.T), append(s.P, start.P)
	}
	return s, nil
}

func (p *points) locate(s *table.States, i int) string { return p.all[s.Index(i)].String() }
