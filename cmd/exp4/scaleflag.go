package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/internal/cli/parse"
	"github.com/exp4/exp4/internal/units"
)

// multipliers are the value of --scale.
type multipliers []exp4.Multiplier

// String spells them as users do, and in one order, since a job's identity keeps that text.
func (all multipliers) String() string {
	var items []string
	for _, m := range all {
		items = append(items, fmt.Sprintf("%d=%g", m.Reaction+1, m.Factor))
	}
	slices.Sort(items)
	return strings.Join(items, ",")
}

func defineScale(job *cli.Job) {
	var scale multipliers
	job.Flags.Var(cli.ListValue(&scale, "R=X", parseScale), "scale", "multiply the rate of reaction R, counted from 1, by X in both directions, as in 38=2,52=0")
	job.OnParsed(func() error {
		for _, m := range scale {
			if reactions := len(job.Mechanism.Reactions); m.Reaction >= reactions {
				return cli.BadInputf("--scale: there is no reaction %d; the mechanism has %d", m.Reaction+1, reactions)
			}
		}
		job.Options.Multipliers = scale
		return nil
	})
}

func parseScale(text string) (all multipliers, err error) {
	for item := range strings.SplitSeq(text, ",") {
		number, factor, paired := strings.Cut(item, "=")
		reaction, err := parse.Count(number)
		if !paired || err != nil {
			return nil, fmt.Errorf("%.40q is not a reaction's number, counted from 1, and a factor, as in 38=0.5", item)
		}
		x, err := units.Plain.Parse(factor)
		switch {
		case err != nil:
			return nil, err
		case x < 0:
			return nil, fmt.Errorf("the factor %g is negative", x)
		case slices.ContainsFunc(all, func(m exp4.Multiplier) bool { return m.Reaction == reaction-1 }):
			return nil, fmt.Errorf("reaction %d is scaled twice", reaction)
		}
		all = append(all, exp4.Multiplier{Reaction: reaction - 1, Factor: x})
	}
	return all, nil
}
