package main

import (
	"github.com/spf13/pflag"

	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/table"
)

var diagnosticColumns = []string{"element_drift", "energy_drift", "lowest_Y"}

func defineDiagnostics(flags *pflag.FlagSet, wanted *bool) {
	flags.BoolVar(wanted, "diagnostics", false, "add the columns element_drift, energy_drift and lowest_Y")
}

// outcomeColumns names the cells that addOutcome adds.
func outcomeColumns(diagnostics bool) []string {
	names := []string{"status", "steps", "rejected"}
	if diagnostics {
		names = append(names, diagnosticColumns...)
	}
	return names
}

func addOutcome(row *table.Row, results exp4.Results, i int) {
	o := results.Outcomes[i]
	row.Texts(o.Status.String())
	row.Int(int(o.Steps))
	row.Int(int(o.Rejected))
	switch {
	case results.Diagnostics == nil:
	case o.Status.Failed():
		row.Empty(len(diagnosticColumns))
	default:
		d := results.Diagnostics[i]
		row.Floats(d.ElementDrift, d.EnergyDrift, d.LowestY)
	}
}
