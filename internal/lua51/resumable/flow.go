package resumable

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// flowNode is an emitted statement, as liveness analysis sees it. What happens
// inside a compound statement is not followed: it may read all that it names.
type flowNode struct {
	label  string
	reads  []*variable
	writes []*variable // whatever path it takes
	jumps  []string
	ends   bool               // the next statement does not follow it
	live   map[*variable]bool // before it
}

// emit appends a statement that holds no point.
func (l *lowerer) emit(statement ast.Stmt) {
	node, list := &flowNode{live: map[*variable]bool{}}, []ast.Stmt{statement}
	l.survey(node, list, l.exit)
	switch s := list[0].(type) {
	case *ast.LabelStmt:
		node.label = s.Name
	case *ast.GotoStmt, *ast.ReturnStmt:
		node.ends = true
	case *ast.AssignStmt:
		for _, target := range s.Lhs {
			if name, ok := target.(*ast.IdentExpr); ok {
				node.writes = append(node.writes, l.variables[name])
			}
		}
	}
	l.flow, l.current.statements = append(l.flow, node), append(l.current.statements, list[0])
}

// survey notes reads and jumps. Unless exit is "", it turns each break into a jump there.
func (l *lowerer) survey(node *flowNode, statements []ast.Stmt, exit string) {
	for i, statement := range statements {
		if _, breaks := statement.(*ast.BreakStmt); breaks && exit != "" {
			statements[i] = jump(statement.Line(), exit)
		}
		if s, ok := statements[i].(*ast.GotoStmt); ok {
			node.jumps = append(node.jumps, s.Label)
		}
		parts, blocks := partsOf(statement)
		l.surveyExpressions(node, parts)
		for _, block := range blocks {
			if isLoop(statement) {
				l.survey(node, block, "")
			} else {
				l.survey(node, block, exit)
			}
		}
	}
}

func (l *lowerer) surveyExpressions(node *flowNode, parts []*ast.Expr) {
	for _, part := range parts {
		switch e := (*part).(type) {
		case *ast.IdentExpr:
			if v := l.variables[e]; v != nil {
				node.reads = append(node.reads, v)
			}
		case *ast.FunctionExpr:
			l.survey(node, e.Stmts, "")
		default:
			l.surveyExpressions(node, operands(e))
		}
	}
}

// findLiveVariables is the usual backward analysis. A goto is taken to reach every
// label of its name, which can only make more variables live.
func findLiveVariables(flow []*flowNode) {
	labels := map[string][]*flowNode{}
	for _, node := range flow {
		labels[node.label] = append(labels[node.label], node)
		for _, v := range node.reads {
			node.live[v] = true
		}
	}
	for grown := true; grown; {
		grown = false
		for i, node := range slices.Backward(flow) {
			var next []*flowNode
			if !node.ends && i+1 < len(flow) {
				next = append(next, flow[i+1])
			}
			for _, label := range node.jumps {
				next = append(next, labels[label]...)
			}
			for _, successor := range next {
				for v := range successor.live {
					if !node.live[v] && !slices.Contains(node.writes, v) {
						node.live[v], grown = true, true
					}
				}
			}
		}
	}
}
