package resumable

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// resumeAt is the step function's first parameter. It is false once the point is reached.
const resumeAt = "(resume at)"

// lowerer builds the step function. Statements that hold no point stay as they
// are. The blocks around a point stay too, so a closure still captures a fresh
// variable in each round of a loop; but their locals are declared first, since a
// goto may not jump into the scope of one.
type lowerer struct {
	*resolved
	file string
	// flat is set if one block can stand for all, so that one jump reaches any point.
	flat    bool
	current *block
	visible []*variable // the hoisted variables that are in scope
	exit    string      // where break goes
	names   int         // made so far, for labels and spellings
	sites   []*site
	flow    []*flowNode
}

// block is a block of the step function.
type block struct {
	locals     []string
	statements []ast.Stmt
	entries    []entry
	nested     bool // it is not the holder of the whole body
}

// entry is the label that leads to the points up to last, after those of earlier entries.
type entry struct {
	label string
	last  int
}

func lower(r *resolved, file string) (*ast.FunctionExpr, []*Point) {
	l, line := &lowerer{resolved: r, file: file, current: &block{}}, r.tree.Line()
	const fewLocals = 40 // leaves registers for the temporaries, and for passing them all in and out
	l.flat = !r.needsBlocks && r.locals <= fewLocals
	l.block(line, func() {
		for i, parameter := range r.parameters {
			l.enter(l.hoist(parameter))
			l.emit(assignment(l.mention(line, parameter), syntax.At(line, &ast.IdentExpr{Value: savedName(i)})))
		}
		l.statements(r.tree.Stmts)
	})
	points, most := l.finishSites(), len(r.parameters)
	for _, point := range points {
		most = max(most, len(point.Variables))
	}
	r.tree.ParList, r.tree.Stmts = &ast.ParList{Names: []string{resumeAt}}, l.current.statements
	for i := range most {
		r.tree.ParList.Names = append(r.tree.ParList.Names, savedName(i))
	}
	return r.tree, points
}

func savedName(i int) string { return "(saved " + strconv.Itoa(i+1) + ")" }

func (l *lowerer) newLabel() string {
	l.names++
	return "(" + strconv.Itoa(l.names) + ")"
}

// block emits what fill emits as a block, which a resumed call can enter.
func (l *lowerer) block(line int, fill func()) {
	outer, visible, first := l.current, len(l.visible), len(l.sites)
	if l.flat && outer.nested {
		fill()
		l.visible = l.visible[:visible]
		return
	}
	inner := &block{nested: true}
	l.current = inner
	fill()
	l.current, l.visible = outer, l.visible[:visible]

	var head []ast.Stmt
	if len(inner.locals) > 0 {
		head = append(head, syntax.At(line, &ast.LocalAssignStmt{Names: inner.locals}))
	}
	if len(l.sites) > first {
		head = append(head, dispatch(line, inner.entries))
		l.addEntry(line)
	}
	outer.statements = append(outer.statements, syntax.At(line, &ast.DoBlockStmt{Stmts: append(head, inner.statements...)}))
}

// addEntry makes this the place where the latest points are entered.
func (l *lowerer) addEntry(line int) {
	label := l.newLabel()
	l.current.entries = append(l.current.entries, entry{label, len(l.sites)})
	l.current.statements = append(l.current.statements, syntax.At(line, &ast.LabelStmt{Name: label}))
}

func dispatch(line int, entries []entry) ast.Stmt {
	at := func() ast.Expr { return syntax.At(line, &ast.IdentExpr{Value: resumeAt}) }
	var search func(entries []entry) ast.Stmt
	search = func(entries []entry) ast.Stmt {
		if len(entries) == 1 {
			return jump(line, entries[0].label)
		}
		half := len(entries) / 2
		choice := when(compare(at(), "<=", number(line, entries[half-1].last)), search(entries[:half]))
		choice.Else = []ast.Stmt{search(entries[half:])}
		return choice
	}
	return when(at(), search(entries))
}

// hoist declares v at the head of the present block. There it could hide another
// of its name, in which case it gets a spelling of its own.
func (l *lowerer) hoist(v *variable) *variable {
	if l.free[v.name] || v.hidden || slices.Contains(l.current.locals, v.name) || slices.ContainsFunc(l.visible, v.namesake) {
		v.spelling = syntax.Respell(v.name, l.newLabel())
		for _, mention := range v.mentions {
			mention.Value = v.spelling
		}
	}
	l.current.locals = append(l.current.locals, v.spelling)
	return v
}

