package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/units"
	"github.com/exp4/exp4/mechanism"
)

// scaleValue spells the multipliers as users do, and in one order, since a job's stamp keeps that text.
type scaleValue struct{ value[[]exp4.Multiplier] }

func (v scaleValue) String() string {
	var items []string
	for _, m := range *v.target {
		items = append(items, fmt.Sprintf("%d=%g", m.Reaction+1, m.Factor))
	}
	slices.Sort(items)
	return strings.Join(items, ",")
}

func defineScale(flags *pflag.FlagSet, target *[]exp4.Multiplier) {
	flags.Var(list{scaleValue{value[[]exp4.Multiplier]{target, "R=X", func(text string) ([]exp4.Multiplier, error) {
		all := *target
		for item := range strings.SplitSeq(text, ",") {
			next, err := parseMultiplier(item)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(all, func(m exp4.Multiplier) bool { return m.Reaction == next.Reaction }) {
				return nil, fmt.Errorf("reaction %d is scaled twice", next.Reaction+1)
			}
			all = append(all, next)
		}
		return all, nil
	}}}}, "scale", "multiply the rate of reaction R, counted from 1, by X in both directions, as in 38=2,52=0")
}

func parseMultiplier(text string) (exp4.Multiplier, error) {
	number, factor, paired := strings.Cut(text, "=")
	reaction, err := units.ParseCount(number)
	if !paired || err != nil {
		return exp4.Multiplier{}, fmt.Errorf("%.40q is not a reaction's number, counted from 1, and a factor, as in 38=0.5", text)
	}
	x, err := units.Plain.Parse(factor)
	if err == nil && x < 0 {
		err = fmt.Errorf("the factor %g is negative", x)
	}
	return exp4.Multiplier{Reaction: reaction - 1, Factor: x}, err
}

func checkScale(m *mechanism.Mechanism, multipliers []exp4.Multiplier) error {
	for _, scaled := range multipliers {
		if scaled.Reaction >= len(m.Reactions) {
			return badInputf("--scale: there is no reaction %d; the mechanism has %d", scaled.Reaction+1, len(m.Reactions))
		}
	}
	return nil
}
