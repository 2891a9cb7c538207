// Package rewrite compiles a parsed chunk around the faults of gopher-lua's
// compiler.
//
// It copies the tree into an equivalent one that uses only forms the compiler
// gets right, compiles that, and patches the few instructions that no tree can
// mend. In the copy, a node's "line" is the number of a Site, so afterwards each
// instruction is known by the node it came from. That finds the instructions to
// patch, and lets errors name variables as Lua 5.1 does.
//
// Helper functions are constants of the compiled code, so scripts see no hidden
// globals or upvalues.
package rewrite

import (
	"crypto/rand"
	"errors"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// placeholderPrefix starts the string constants that stand for other values
// until compilation is over. No script can guess it.
var placeholderPrefix = rand.Text()

type rewriter struct {
	file         *syntax.File
	concatenate  lua.LValue
	sites        []*Site
	lineSites    map[int]int // the site shared by a line's plain nodes
	placeholders map[lua.LValue]string
	constants    map[lua.LString]lua.LValue
	scope        *scope
	labels       int
}

// Compile returns the main function of a file, or a *syntax.Error. It leaves
// the file's tree unchanged. The code calls concatenate with the operands of
// each chain of .., since the instruction writes numbers in Go's way.
func Compile(file *syntax.File, concatenate lua.LValue) (proto *lua.FunctionProto, err error) {
	defer syntax.Catch(&err)
	r := &rewriter{
		file:         file,
		concatenate:  concatenate,
		lineSites:    map[int]int{},
		placeholders: map[lua.LValue]string{},
		constants:    map[lua.LString]lua.LValue{},
	}
	// gopher-lua gives the main function line 0.
	main := &Site{function: &ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: file.Stmts}}
	r.sites = []*Site{main}
	r.scope = &scope{function: main}
	statements := r.block(file.Stmts)
	// It numbers the final return one past the last statement.
	lastLine := 1
	for _, statement := range file.Stmts {
		lastLine = max(statement.Line(), statement.LastLine())
	}
	statements = []ast.Stmt{r.group(lastLine, statements...)}
	statements[0].SetLastLine(r.site(&Site{Line: lastLine}))
	r.site(&Site{Line: lastLine})

	proto, err = lua.Compile(statements, file.Name)
	if failure, ok := errors.AsType[*lua.CompileError](err); ok {
		syntax.Fail(r.sites[failure.Line].Line, "%s", explain(failure.Message))
	}
	r.finish(proto)
	return proto, nil
}

func explain(message string) string {
	if strings.Contains(message, "local variables") || strings.Contains(message, "register") {
		return "function has more than 200 local variables and temporary values at once (the limit); group some in a table"
	}
	return "function is too long (" + strings.TrimSuffix(message, ".") + "); split it"
}

// site registers a site and returns its number.
func (r *rewriter) site(site *Site) int {
	r.sites = append(r.sites, site)
	return len(r.sites) - 1
}

// plain returns the site of a node that needs only its line remembered.
func (r *rewriter) plain(line int) int {
	if _, ok := r.lineSites[line]; !ok {
		r.lineSites[line] = r.site(&Site{Line: line})
	}
	return r.lineSites[line]
}

// constant returns an expression that loads any value.
func (r *rewriter) constant(line int, value lua.LValue) ast.Expr {
	placeholder, ok := r.placeholders[value]
	if !ok {
		placeholder = placeholderPrefix + strconv.Itoa(len(r.placeholders))
		r.placeholders[value], r.constants[lua.LString(placeholder)] = placeholder, value
	}
	return syntax.At(r.plain(line), &ast.StringExpr{Value: placeholder})
}
