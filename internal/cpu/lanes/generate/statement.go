package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"log"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// translator turns one kernel into assembly for one target. It panics on what it
// cannot translate.
type translator struct {
	*unit
	target
	scope      map[types.Object]value
	sliceBases map[reg.Register]bool    // the bases of slices that have a name
	scaled     map[integer]reg.Register // each index times a size, within one statement
	part       int                      // which register's worth of lanes is being translated
	mask       reg.Register             // the lanes that assignments apply to; nil for all
	laneLoops  []laneLoop
	labels     int
	position   token.Pos
}

func translate(u *unit, to target, k kernel) {
	t := &translator{unit: u, target: to, scope: map[types.Object]value{}, sliceBases: map[reg.Register]bool{}}
	defer func() {
		if cause := recover(); cause != nil {
			log.Fatalf("%s: %v", t.files.Position(t.position), cause)
		}
	}()
	t.Function(k.symbol(to))
	t.Attributes(attr.NOSPLIT)
	t.Signature(gotypes.NewSignature(u.pkg, k.assemblySignature()))
	arguments := variablesOf(k.signature)
	inputs := len(arguments) - k.signature.Results().Len()
	for _, v := range arguments[:inputs] {
		if v.Name() == "g" {
			panic("the assembler takes the name g for a register")
		}
		t.define(v, t.parameter(v))
	}
	for _, v := range arguments[inputs:] {
		t.declare(v)
	}
	body, results := splitReturn(k.Body)
	t.block(body)
	for i, result := range t.evalAll(results) {
		to := t.parameter(arguments[inputs+i]).(location)
		for part, v := range result.(localVec) {
			t.VMOVUPD(v.op, to.Offset(8*t.lanes*part))
		}
	}
	t.VZEROUPPER()
	t.RET()
	t.schedule()
}

func (t *translator) parameter(v *types.Var) value {
	at := func(c gotypes.Component) operand.Mem {
		resolved, err := c.Resolve()
		check(err)
		return resolved.Addr
	}
	p := t.Param(v.Name())
	if _, ok := v.Type().Underlying().(*types.Slice); ok {
		return slice{operand.Mem{Base: t.word(at(p.Base())).register}, func() integer { return t.word(at(p.Len())) }, isPacked(v.Type())}
	}
	if isVec(v.Type()) {
		return location{operand.Mem{Base: t.word(at(p)).register}}
	}
	return t.load(location{at(p)}, v.Type())
}

func (t *translator) define(name types.Object, v value) {
	if s, ok := v.(slice); ok {
		t.sliceBases[s.first.Base] = true
	}
	t.scope[name] = t.snapshot(v, t.assigned[name] != nil)
}

// declare defines a variable as zero.
func (t *translator) declare(name types.Object) {
	if _, array := name.Type().Underlying().(*types.Array); array {
		t.scope[name] = t.zeros(name.Type())
	} else if isVector(name.Type()) {
		t.define(name, t.splat(0))
	} else {
		t.define(name, integer{})
	}
}

// zeros gives registers for a float, a Vec or an array of them.
func (t *translator) zeros(of types.Type) value {
	array, ok := of.Underlying().(*types.Array)
	if !ok {
		return t.snapshot(t.splat(0), true)
	} else if isVec(of) {
		return t.newLocal(func(int) vector { return t.splat(0) })
	}
	members := make(localArray, array.Len())
	for i := range members {
		members[i] = t.zeros(array.Elem())
	}
	return members
}

func (t *translator) newLocal(initial func(part int) vector) (registers localVec) {
	for part := range t.parts {
		registers = append(registers, t.snapshot(initial(part), true).(vector))
	}
	return registers
}

func (t *translator) block(statements []ast.Stmt) {
	for _, s := range statements {
		t.statement(s)
	}
}

func (t *translator) statement(s ast.Stmt) {
	if s == nil {
		return
	}
	t.position, t.scaled = s.Pos(), map[integer]reg.Register{}
	defer func() { clear(t.scaled) }()
	switch s := s.(type) {
	case *ast.BlockStmt:
		t.block(s.List)
	case *ast.ExprStmt:
		t.locate(s.X)
	case *ast.DeclStmt:
		t.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		t.assignment(s)
	case *ast.IncDecStmt:
		t.ADDQ(immediate(map[token.Token]int64{token.INC: 1, token.DEC: -1}[s.Tok]), t.locate(s.X).(integer).register)
	case *ast.IfStmt:
		t.ifStmt(s)
	case *ast.SwitchStmt:
		t.switchStmt(s)
	case *ast.ForStmt:
		t.forLoop(s)
	case *ast.RangeStmt:
		t.rangeLoop(s)
	default:
		panic("unsupported statement")
	}
}

func (t *translator) declaration(d *ast.GenDecl) {
	if d.Tok == token.CONST {
		return
	}
	for _, spec := range d.Specs {
		if spec.(*ast.ValueSpec).Values != nil {
			panic("use := to give a variable a value")
		}
		for _, name := range spec.(*ast.ValueSpec).Names {
			t.declare(t.Uses[name])
		}
	}
}

func (t *translator) assignment(s *ast.AssignStmt) {
	if s.Tok != token.DEFINE && s.Tok != token.ASSIGN {
		t.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, s.Rhs[0])
		return
	}
	values := t.evalAll(s.Rhs)
	for i, v := range values {
		if len(values) > 1 && s.Tok == token.ASSIGN {
			values[i] = t.snapshot(v, false)
		}
	}
	for i, left := range s.Lhs {
		name, _ := left.(*ast.Ident)
		switch {
		case name != nil && name.Name == "_":
		case s.Tok == token.ASSIGN:
			t.store(t.locate(left), values[i])
		case t.Uses[name].Pos() != name.Pos():
			panic(name.Name + " is declared again")
		case isVec(t.Uses[name].Type()):
			t.scope[t.Uses[name]] = t.newLocal(func(part int) vector { return t.partOf(values[i], part) })
		default:
			t.define(t.Uses[name], values[i])
		}
	}
}

// partOf gives some lanes of a Vec.
func (t *translator) partOf(v value, part int) vector {
	if registers, ok := v.(localVec); ok {
		return registers[part]
	}
	return vector{op: v.(location).Offset(8 * t.lanes * part)}
}

func (t *translator) update(left ast.Expr, op token.Token, right ast.Expr) {
	target := t.locate(left)
	if n, ok := target.(integer); ok {
		t.store(n, t.integerArithmetic(op, n, t.integer(right)))
		return
	}
	old := target.(vector)
	if old.access == variable && t.mask == nil {
		old.access = temporary // it is about to be replaced
	}
	t.store(target, t.arithmetic(op, old, right))
}

func (t *translator) store(target, v value) {
	if to, ok := target.(vector); ok {
		t.storeVector(to, v.(vector))
		return
	}
	if t.mask != nil {
		panic("only a lane's own numbers can be set under a condition on them")
	}
	if to, ok := target.(integer); ok {
		t.setInteger(to.register, v.(integer))
		return
	}
	for part := range t.parts {
		t.storeVector(t.partOf(target, part), t.partOf(v, part))
	}
}

func (t *translator) storeVector(to, v vector) {
	if t.mask != nil {
		merged := t.inRegister(to)
		t.blend(merged.op, t.mask, v)
		v = merged
	}
	if operand.IsMem(to.op) {
		v = t.inRegister(v)
	}
	if v.op != to.op {
		t.VMOVUPD(v.op, to.op)
	}
}
