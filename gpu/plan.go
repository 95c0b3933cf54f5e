package gpu

import (
	"github.com/exp4/exp4/internal/job"
	"github.com/exp4/exp4/internal/kinetics"
	"github.com/exp4/exp4/mechanism"
)

// plan is all that follows from a mechanism and a layout, on any device.
type plan struct {
	layout
	method job.Method
	tables *kinetics.Tables
	matrix *matrix
	memory workspace

	net, jacobian gather
	// The stages of a sparse factorisation are followed by those of its two substitutions.
	sweeps                      sweeps
	forwardStage, backwardStage int
}

func newPlan(t *kinetics.Tables, s job.Settings, team int) *plan {
	p := &plan{layout: newLayout(t, s.Driven, team), method: s.Method, tables: t}
	p.matrix = newMatrix(t, t.NewJacobian(s.Driven), p.tail)
	net := netProduction(t)
	if p.unrolled {
		net = transpose(net, len(t.Rows))
	}
	p.net, p.jacobian = newGather(net, p.team), newGather(p.matrix.assembly(p.unrolled), p.team)
	p.sweeps = sweeps{gather{team: p.team}, []int32{0}}
	if m := p.matrix; !p.dense() {
		p.forwardStage = p.sweeps.add(m.factorisation(), m.entries)
		p.backwardStage = p.sweeps.add(m.forwardSubstitution(), m.entries)
		p.sweeps.add(m.backwardSubstitution(), m.entries)
	}
	p.memory = p.carve()
	return p
}

// RequiredSolverSize is the size in bytes of the one allocation from which a system
// in flight gets its solver memory: Vm, Hm, phiHm, k1 to k7, invA and the rest. Rodas4
// needs no more. The mechanism must be valid, and team one of Teams or 0, as in exp4.Options.
func RequiredSolverSize(m *mechanism.Mechanism, team int, drivenVolume bool) int {
	return newPlan(kinetics.New(m), job.Settings{Driven: drivenVolume}, team).memory.bytes()
}
