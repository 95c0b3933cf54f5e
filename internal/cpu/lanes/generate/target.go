package main

import (
	"go/token"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// width is lanes.Width.
const width = 8

// target is an instruction set. All that differs between them is in this file.
type target struct {
	name  string // as in package lanes
	lanes int    // in a register
	parts int    // the registers that a Vec takes; lanes beyond them are left alone
}

var targets = []target{{"AVX2", 4, 2}, {"AVX512", 8, 1}, {"Narrow", 2, 1}}

func (t target) hasOpmasks() bool { return t.lanes == 8 }

func (t *translator) newVector() reg.Register {
	if t.hasOpmasks() {
		return t.ZMM()
	} else if t.lanes == 2 {
		return t.XMM()
	}
	return t.YMM()
}

func (t *translator) newMask() reg.Register {
	if t.hasOpmasks() {
		return t.K()
	}
	return t.newVector()
}

// splat puts a constant in every lane.
func (t *translator) splat(bits uint64) vector {
	if t.hasOpmasks() {
		v := t.broadcast(t.constantAt(bits))
		v.constant = true
		return v
	}
	return vector{op: t.constantAt(bits), constant: true}
}

// predicates are false for a NaN, but for that of !=.
var predicates = map[token.Token]operand.U8{
	token.EQL: 0x00, token.NEQ: 0x04, token.LSS: 0x11, token.LEQ: 0x12, token.GEQ: 0x1d, token.GTR: 0x1e,
}

func (t *translator) compare(op token.Token, a, b vector) reg.Register {
	mask := t.newMask()
	t.VCMPPD(predicates[op], b.op, t.inRegister(a).op, mask)
	return mask
}

// signs is the mask of the sign bits. Those are all that AVX2 reads of a mask.
func (t *translator) signs(v vector) reg.Register {
	if !t.hasOpmasks() {
		return t.snapshot(v, false).(vector).op.(reg.Register)
	}
	mask := t.K()
	t.VPMOVQ2M(v.op, mask)
	return mask
}

// join combines masks by && or ||.
func (t *translator) join(op token.Token, a, b reg.Register) reg.Register {
	mask := t.newMask()
	switch {
	case t.hasOpmasks() && op == token.LAND:
		t.KANDW(a, b, mask)
	case t.hasOpmasks():
		t.KORW(a, b, mask)
	case op == token.LAND:
		t.VANDPD(a, b, mask)
	default:
		t.VORPD(a, b, mask)
	}
	return mask
}

// blend overwrites the lanes of a register that a mask selects.
func (t *translator) blend(dst operand.Op, mask reg.Register, v vector) {
	if t.hasOpmasks() {
		t.VBLENDMPD(v.op, dst, mask, dst)
	} else {
		t.VBLENDVPD(mask, v.op, dst, dst)
	}
}
