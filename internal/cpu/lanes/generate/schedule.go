package main

import (
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

// laneLoop is the nodes of a function that one loop over the lanes became, half for
// each of two registers' worth of lanes.
type laneLoop struct{ first, end int }

func (t *translator) function() *ir.Function {
	file, err := t.Result()
	check(err)
	functions := file.Functions()
	return functions[len(functions)-1]
}

// schedule lets the halves of each laneLoop take turns, where there are registers enough.
// A long chain of dependent instructions otherwise fills the processor's queues
// before the next one can start.
func (t *translator) schedule() {
	f := t.function()
	for _, r := range t.laneLoops {
		nodes := f.Nodes[r.first:r.end]
		if slices.ContainsFunc(nodes, func(n ir.Node) bool { _, label := n.(ir.Label); return label }) {
			continue
		}
		before, half := slices.Clone(nodes), len(nodes)/2
		for i := range half {
			nodes[2*i], nodes[2*i+1] = before[i], before[half+i]
		}
		if t.fits(f) {
			shareLoads(nodes)
		} else {
			copy(nodes, before)
		}
	}
	analyse(f)
	f.Nodes = slices.DeleteFunc(f.Nodes, isDeadLoad)
	if !t.fits(f) {
		panic(f.Name + " needs more registers than there are")
	}
	clearEdges(f)
}

// shareLoads lets the second of a pair use what the first has loaded from the same
// place, if it stays unchanged and is needed only within the loop.
func shareLoads(pairs []ir.Node) {
	at := func(i int) *ir.Instruction { return pairs[i].(*ir.Instruction) }
	for i := 0; i < len(pairs); i += 2 {
		first, second := at(i), at(i+1)
		if !isLoad(first) || first.Operands[0] != second.Operands[0] {
			continue
		}
		shared, duplicate := first.Operands[1], second.Operands[1].(reg.Register)
		rest := pairs[i+2:]
		if at(len(pairs) - 1).LiveOut[duplicate.ID()] != 0 || slices.ContainsFunc(rest, func(n ir.Node) bool {
			return slices.Contains(n.(*ir.Instruction).Outputs, shared)
		}) {
			continue
		}
		for j := i + 2; j < len(pairs); j++ {
			for _, operands := range [][]operand.Op{at(j).Operands, at(j).Inputs} {
				for k := range operands {
					if operands[k] == duplicate {
						operands[k] = shared
					}
				}
			}
		}
	}
}

func isLoad(i *ir.Instruction) bool {
	return (i.Opcode == "VMOVUPD" || i.Opcode == "VBROADCASTSD" || i.Opcode == "VMOVDDUP") && operand.IsRegister(i.Operands[1])
}

// isSelfMove finds the copies that the allocation of registers has made needless.
func isSelfMove(node ir.Node) bool {
	i, ok := node.(*ir.Instruction)
	return ok && isLoad(i) && i.Operands[0] == i.Operands[1]
}

func analyse(f *ir.Function) {
	clearEdges(f)
	for _, step := range []func(*ir.Function) error{pass.LabelTarget, pass.CFG, pass.Liveness} {
		check(step(f))
	}
}

func clearEdges(f *ir.Function) {
	for _, i := range f.Instructions() {
		i.Pred, i.Succ = nil, nil
	}
}

// fits reports whether the target's registers are enough for a function. avo would
// take those of AVX-512 if it ran out of the sixteen that AVX2 has.
func (t *translator) fits(f *ir.Function) bool {
	analyse(f)
	if pass.AllocateRegisters(f) != nil {
		return false
	}
	for _, physical := range f.Allocation {
		if physical.Kind() == reg.KindVector && physical.Index() >= 16 && !t.hasOpmasks() {
			return false
		}
	}
	return true
}

// isDeadLoad finds such things as the zero in a variable that is set before it is read.
func isDeadLoad(node ir.Node) bool {
	i, ok := node.(*ir.Instruction)
	if !ok || !isLoad(i) && i.Opcode != "MOVQ" {
		return false
	}
	to, ok := i.Operands[1].(reg.Register)
	return ok && i.LiveOut[to.ID()] == 0
}
