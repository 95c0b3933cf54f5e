package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

func (t *translator) eval(e ast.Expr) value { return t.load(t.locate(e), t.TypeOf(e)) }

func (t *translator) vector(e ast.Expr) vector { return t.eval(e).(vector) }

func (t *translator) integer(e ast.Expr) integer { return t.eval(e).(integer) }

// locate evaluates an expression, short of loading it.
func (t *translator) locate(e ast.Expr) value {
	if known := t.Types[e]; known.Value != nil {
		return t.literal(known)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return t.scope[t.Uses[e]]
	case *ast.StarExpr:
		return location(t.eval(e.X).(pointer))
	case *ast.SelectorExpr:
		v, _ := t.follow(e.X, t.Selections[e].Index())
		return v
	case *ast.IndexExpr:
		return t.indexed(e)
	case *ast.SliceExpr:
		return t.sliced(e)
	case *ast.CallExpr:
		return t.call(e)
	case *ast.BinaryExpr:
		if isVector(t.TypeOf(e)) {
			return t.binary(e)
		}
		return t.integerArithmetic(e.Op, t.integer(e.X), t.integer(e.Y))
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return t.address(t.locate(e.X))
		case token.SUB:
			return t.apply(t.VXORPD, t.vector(e.X), t.splat(1<<63))
		}
	}
	panic("unsupported expression")
}

// address points to a value in memory, and leaves any other as it is. It folds a base
// that was loaded for it into the index, to save a register.
func (t *translator) address(v value) value {
	at, inMemory := v.(location)
	if !inMemory {
		return v
	}
	if at.Index == nil || t.sliceBases[at.Base] {
		return pointer(at)
	}
	r := t.GP64()
	t.LEAQ(operand.Mem{Base: at.Base, Index: at.Index, Scale: at.Scale}, r)
	return pointer{operand.Mem{Base: r, Disp: at.Disp}}
}

func (t *translator) literal(known types.TypeAndValue) value {
	switch kindOf(known.Type) {
	case types.Float64:
		x, _ := constant.Float64Val(known.Value)
		return t.splat(math.Float64bits(x))
	case types.Uint64:
		bits, _ := constant.Uint64Val(constant.ToInt(known.Value))
		return t.splat(bits)
	case types.Bool:
		if constant.BoolVal(known.Value) {
			return integer{offset: 1}
		}
		return integer{}
	}
	n, _ := constant.Int64Val(constant.ToInt(known.Value))
	return integer{offset: n}
}

// receiver is the address of the struct that a method is called on.
func (t *translator) receiver(e *ast.SelectorExpr) value {
	path := t.Selections[e].Index()
	return t.address(t.load(t.follow(e.X, path[:len(path)-1])))
}

// follow goes down a path of fields.
func (t *translator) follow(from ast.Expr, path []int) (value, types.Type) {
	v, of := t.locate(from), t.TypeOf(from)
	for _, i := range path {
		if to, ok := of.Underlying().(*types.Pointer); ok {
			v, of = location(t.load(v, of).(pointer)), to.Elem()
		}
		fields := slices.Collect(of.Underlying().(*types.Struct).Fields())
		offset := sizes.Offsetsof(fields)[i]
		t.layout["Offsetof("+t.typeString(of)+"{}."+fields[i].Name()+")"] = offset
		v, of = location{v.(location).Offset(int(offset))}, fields[i].Type()
	}
	return v, of
}

// sequence views a slice, an array or a pointer to one as a slice, and gives its element type.
func (t *translator) sequence(v value, of types.Type) (slice, types.Type) {
	switch of := of.Underlying().(type) {
	case *types.Pointer:
		return t.sequence(location(v.(pointer)), of.Elem())
	case *types.Array:
		return slice{first: v.(location).Mem, length: func() integer { return integer{offset: of.Len()} }}, of.Elem()
	}
	return v.(slice), of.Underlying().(*types.Slice).Elem()
}

func (t *translator) indexed(e *ast.IndexExpr) value {
	x := t.eval(e.X)
	switch x := x.(type) {
	case localVec:
		_ = t.eval(e.Index).(laneIndex)
		return x[t.part]
	case localArray:
		i := t.integer(e.Index)
		if i.register != nil {
			panic("the index of an array variable must be known")
		}
		return x[i.offset]
	}
	s, element := t.sequence(x, t.TypeOf(e.X))
	i := t.eval(e.Index)
	if i == (laneIndex{}) {
		return vector{op: s.first.Offset(8 * t.lanes * t.part)}
	}
	return location{t.element(s, i, element)}
}

