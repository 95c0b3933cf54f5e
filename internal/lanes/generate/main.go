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
	assigned  map[types.Object]bool    // the variables that change after their definition
}

type kernel struct {
	*ast.FuncDecl
	name      string
	signature *types.Signature
}

func main() {
	log.SetFlags(0)
	p := &program{files: token.NewFileSet(), functions: map[string]*ast.FuncDecl{}, assigned: map[types.Object]bool{}}
	p.Types, p.Selections = map[ast.Expr]types.TypeAndValue{}, map[*ast.SelectorExpr]*types.Selection{}
	p.Uses = map[*ast.Ident]types.Object{}
	elementary := p.load(".", "./elementary")[0].PkgPath
	loaded, found := p.load(os.Args[1], os.Args[2:]...), map[*packages.Package][]kernel{}
	for _, pkg := range loaded {
		found[pkg] = p.kernels(pkg)
	}
	for _, name := range []string{"math.Exp2", "math.Exp", "math.Log", lanesPath + ".SubtractProduct"} {
		p.functions[name] = p.functions[elementary+path.Ext(name)]
	}
	for pkg, kernels := range found {
		if len(kernels) > 0 {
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

func (p *program) index(node ast.Node) bool {
	if f, ok := node.(*ast.FuncDecl); ok {
		if function, ok := p.Uses[f.Name].(*types.Func); ok {
			p.functions[function.FullName()] = f
		}
	}
	for _, name := range p.changedBy(node) {
		p.assigned[name] = true
	}
	return true
}

// changedBy lists the variables that a statement assigns to, other than by defining them.
func (p *program) changedBy(node ast.Node) (changed []types.Object) {
	var left []ast.Expr
	switch node := node.(type) {
	case *ast.AssignStmt:
		left = node.Lhs
	case *ast.IncDecStmt:
		left = []ast.Expr{node.X}
	}
	for _, target := range left {
		if name, ok := target.(*ast.Ident); ok && p.Uses[name] != nil && p.Uses[name].Pos() != name.Pos() {
			changed = append(changed, p.Uses[name])
		}
	}
	return changed
}

func (p *program) assigns(block ast.Node, name types.Object) bool {
	for node := range ast.Preorder(block) {
		if slices.Contains(p.changedBy(node), name) {
			return true
		}
	}
	return false
}

func (p *program) kernels(pkg *packages.Package) (kernels []kernel) {
	for _, file := range pkg.Syntax {
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Doc != nil {
				if name, ok := strings.CutPrefix(f.Doc.List[len(f.Doc.List)-1].Text, directive); ok {
					if f.Recv == nil {
						log.Fatalf("the kernel %s is not a method of a type that has a lanes.Unit", name)
					}
					function := p.Uses[f.Name].(*types.Func)
					kernels = append(kernels, kernel{f, name, function.Signature()})
					p.functions[strings.TrimSuffix(function.FullName(), f.Name.Name)+name] = f // so that other kernels can call it
				}
			}
		}
	}
	return kernels
}

// arguments are those of the assembly: the receiver, the parameters and the results.
func (k kernel) arguments() (all []*types.Var) {
	if receiver := k.signature.Recv(); receiver != nil {
		all = append(all, receiver)
	}
	for _, tuple := range []*types.Tuple{k.signature.Params(), k.signature.Results()} {
		for v := range tuple.Variables() {
			all = append(all, v)
		}
	}
	return all
}

// assemblySignature passes each Vec by its address.
func (k kernel) assemblySignature() *types.Signature {
	arguments := k.arguments()
	for i, v := range arguments {
		t := v.Type()
		if isVec(t) {
			t = types.NewPointer(t)
		}
		arguments[i] = types.NewParam(token.NoPos, v.Pkg(), v.Name(), t)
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
