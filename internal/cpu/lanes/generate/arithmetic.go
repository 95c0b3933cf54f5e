package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
)

type instruction = func(...operand.Op)

// apply is a ∘ b.
func (t *translator) apply(op instruction, a, b vector) vector {
	r := a.op
	if a.access != temporary {
		r = t.newVector()
	}
	op(b.op, t.inRegister(a).op, r)
	return vector{op: r, access: temporary}
}

// commute is apply for an operation whose operands may swap.
func (t *translator) commute(op instruction, a, b vector) vector {
	if operand.IsMem(a.op) {
		a, b = b, a
	}
	return t.apply(op, a, b)
}

// product gives the factors of an expression that multiplies floats at run time.
func (t *translator) product(e ast.Expr) (*ast.BinaryExpr, bool) {
	p, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return p, ok && p.Op == token.MUL && t.Types[p].Value == nil && kindOf(t.TypeOf(p)) == types.Float64
}

// binary fuses a product with the sum that it is part of, as Go allows.
func (t *translator) binary(e *ast.BinaryExpr) vector {
	_, second := t.product(e.Y)
	if p, first := t.product(e.X); first && !second && (e.Op == token.ADD || e.Op == token.SUB) {
		if e.Op == token.ADD {
			return t.fuse(t.VFMADD231PD, t.VFMADD213PD, p, t.vector(e.Y))
		}
		return t.fuse(t.VFMSUB231PD, t.VFMSUB213PD, p, t.vector(e.Y))
	}
	return t.arithmetic(e.Op, t.vector(e.X), e.Y)
}

// fuse overwrites the addend or a factor, whichever costs no copy.
func (t *translator) fuse(ontoAddend, ontoFactor instruction, p *ast.BinaryExpr, addend vector) vector {
	a, b := t.vector(p.X), t.vector(p.Y)
	if b.access == temporary || operand.IsMem(a.op) {
		a, b = b, a
	}
	if addend.access != temporary && a.access == temporary && !operand.IsMem(b.op) {
		ontoFactor(addend.op, b.op, a.op)
		return t.scratch(a)
	}
	addend = t.scratch(addend)
	ontoAddend(b.op, t.inRegister(a).op, addend.op)
	return addend
}

func (t *translator) arithmetic(op token.Token, a vector, right ast.Expr) vector {
	if p, ok := t.product(right); ok && op == token.ADD {
		return t.fuse(t.VFMADD231PD, t.VFMADD213PD, p, a)
	} else if ok && op == token.SUB {
		return t.fuse(t.VFNMADD231PD, t.VFNMADD213PD, p, a)
	}
	if shift, ok := map[token.Token]instruction{token.SHL: t.VPSLLQ, token.SHR: t.VPSRLQ}[op]; ok {
		count, _ := constant.Uint64Val(constant.ToInt(t.Types[right].Value))
		return t.apply(shift, a, vector{op: operand.U8(count)})
	}
	b := t.vector(right)
	if kindOf(t.TypeOf(right)) == types.Uint64 {
		return t.commute(map[token.Token]instruction{token.ADD: t.VPADDQ, token.AND: t.VANDPD, token.OR: t.VORPD}[op], a, b)
	}
	if ordered, ok := map[token.Token]instruction{token.SUB: t.VSUBPD, token.QUO: t.VDIVPD}[op]; ok {
		return t.apply(ordered, a, b)
	}
	return t.commute(map[token.Token]instruction{token.ADD: t.VADDPD, token.MUL: t.VMULPD}[op], a, b)
}

// minMax is min or max. As in Go a NaN wins, but the instructions pass on only
// that of their second operand.
func (t *translator) minMax(name string, x, y value) value {
	op, move := t.VMINPD, t.CMOVQGT
	if name == "max" {
		op, move = t.VMAXPD, t.CMOVQLT
	}
	if n, ok := x.(integer); ok {
		r, other := t.scratchInteger(n), t.register(y.(integer))
		t.CMPQ(r, other)
		move(other, r)
		return integer{register: r, access: temporary}
	}
	a, b := x.(vector), y.(vector)
	if b.constant {
		return t.apply(op, b, a)
	}
	a.access, b.access = fixed, fixed // each is used twice
	return t.apply(t.VORPD, t.apply(op, a, b), t.apply(op, b, a))
}

func (t *translator) integerArithmetic(op token.Token, a, b integer) integer {
	switch known := b.register == nil; {
	case known && op == token.ADD:
		a.offset += b.offset
		return a
	case known && op == token.SUB:
		a.offset -= b.offset
		return a
	case known && op == token.MUL:
		return t.multiply(a, b.offset)
	case op == token.MUL && a.register == nil:
		return t.multiply(b, a.offset)
	case op == token.SUB && a.register == b.register:
		return integer{offset: a.offset - b.offset}
	}
	r := t.scratchInteger(a)
	map[token.Token]func(from, to operand.Op){token.ADD: t.ADDQ, token.SUB: t.SUBQ, token.AND: t.ANDQ}[op](t.operand(b), r)
	return integer{register: r, access: temporary}
}

func (t *translator) multiply(n integer, by int64) integer {
	switch {
	case n.register == nil:
		return integer{offset: n.offset * by}
	case by == 1:
		return n
	case by > 0 && by&(by-1) == 0 && n.access == temporary:
		r := t.scratchInteger(n)
		t.SHLQ(operand.U8(bits.TrailingZeros64(uint64(by))), r)
		return integer{register: r, access: temporary}
	}
	r := t.GP64()
	t.IMUL3Q(operand.U32(uint32(by)), t.register(n), r)
	return integer{register: r, access: temporary}
}
