package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/exp4/exp4/internal/collision"
	"github.com/exp4/exp4/mechanism"
)

var checkCommand = command{
	name:     "check",
	operands: []string{"MECH"},
	usage:    "[flags]",
	summary:  "Read and verify a mechanism",
	details: "Lists every fault and warning with its file and line. For a mechanism that can be used, it also\n" +
		"gives the size and the rates above the collision limit. The exit code is 2 if the mechanism is refused.",
	examples: []string{"exp4 check chem.inp --thermo therm.dat", "exp4 check dodecane.yaml --phase nDodecane_IG"},
	define: func(flags *pflag.FlagSet) action {
		c := new(check)
		c.mechanism.define(flags)
		return c.run
	},
}

type check struct{ mechanism mechanismFlags }

func (c *check) run(_ context.Context, _ *files, operands []string) error {
	path, options := operands[0], c.mechanism.Options
	options.WarningsInError = true
	m, err := mechanism.Load(path, options)
	if err != nil {
		return badInputf("%s is refused:\n%v", path, err)
	}
	return show(checkReport(m))
}

func checkReport(m *mechanism.Mechanism) string {
	var text strings.Builder
	for _, w := range m.Warnings {
		w.Message = "warning: " + w.Message
		fmt.Fprintln(&text, w)
	}
	excesses := collision.Excesses(m)
	for _, e := range excesses {
		direction := "forward"
		if e.Reverse {
			direction = "reverse"
		}
		fmt.Fprintf(&text, "reaction %d, %s: the %s rate is %.3g times the collision limit at %g K and %g atm\n",
			e.Reaction+1, m.Reactions[e.Reaction].Equation, direction, e.Ratio, e.T, e.P/mechanism.ReferencePressure)
	}
	fmt.Fprintf(&text, "phase %s: %s, %d species, %s\nok, with %s and %s above the collision limit\n",
		m.Phase, plural(len(m.Elements), "element"), len(m.Species), plural(len(m.Reactions), "reaction"),
		plural(len(m.Warnings), "warning"), plural(len(excesses), "rate"))
	return text.String()
}
