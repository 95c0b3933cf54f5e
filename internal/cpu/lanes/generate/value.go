package main

import (
	"go/types"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// value is what an expression comes to: one of the types below.
type value any

// access says who may write to a register.
type access int

const (
	fixed     access = iota // nobody
	temporary               // whoever uses the value
	variable                // an assignment
)

type (
	// integer is a register, if there is one, plus an offset. It is the same in all lanes.
	integer struct {
		register reg.Register
		offset   int64
		access
	}
	// vector is a float64 or uint64 for each lane of the current part.
	vector struct {
		op operand.Op
		access
		constant bool
	}
	// localVec is a Vec variable, with a register for each part.
	localVec []vector
	// localArray is an array variable of floats or Vecs, all in registers.
	localArray []value
	// counter is an integer that only indexes: a lanes.Place, or the variable of some loops.
	// The register holds it times a stride, which saves a product for each address.
	counter struct {
		register reg.Register
		stride   int64
	}
	// laneIndex is the variable of a loop over the lanes.
	laneIndex struct{}
	// location holds a value that has not been loaded.
	location struct{ operand.Mem }
	pointer  struct{ operand.Mem }
	slice    struct {
		first  operand.Mem
		length func() integer
		packed bool // its Vecs take only the room of the lanes in use
	}
	tuple []value
)

var sizes = types.SizesFor("gc", "amd64")

func isVec(t types.Type) bool {
	return types.Identical(t, types.NewArray(types.Typ[types.Float64], width))
}

func isPacked(t types.Type) bool { return t.String() == lanesPath+".Packed" }

func kindOf(t types.Type) types.BasicKind {
	if basic, ok := types.Default(t).Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

func isVector(t types.Type) bool { return kindOf(t) == types.Float64 || kindOf(t) == types.Uint64 }

func immediate(n int64) operand.Op {
	if n == int64(int8(n)) {
		return operand.I8(n)
	}
	return operand.I32(n)
}

func (t *translator) word(from operand.Op) integer {
	r := t.GP64()
	t.MOVQ(from, r)
	return integer{register: r, access: temporary}
}

// load reads a value of a type, if it is still in memory. Arrays and structs stay there.
func (t *translator) load(v value, of types.Type) value {
	at, ok := v.(location)
	if !ok {
		return v
	}
	switch of.Underlying().(type) {
	case *types.Array, *types.Struct:
		return at
	case *types.Pointer:
		return pointer{operand.Mem{Base: t.word(at.Mem).register}}
	case *types.Slice:
		return slice{operand.Mem{Base: t.word(at.Mem).register}, func() integer { return t.word(at.Offset(8)) }, isPacked(of)}
	}
	r := t.GP64()
	switch kindOf(of) {
	case types.Float64:
		return t.broadcast(at.Mem)
	case types.Int:
		t.MOVQ(at.Mem, r)
	case types.Int32:
		t.MOVLQSX(at.Mem, r)
	case types.Bool:
		t.MOVBQZX(at.Mem, r)
	default:
		panic("cannot load a " + of.String())
	}
	return integer{register: r, access: temporary}
}

func (t *translator) broadcast(from operand.Mem) vector {
	r := t.newVector()
	if t.lanes == 2 {
		t.VMOVDDUP(from, r)
	} else {
		t.VBROADCASTSD(from, r)
	}
	return vector{op: r, access: temporary}
}

func (t *translator) inRegister(v vector) vector {
	if operand.IsMem(v.op) {
		return t.scratch(v)
	}
	return v
}

// scratch gives a register that holds v and may be overwritten.
func (t *translator) scratch(v vector) vector {
	r := v.op
	if v.access != temporary {
		r = t.newVector()
		t.VMOVUPD(v.op, r)
	}
	return vector{op: r, access: temporary}
}

// setInteger makes a register hold n.
func (t *translator) setInteger(r reg.Register, n integer) {
	switch {
	case n.register == nil:
		t.MOVQ(operand.I32(n.offset), r)
	case n.offset != 0:
		t.LEAQ(operand.Mem{Base: n.register, Disp: int(n.offset)}, r)
	case n.register != r:
		t.MOVQ(n.register, r)
	}
}

// scratchInteger gives a register that holds n and may be overwritten.
func (t *translator) scratchInteger(n integer) reg.Register {
	r := n.register
	if n.access != temporary || r == nil {
		r = t.GP64()
	}
	t.setInteger(r, n)
	return r
}

// register gives a register that holds n, offset included.
func (t *translator) register(n integer) reg.Register {
	if n.register != nil && n.offset == 0 {
		return n.register
	}
	return t.scratchInteger(n)
}

// operand gives n as an immediate, or else in a register.
func (t *translator) operand(n integer) operand.Op {
	if n.register == nil {
		return immediate(n.offset)
	}
	return t.register(n)
}

// snapshot makes a value safe from later assignments. With changing, it has a
// register of its own.
func (t *translator) snapshot(v value, changing bool) value {
	writer := fixed
	if changing {
		writer = variable
	}
	switch v := v.(type) {
	case integer:
		if changing || v.access == variable {
			return integer{register: t.scratchInteger(v), access: writer}
		}
		return integer{register: v.register, offset: v.offset}
	case vector:
		if changing || v.access == variable || operand.IsMem(v.op) && !v.constant {
			v = t.scratch(v)
		}
		v.access = writer
		return v
	}
	if changing {
		panic("only numbers can be assigned to")
	}
	return v
}

// element is the address of entry i of an array. It depends on no variable.
func (t *translator) element(s slice, index value, of types.Type) operand.Mem {
	size := t.sizeOf(of)
	if s.packed {
		size = int64(8 * t.lanes * t.parts)
	}
	i, plain := index.(integer)
	if !plain && size%index.(counter).stride != 0 {
		panic("a loop over Vecs cannot index Packed ones")
	} else if !plain {
		i, size = integer{register: index.(counter).register}, size/index.(counter).stride
	}
	at := s.first.Offset(int(i.offset * size))
	if i.offset = 0; i.register == nil {
		return at
	}
	if at.Index != nil {
		base := t.GP64()
		t.LEAQ(at, base)
		at = operand.Mem{Base: base}
	}
	if size <= 8 && size&(size-1) == 0 {
		return at.Idx(t.snapshot(i, false).(integer).register, uint8(size))
	}
	key := integer{register: i.register, offset: size}
	if t.scaled[key] == nil {
		t.scaled[key] = t.multiply(i, size).register
	}
	return at.Idx(t.scaled[key], 1)
}

func (t *translator) sizeOf(of types.Type) int64 {
	size := sizes.Sizeof(of)
	if _, named := types.Unalias(of).(*types.Named); named {
		t.layout["Sizeof(*new("+t.typeString(of)+"))"] = size
	}
	return size
}
