package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli"
	"github.com/exp4/exp4/mechanism"
)

var checkCommand = command{
	name:     "check",
	operands: []string{"MECH"},
	usage:    "[flags]",
	summary:  "Read and verify a mechanism",
	details: "Lists every fault and warning with its file and line. For a mechanism that can be used, it also\n" +
		"gives the size and the rates above the collision limit. The exit code is 2 if the mechanism is refused.",
	examples: []string{
		"exp4 check chem.inp --thermo therm.dat",
		"exp4 check dodecane.yaml --phase nDodecane_IG",
		"exp4 check constant/reactions --thermo constant/thermo.compressibleGas",
	},
	define: func(job *cli.Job) action {
		o := defineReading(job)
		o.WarningsInError = true
		return func(context.Context, *cli.Job) error {
			m, err := loadMechanism(job.Flags.Arg(0), *o)
			if err != nil {
				return cli.BadInputf("%s is refused:\n%v", job.Flags.Arg(0), err)
			}
			return show(checkReport(m))
		}
	},
}

func checkReport(m *mechanism.Mechanism) string {
	var text strings.Builder
	for _, w := range m.Warnings {
		w.Message = "warning: " + w.Message
		fmt.Fprintln(&text, w)
	}
	excesses := exp4.CollisionExcesses(m)
	for _, e := range excesses {
		direction := "forward"
		if e.Reverse {
			direction = "reverse"
		}
		fmt.Fprintf(&text, "reaction %d, %s: the %s rate is %.3g times the collision limit at %g K and %g atm\n",
			e.Reaction+1, m.Reactions[e.Reaction].Equation, direction, e.Ratio, e.T, e.P/mechanism.ReferencePressure)
	}
	fmt.Fprintf(&text, "phase %s: %s, %d species, %s\nok, with %s and %s above the collision limit\n",
		m.Phase, cli.Plural(len(m.Elements), "element"), len(m.Species), cli.Plural(len(m.Reactions), "reaction"),
		cli.Plural(len(m.Warnings), "warning"), cli.Plural(len(excesses), "rate"))
	return text.String()
}
