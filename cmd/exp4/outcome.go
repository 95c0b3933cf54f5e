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

// outcomeColumns are those of the cells that addOutcome adds.
func outcomeColumns(diagnostics bool) []table.Column {
	// The width is part of the files' layout, and leaves room for statuses to come.
	columns := append([]table.Column{{Name: "status", Kind: table.Text, Width: 16}}, table.Integers("steps", "rejected")...)
	if diagnostics {
		columns = append(columns, table.Numbers(diagnosticColumns...)...)
	}
	return columns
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
