package main

import (
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// A branch is one way on from a place that decoding has reached.
type branch struct {
	file     string // as "package/name.go"
	line     int
	function string // as "name" or "Type.method"
	text     string
	taken    bool
}

// key names a branch in a way that outlasts edits around it, and a move to
// another file or package.
func (b branch) key() string { return b.function + ": " + b.text }

// findBranches lists the branches of the code that ran. What did not run needs
// no look, as the way to it is itself a missed branch. That leaves out the
// encoders, the trainers and the models of formats that are not frozen.
func findBranches(files []*file) []branch {
	w := walker{mentioned: map[string]bool{}}
	var waiting []declaration
	for _, w.file = range files {
		for _, decl := range w.syntax.Decls {
			waiting = append(waiting, w.declare(decl)...)
		}
	}
	// What running code mentions counts too: the functions in a variable's value,
	// and a function on the right of && or ||, which has no count of its own.
	for {
		i := slices.IndexFunc(waiting, func(d declaration) bool { return w.mentioned[d.fullName] })
		if i < 0 {
			return w.branches
		}
		d := waiting[i]
		waiting, w.file, w.function = slices.Delete(waiting, i, i+1), d.file, d.name
		if _, ok := d.node.(*ast.FuncDecl); ok {
			w.branches = append(w.branches, w.branch(d.node, "call", false))
		} else {
			w.walk(d.node)
		}
	}
}

// A declaration is a package's variable, or a function that did not run.
type declaration struct {
	file           *file
	node           ast.Node
	name, fullName string
}

// declare walks a function that ran, and returns any other declarations.
func (w *walker) declare(decl ast.Decl) (others []declaration) {
	switch d := decl.(type) {
	case *ast.FuncDecl:
		if w.function = nameOf(d); d.Body == nil {
			break
		}
		if w.entries(d.Body.Lbrace, d.Body.List) == 0 {
			return []declaration{{w.file, d, w.function, fullName(w.info.Defs[d.Name])}}
		}
		w.follow(d, "call", true, d.Body.List)
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			if v, ok := spec.(*ast.ValueSpec); ok {
				others = append(others, declaration{w.file, v, v.Names[0].Name, fullName(w.info.Defs[v.Names[0]])})
			}
		}
	}
	return others
}

// fullName names a function or a package's variable in the same way in every
// package that mentions it. It returns "" for anything else.
func fullName(object types.Object) string {
	switch o := object.(type) {
	case *types.Func:
		return o.Origin().FullName()
	case *types.Var:
		if o.Kind() == types.PackageVar {
			return o.Pkg().Path() + "." + o.Name()
		}
	}
	return ""
}

func nameOf(f *ast.FuncDecl) string {
	if f.Recv == nil {
		return f.Name.Name
	}
	receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*"), "[")
	return receiver + "." + f.Name.Name
}

// A walker goes through the code that ran.
type walker struct {
	*file
	function  string
	branches  []branch
	mentioned map[string]bool // by fullName
}

func (w *walker) branch(at ast.Node, text string, taken bool) branch {
	place := w.fset.Position(at.Pos())
	return branch{w.syntax.Name.Name + "/" + filepath.Base(place.Filename), place.Line, w.function, text, taken}
}

// follow records a branch, and goes into its body if it was taken.
func (w *walker) follow(at ast.Node, text string, taken bool, body []ast.Stmt) {
	if taken || !w.refuses(body) {
		w.branches = append(w.branches, w.branch(at, text, taken))
	}
	if taken {
		for _, statement := range body {
			w.walk(statement)
		}
	}
}

func (w *walker) walk(nodes ...ast.Node) {
	for _, n := range nodes {
		if n != nil {
			ast.Inspect(n, w.visit)
		}
	}
}

func (w *walker) visit(node ast.Node) bool {
	if s, ok := node.(ast.Stmt); ok && w.count(s.Pos()) == 0 {
		return false
	}
	switch n := node.(type) {
	case *ast.Ident:
		if name := fullName(w.info.Uses[n]); name != "" {
			w.mentioned[name] = true
		}
	case *ast.BinaryExpr:
		if n.Op == token.LAND && w.always(n.X, false) || n.Op == token.LOR && w.always(n.X, true) {
			w.walk(n.X)
			return false
		}
	case *ast.FuncLit:
		w.enter(n, w.source(n.Type), n.Body)
		return false
	case *ast.ForStmt:
		w.walk(n.Init, n.Cond)
		w.enter(n, strings.TrimSpace("for "+w.source(n.Cond)), n.Body)
		return false
	case *ast.RangeStmt:
		w.walk(n.X)
		w.enter(n, "range "+w.source(n.X), n.Body)
		return false
	case *ast.IfStmt:
		w.visitIf(n)
		return false
	case *ast.SwitchStmt:
		w.visitSwitch(n)
		return false
	}
	return true
}

func (w *walker) enter(at ast.Node, text string, body *ast.BlockStmt) {
	w.follow(at, text, w.entries(body.Lbrace, body.List) > 0, body.List)
}

func (w *walker) visitIf(n *ast.IfStmt) {
	w.walk(n.Init, n.Cond)
	held, condition := w.entries(n.Body.Lbrace, n.Body.List), w.source(n.Cond)
	if held > 0 || !w.always(n.Cond, false) {
		w.follow(n, "if "+condition, held > 0, n.Body.List)
	}
	var otherwise []ast.Stmt
	if block, ok := n.Else.(*ast.BlockStmt); ok {
		otherwise = block.List
	} else if n.Else != nil {
		otherwise = []ast.Stmt{n.Else}
	}
	if failed := w.count(n.Pos()) > held; failed || !w.always(n.Cond, true) {
		w.follow(n, "unless "+condition, failed, otherwise)
	}
}

func (w *walker) visitSwitch(n *ast.SwitchStmt) {
	w.walk(n.Init, n.Tag)
	unmatched, hasDefault := w.count(n.Pos()), false
	for _, statement := range n.Body.List {
		clause := statement.(*ast.CaseClause)
		text, count := "default", w.entries(clause.Colon, clause.Body)
		if clause.List == nil {
			hasDefault = true
		} else {
			var cases []string
			for _, c := range clause.List {
				w.walk(c)
				cases = append(cases, w.source(c))
			}
			text = "case " + strings.Join(cases, ", ")
		}
		if unmatched -= count; count > 0 || len(clause.List) != 1 || n.Tag != nil || !w.always(clause.List[0], false) {
			w.follow(clause, text, count > 0, clause.Body)
		}
	}
	if !hasDefault {
		w.follow(n, "no case", unmatched > 0, nil)
	}
}

// source returns a node's text on one line.
func (w *walker) source(n ast.Node) string {
	var text strings.Builder
	if n != nil {
		printer.Fprint(&text, w.fset, n)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}
