package gpu

import (
	"math"
	"slices"

	"github.com/exp4/exp4/internal/engine"
	"github.com/exp4/exp4/internal/engine/phi"
)

func methodConstants(m *engine.Method) []constant {
	constants := []constant{
		{"ORDER", m.Order}, {"DENSE_ORDER", m.DenseOrder}, {"KRYLOV", m.Tableau == nil},
		{"LAST_STEP_MARGIN", m.LastStepMargin},
		{"DAMPING_SOLVES", m.DampingSolves()}, {"DAMPING_TIME", m.DampingTime()}, {"DAMPING_ROOT", math.Sqrt(m.DampingTime())},
	}
	if m.Tableau == nil {
		return constants
	}
	return append(constants, constant{"TABLEAU_STAGES", m.Tableau.Stages()}, constant{"TABLEAU_GAMMA", m.Tableau.Gamma})
}

func methodTables(m *engine.Method) []table {
	if m.Tableau == nil {
		return []table{
			newTable("Pole", "poles", shifts()).in(inConstantMemory),
			newTable("Probe", "probes", phi.GrowthProbes[:]).in(inConstantMemory),
		}
	}
	return []table{
		newTable("double", "tableau_rows", tableauRows(m.Tableau)).in(inConstantMemory),
		newTable("double", "tableau_powers", slices.Concat(m.Tableau.Powers()...)).in(inConstantMemory),
	}
}

// shifts lists, for each τ, the poles and then the growth probes.
func shifts() (poles []phi.Pole) {
	for _, third := range phi.Approximant() {
		poles = append(poles, third[:]...)
		for _, probe := range phi.GrowthProbes {
			poles = append(poles, phi.Pole{Shift: phi.Complex{Re: probe.Shift}})
		}
	}
	return poles
}

// tableauRows has each stage's row of A and then that of C, both padded with zeros.
func tableauRows(t *engine.Tableau) []float64 {
	n := t.Stages()
	rows := make([]float64, 2*n*n)
	for s := range n {
		copy(rows[2*s*n:], t.A[s])
		copy(rows[(2*s+1)*n:], t.C[s])
	}
	return rows
}