func (v *variable) namesake(other *variable) bool { return v.name == other.name }

// enter brings a hoisted variable into scope.
func (l *lowerer) enter(v *variable) *variable {
	rank := 1
	for _, other := range l.visible {
		if v.namesake(other) {
			rank++
		}
	}
	if v.saved = v.name; rank > 1 {
		v.saved += "#" + strconv.Itoa(rank)
	}
	l.visible = append(l.visible, v)
	return v
}

// temporary declares a variable for the rewrite's own use. The phrase names it in messages.
func (l *lowerer) temporary(phrase string) *variable {
	return l.enter(l.hoist(&variable{name: "(" + phrase + ")", hidden: true}))
}

func (l *lowerer) assign(line int, variables []*variable, values ...ast.Expr) {
	s := syntax.At(line, &ast.AssignStmt{Rhs: values})
	if len(values) == 0 {
		s.Rhs = []ast.Expr{syntax.At(line, &ast.NilExpr{})}
	}
	for _, v := range variables {
		s.Lhs = append(s.Lhs, l.mention(line, v))
	}
	l.emit(s)
}

func (l *lowerer) label(line int, name string) { l.emit(syntax.At(line, &ast.LabelStmt{Name: name})) }

func (l *lowerer) jumpUnless(condition ast.Expr, label string) {
	if _, always := condition.(*ast.TrueExpr); !always {
		l.emit(when(not(condition), jump(condition.Line(), label)))
	}
}

func (l *lowerer) statements(statements []ast.Stmt) {
	for _, statement := range statements {
		switch declaration, declares := statement.(*ast.LocalAssignStmt); {
		case declares:
			l.declaration(declaration)
		case !l.waits[statement]:
			l.emit(statement)
		case l.needsTemporaries(statement):
			l.block(statement.Line(), func() { l.statement(statement) })
		default:
			l.statement(statement)
		}
	}
}

// needsTemporaries spares the commonest statements a block of their own.
func (l *lowerer) needsTemporaries(statement ast.Stmt) bool {
	parts, _ := partsOf(statement)
	switch s := statement.(type) {
	case *ast.NumberForStmt, *ast.GenericForStmt:
		return true
	case *ast.FuncCallStmt:
		parts = operands(s.Expr)
	}
	return slices.ContainsFunc(parts, func(part *ast.Expr) bool { return l.waits[*part] })
}

func (l *lowerer) declaration(s *ast.LocalAssignStmt) {
	declared := l.declared[s]
	for _, v := range declared {
		l.hoist(v)
	}
	if l.waits[s] {
		l.block(s.Line(), func() {
			l.liftAll(slots(s.Exprs), nil)
			l.assign(s.Line(), declared, s.Exprs...)
		})
	} else {
		l.assign(s.Line(), declared, s.Exprs...)
	}
	for _, v := range declared {
		l.enter(v)
	}
}

// statement lowers one that holds a point.
func (l *lowerer) statement(statement ast.Stmt) {
	line := statement.Line()
	switch s := statement.(type) {
	case *ast.FuncCallStmt:
		isPoint := l.points[s.Expr]
		if s.Expr = l.lift(s.Expr); !isPoint {
			l.emit(s)
		}
	case *ast.AssignStmt:
		var tables []ast.Expr
		for _, target := range s.Lhs {
			if field, ok := target.(*ast.AttrGetExpr); ok && isPath(field.Object) && operands(field.Object) == nil {
				tables = append(tables, field.Object)
			}
		}
		parts, _ := partsOf(s)
		l.liftAll(parts, tables)
		l.emit(s)
	case *ast.ReturnStmt:
		l.liftAll(slots(s.Exprs), nil)
		l.emit(s)
	case *ast.DoBlockStmt:
		l.body(line, s.Stmts)
	case *ast.IfStmt:
		otherwise, end := l.newLabel(), l.newLabel()
		l.jumpUnless(l.lift(s.Condition), otherwise)
		l.body(line, s.Then)
		l.emit(jump(line, end))
		l.label(line, otherwise)
		l.body(line, s.Else)
		l.label(line, end)
	default:
		l.loop(s)
	}
}

func (l *lowerer) body(line int, statements []ast.Stmt) {
	l.block(line, func() { l.statements(statements) })
}