func (t *translator) sliced(e *ast.SliceExpr) (part slice) {
	s, element := t.sequence(t.eval(e.X), t.TypeOf(e.X))
	var first value = integer{}
	if e.Low != nil {
		first = t.eval(e.Low)
	}
	low, counted := first.(integer)
	if !counted { // a slice from a Place on has no length
		return slice{first: t.element(s, first, element), packed: s.packed}
	}
	if low.access == temporary {
		low.access = fixed // it is used twice
	}
	part = slice{operand.Mem{Base: t.GP64()}, t.lengthFrom(low, s, e.High), s.packed}
	t.LEAQ(t.element(s, low, element), part.first.Base)
	return part
}

func (t *translator) lengthFrom(low integer, s slice, high ast.Expr) func() integer {
	if high != nil {
		length := t.snapshot(t.integerArithmetic(token.SUB, t.integer(high), low), false).(integer)
		return func() integer { return length }
	}
	skipped := t.snapshot(low, false).(integer)
	return func() integer { return t.integerArithmetic(token.SUB, s.length(), skipped) }
}

func (t *translator) call(e *ast.CallExpr) value {
	if t.Types[e.Fun].IsType() {
		if isVector(t.TypeOf(e)) || isVector(t.TypeOf(e.Args[0])) {
			panic("only integers can be converted")
		}
		return t.eval(e.Args[0])
	}
	var callee types.Object
	var receiver tuple
	switch f := e.Fun.(type) {
	case *ast.Ident:
		callee = t.Uses[f]
	case *ast.SelectorExpr:
		if callee = t.Uses[f.Sel]; t.Selections[f] != nil {
			receiver = tuple{t.receiver(f)}
		}
	}
	name := callee.Name()
	if function, ok := callee.(*types.Func); ok {
		name = function.FullName()
	}
	if name == "("+lanesPath+".Place).Index" {
		return counter{t.register(t.snapshot(receiver[0], false).(integer)), width}
	}
	if body := t.functions[name]; body != nil {
		return t.inline(body, append(receiver, t.evalAll(e.Args)...))
	}
	return t.intrinsic(name, e.Args)
}

func (t *translator) intrinsic(name string, arguments []ast.Expr) value {
	x := t.eval(arguments[0])
	switch name {
	case "len":
		s, _ := t.sequence(x, t.TypeOf(arguments[0]))
		return s.length()
	case "min", "max":
		for _, other := range arguments[1:] {
			x = t.minMax(name, x, t.eval(other))
		}
		return x
	case "math.Abs":
		return t.apply(t.VANDPD, x.(vector), t.splat(1<<63-1))
	case "math.Sqrt":
		r := t.newVector()
		t.VSQRTPD(x.(vector).op, r)
		return vector{op: r, access: temporary}
	case "math.Float64bits", "math.Float64frombits":
		return x
	}
	panic("cannot call " + name)
}

// inline translates a function in place. Its only return is its last statement.
func (t *translator) inline(f *ast.FuncDecl, arguments tuple) value {
	variables := variablesOf(t.Uses[f.Name].Type().(*types.Signature))
	for i, v := range arguments {
		t.define(variables[i], v)
	}
	for _, result := range variables[len(arguments):] {
		if t.assigned[result] != nil || isVec(result.Type()) {
			t.declare(result)
		}
	}
	body, last := splitReturn(f.Body)
	t.block(body)
	results := t.evalAll(last)
	if len(results) == 1 {
		return results[0]
	}
	return results
}

func splitReturn(body *ast.BlockStmt) ([]ast.Stmt, []ast.Expr) {
	if last, ok := body.List[len(body.List)-1].(*ast.ReturnStmt); ok {
		return body.List[:len(body.List)-1], last.Results
	}
	return body.List, nil
}

func (t *translator) evalAll(list []ast.Expr) (values tuple) {
	for _, e := range list {
		v := t.eval(e)
		if several, ok := v.(tuple); ok {
			return several
		}
		values = append(values, v)
	}
	return values
}
