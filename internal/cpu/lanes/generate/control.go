package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"math/big"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (t *translator) newLabel(purpose string) string {
	t.labels++
	return fmt.Sprint(purpose, t.labels)
}

func (t *translator) loop(test func(again string), body func()) {
	again, entry := t.newLabel("loop"), t.newLabel("test")
	t.JMP(operand.LabelRef(entry))
	t.Label(again)
	body()
	t.Label(entry)
	clear(t.scaled)
	test(again)
}

// eachPart translates the body of a loop over the lanes once for each register that they fill.
func (t *translator) eachPart(lane types.Object, body ast.Stmt) {
	t.scope[lane] = laneIndex{}
	first := len(t.function().Nodes)
	for t.part = range t.parts {
		t.statement(body)
	}
	if t.parts == 2 {
		t.laneLoops = append(t.laneLoops, laneLoop{first, len(t.function().Nodes)})
	}
}

// forLoop knows that a counter which only the last clause changes is fixed within the body.
func (t *translator) forLoop(s *ast.ForStmt) {
	t.statement(s.Init)
	t.loop(func(again string) { t.branch(s.Cond, true, again) }, func() {
		outer := maps.Clone(t.scope)
		for name, v := range outer {
			if n, ok := v.(integer); ok && !t.assigns(s.Body, name) {
				n.access = fixed
				t.scope[name] = n
			}
		}
		t.statement(s.Body)
		t.scope = outer
		t.statement(s.Post)
	})
}

// rangeLoop unrolls a loop over a number that is known by now.
func (t *translator) rangeLoop(s *ast.RangeStmt) {
	key := t.Uses[s.Key.(*ast.Ident)]
	if name := types.ExprString(s.X); name == "Width" || name == "lanes.Width" {
		t.eachPart(key, s.Body)
		return
	}
	var elements slice
	var element types.Type
	over := t.eval(s.X)
	if _, counted := over.(integer); !counted {
		elements, element = t.sequence(over, t.TypeOf(s.X))
		over = elements.length()
	}
	count := t.snapshot(over, false).(integer)
	if count.register == nil && element == nil {
		for i := range count.offset {
			t.scope[key] = integer{offset: i}
			t.statement(s.Body)
		}
		return
	}
	// What the body derives from the counter is gone by the time that it changes.
	i, stride := integer{register: t.scratchInteger(integer{})}, t.stride(s, element)
	if t.scope[key] = i; stride > 1 {
		t.scope[key], count = counter{i.register, stride}, t.multiply(count, stride)
	}
	t.loop(func(again string) { t.jump(token.LSS, i, count, again) }, func() {
		if clear(t.scaled); s.Value != nil {
			t.define(t.Uses[s.Value.(*ast.Ident)], t.load(location{t.element(elements, t.scope[key], element)}, element))
		}
		t.statement(s.Body)
		t.ADDQ(immediate(stride), i.register)
	})
}

// stride divides the size of all that a loop's counter indexes. It is 1 if the counter has another use.
func (t *translator) stride(s *ast.RangeStmt, element types.Type) int64 {
	stride, others := new(big.Int), 0
	include := func(of types.Type) { stride.GCD(nil, nil, stride, big.NewInt(sizes.Sizeof(of))) }
	isKey := func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		return ok && t.Uses[name] == t.Uses[s.Key.(*ast.Ident)]
	}
	if s.Value != nil {
		include(element)
	}
	for node := range ast.Preorder(s.Body) {
		if e, ok := node.(*ast.IndexExpr); ok && isKey(e.Index) {
			include(t.TypeOf(e))
			others--
		} else if isKey(node) {
			others++
		}
	}
	if others > 0 {
		return 1
	}
	return max(1, stride.Int64())
}

// ifStmt masks the assignments under a condition on floats, and branches on any other.
func (t *translator) ifStmt(s *ast.IfStmt) {
	t.statement(s.Init)
	if t.varies(s.Cond) {
		if s.Else != nil {
			panic("a condition on floats cannot have an else")
		}
		outer := t.mask
		if t.mask = t.lanesWhere(s.Cond); outer != nil {
			t.mask = t.join(token.LAND, outer, t.mask)
		}
		t.statement(s.Body)
		t.mask = outer
		return
	}
	if holds, known := t.decide(s.Cond); holds {
		t.statement(s.Body)
		return
	} else if known {
		t.statement(s.Else)
		return
	}
	otherwise, end := t.newLabel("else"), t.newLabel("end")
	t.branch(s.Cond, false, otherwise)
	if t.statement(s.Body); s.Else == nil {
		t.Label(otherwise)
		return
	}
	t.JMP(operand.LabelRef(end))
	t.Label(otherwise)
	t.statement(s.Else)
	t.Label(end)
}

// decide knows the outcome where a variable that stands for a constant is compared with one.
func (t *translator) decide(condition ast.Expr) (holds, known bool) {
	if e, ok := condition.(*ast.BinaryExpr); ok && t.Types[e.Y].Value != nil {
		name, _ := e.X.(*ast.Ident)
		if n, ok := t.scope[t.Uses[name]].(integer); ok && n.register == nil {
			return constant.Compare(constant.MakeInt64(n.offset), e.Op, t.Types[e.Y].Value), true
		}
	}
	return false, false
}

// switchStmt is a switch on an integer, with one value in each case and any default last.
func (t *translator) switchStmt(s *ast.SwitchStmt) {
	t.statement(s.Init)
	tag, end := t.snapshot(t.integer(s.Tag), false).(integer), t.newLabel("end")
	for _, statement := range s.Body.List {
		clause, next := statement.(*ast.CaseClause), t.newLabel("case")
		if len(clause.List) > 1 {
			panic("a case can have only one value")
		}
		for _, e := range clause.List {
			t.jump(token.NEQ, tag, t.integer(e), next)
		}
		t.block(clause.Body)
		t.JMP(operand.LabelRef(end))
		t.Label(next)
	}
	t.Label(end)
}

func (t *translator) varies(condition ast.Expr) bool {
	e, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	return isSignbit(condition) || ok && (isVector(t.TypeOf(e.X)) || t.varies(e.X))
}

func isSignbit(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	return ok && types.ExprString(call.Fun) == "math.Signbit"
}

func (t *translator) lanesWhere(condition ast.Expr) reg.Register {
	if isSignbit(condition) {
		return t.signs(t.inRegister(t.vector(condition.(*ast.CallExpr).Args[0])))
	}
	e := ast.Unparen(condition).(*ast.BinaryExpr)
	if e.Op == token.LAND || e.Op == token.LOR {
		return t.join(e.Op, t.lanesWhere(e.X), t.lanesWhere(e.Y))
	}
	return t.compare(e.Op, t.vector(e.X), t.vector(e.Y))
}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// branch jumps if a bool, or a comparison of integers, has the given outcome.
func (t *translator) branch(condition ast.Expr, outcome bool, label string) {
	e, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	if !ok {
		t.jump(map[bool]token.Token{true: token.NEQ, false: token.EQL}[outcome], t.integer(condition), integer{}, label)
		return
	}
	op := e.Op
	if !outcome {
		op = opposites[op]
	}
	t.jump(op, t.integer(e.X), t.integer(e.Y), label)
}

func (t *translator) jump(op token.Token, a, b integer, label string) {
	t.CMPQ(t.register(a), t.operand(b))
	map[token.Token]func(operand.Op){
		token.EQL: t.JEQ, token.NEQ: t.JNE, token.LSS: t.JLT, token.GEQ: t.JGE, token.GTR: t.JGT, token.LEQ: t.JLE,
	}[op](operand.LabelRef(label))
}
