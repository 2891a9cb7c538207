// Package syntax parses Lua 5.1, with goto, into gopher-lua's tree.
//
// gopher-lua's own parser cannot say what it expected or where a file ended,
// reserves the name goto, and has no bound on nesting. This one gives 5.1's
// messages, and says what to write in place of other languages' syntax.
package syntax

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// File is a parsed chunk.
type File struct {
	Name   string // as messages show it
	Origin string // as debug.getinfo gives it: "@" and the name, or the chunk's text
	Text   string
	Stmts  []ast.Stmt // the original tree; must not be changed
}

// Line returns the text of line n, counting from 1, or "". O(text).
func (f *File) Line(n int) string {
	for line := range strings.Lines(f.Text) {
		if n--; n == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// Error is a mistake in the source.
type Error struct {
	Line    int
	Message string
	Limit   bool // the source is legal but nested too deeply
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Fail abandons the work in progress; Catch receives the error.
func Fail(line int, format string, arguments ...any) {
	panic(&Error{Line: line, Message: fmt.Sprintf(format, arguments...)})
}

// Catch, when deferred, stores the error of a Fail.
func Catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case *Error:
		*err = thrown
	default:
		panic(thrown)
	}
}

// Parse returns the statements of a chunk, or an *Error. As in gopher-lua,
// `local function f` has a last line and `local f = function` has none. O(text).
func Parse(text string) (statements []ast.Stmt, err error) {
	defer Catch(&err)
	p := parser{lexer: lexer{text: text, line: 1}, vararg: true}
	p.advance()
	statements = p.block()
	if p.token.kind != endOfFile {
		p.unexpected("'<eof>' expected")
	}
	return statements, nil
}

// Method returns the function of a definition, with self among its parameters
// if it was written with a colon.
func Method(definition *ast.FuncDefStmt) *ast.FunctionExpr {
	if definition.Name.Func != nil {
		return definition.Func
	}
	method := *definition.Func
	method.ParList = &ast.ParList{HasVargs: method.ParList.HasVargs, Names: append([]string{"self"}, method.ParList.Names...)}
	return &method
}

// Assignment returns the assignment that a function definition stands for.
func Assignment(definition *ast.FuncDefStmt) *ast.AssignStmt {
	line, target := definition.Line(), definition.Name.Func
	if target == nil {
		target = At(line, &ast.AttrGetExpr{Object: definition.Name.Receiver, Key: At(line, &ast.StringExpr{Value: definition.Name.Method})})
	}
	return At(line, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{Method(definition)}})
}

// IsLocalFunction reports whether a declaration is `local function f`.
func IsLocalFunction(declaration *ast.LocalAssignStmt) bool { return declaration.LastLine() != 0 }

// At sets a node's line and returns it.
func At[Node ast.PositionHolder](line int, node Node) Node {
	node.SetLine(line)
	return node
}

// Constant is an expression that no source can write: any value, put in a tree by a rewrite.
type Constant struct {
	ast.ExprBase
	Value lua.LValue
}

// Respell returns a variable's name made unique by a suffix, which AsWritten takes off again.
func Respell(name, suffix string) string { return name + "@" + suffix }

// AsWritten returns a variable's name as the source has it.
func AsWritten(name string) string {
	name, _, _ = strings.Cut(name, "@")
	return name
}
