// Command generate translates the kernels of the packages that it is given from
// Go to AVX2 and AVX-512 assembly. docs/cpu.md says what a kernel may contain.
package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// directive marks a kernel, and names the function that chooses among its versions.
const directive = "//lanes:kernel "

// program is the source of the kernels, and of all that they may call.
type program struct {
	types.Info
	files     *token.FileSet
	functions map[string]*ast.FuncDecl // by full name
	kernels   map[*types.Package][]kernel
	assigned  map[types.Object][]token.Pos // where each variable changes after its definition
}

type kernel struct {
	*ast.FuncDecl
	name      string
	signature *types.Signature
}

func main() {
	log.SetFlags(0)
	p := &program{files: token.NewFileSet(), functions: map[string]*ast.FuncDecl{}}
	p.kernels, p.assigned = map[*types.Package][]kernel{}, map[types.Object][]token.Pos{}
	p.Types, p.Selections = map[ast.Expr]types.TypeAndValue{}, map[*ast.SelectorExpr]*types.Selection{}
	p.Uses = map[*ast.Ident]types.Object{}
	elementary := p.load(".", "./elementary")[0].PkgPath
	loaded := p.load(os.Args[1], os.Args[2:]...)
	for _, name := range []string{"math.Exp2", "math.Exp", "math.Log", lanesPath + ".SubtractProduct"} {
		p.functions[name] = p.functions[elementary+path.Ext(name)]
	}
	for _, pkg := range loaded {
		if kernels := p.kernels[pkg.Types]; len(kernels) > 0 {
			u := newUnit(p, pkg.Types)
			write(pkg, "kernels_amd64.s", u.assemble(kernels))
			write(pkg, "kernels_amd64.go", u.dispatchers(kernels, targets))
			write(pkg, "kernels_other.go", u.dispatchers(kernels, nil))
		}
	}
}

// load passes over type errors, since the generated files may be stale or missing.
func (p *program) load(dir string, patterns ...string) []*packages.Package {
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.LoadSyntax, Dir: dir, Fset: p.files, Env: append(os.Environ(), "GOARCH=amd64"),
	}, patterns...)
	check(err)
	for _, pkg := range loaded {
		maps.Copy(p.Types, pkg.TypesInfo.Types)
		maps.Copy(p.Selections, pkg.TypesInfo.Selections)
		maps.Copy(p.Uses, pkg.TypesInfo.Uses)
		maps.Copy(p.Uses, pkg.TypesInfo.Defs)
		for _, file := range pkg.Syntax {
			ast.Inspect(file, p.index)
		}
	}
	return loaded
}

// index notes the functions and the assignments to variables.
func (p *program) index(node ast.Node) bool {
	var left []ast.Expr
	switch node := node.(type) {
	case *ast.FuncDecl:
		p.addFunction(node)
	case *ast.AssignStmt:
		left = node.Lhs
	case *ast.IncDecStmt:
		left = []ast.Expr{node.X}
	}
	for _, target := range left {
		name, _ := target.(*ast.Ident)
		if v := p.Uses[name]; v != nil && v.Pos() != name.Pos() {
			p.assigned[v] = append(p.assigned[v], name.Pos())
		}
	}
	return true
}

func (p *program) assigns(block ast.Node, name types.Object) bool {
	return slices.ContainsFunc(p.assigned[name], func(at token.Pos) bool { return block.Pos() <= at && at < block.End() })
}

func (p *program) addFunction(f *ast.FuncDecl) {
	function, ok := p.Uses[f.Name].(*types.Func)
	if !ok {
		return
	}
	p.functions[function.FullName()] = f
	if f.Doc == nil {
		return
	}
	if name, ok := strings.CutPrefix(f.Doc.List[len(f.Doc.List)-1].Text, directive); ok {
		if f.Recv == nil {
			log.Fatalf("the kernel %s is not a method of a type that has a lanes.Unit", name)
		}
		p.kernels[function.Pkg()] = append(p.kernels[function.Pkg()], kernel{f, name, function.Signature()})
		p.functions[strings.TrimSuffix(function.FullName(), f.Name.Name)+name] = f // so that other kernels can call it
	}
}

// variablesOf lists a function's receiver, parameters and results, which are the arguments of its assembly.
func variablesOf(s *types.Signature) (all []*types.Var) {
	if s.Recv() != nil {
		all = append(all, s.Recv())
	}
	all = slices.AppendSeq(all, s.Params().Variables())
	return slices.AppendSeq(all, s.Results().Variables())
}

// assemblySignature passes each Vec by its address.
func (k kernel) assemblySignature() *types.Signature {
	arguments := variablesOf(k.signature)
	for i, v := range arguments {
		if isVec(v.Type()) {
			arguments[i] = types.NewParam(token.NoPos, v.Pkg(), v.Name(), types.NewPointer(v.Type()))
		}
	}
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(arguments...), nil, false)
}

func write(pkg *packages.Package, name string, text []byte) {
	check(os.WriteFile(filepath.Join(pkg.Dir, name), text, 0o666))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
