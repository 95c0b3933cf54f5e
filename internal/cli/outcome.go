package cli

import (
	"github.com/exp4/exp4"
	"github.com/exp4/exp4/internal/cli/table"
)

// DiagnosticColumns are those that --diagnostics adds.
var DiagnosticColumns = []string{"element_drift", "energy_drift", "lowest_Y"}

// StatusColumn has a width that is part of the files' layout, and leaves room for statuses to come.
var StatusColumn = table.Column{Name: "status", Kind: table.Text, Width: 16}

// OutcomeColumns are those of the cells that AddOutcome adds.
func OutcomeColumns(diagnostics bool) []table.Column {
	columns := append([]table.Column{StatusColumn}, table.Integers("steps", "rejected")...)
	if diagnostics {
		columns = append(columns, table.Numbers(DiagnosticColumns...)...)
	}
	return columns
}

// AddOutcome adds the status of system i, its counts of steps and its diagnostics.
func AddOutcome(row *table.Row, results exp4.Results, i int) {
	o := results.Outcomes[i]
	row.Texts(o.Status.String())
	row.Int(int(o.Steps))
	row.Int(int(o.Rejected))
	switch {
	case results.Diagnostics == nil:
	case o.Status.Failed():
		row.Empty(len(DiagnosticColumns))
	default:
		d := results.Diagnostics[i]
		row.Floats(d.ElementDrift, d.EnergyDrift, d.LowestY)
	}
}
