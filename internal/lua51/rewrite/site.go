package rewrite

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// Variable is how the source spelt an operand.
type Variable struct {
	Kind string // "local", "upvalue", "global", "field", "method", or "" for any other expression
	Name string
}

// Site is the piece of source that an instruction came from.
type Site struct {
	Line     int
	Operands []Variable        // of an operator; the object of an index; a call's receiver and callee
	Call     *ast.FuncCallExpr // the original, at a call
	Failure  string            // replaces the message if the operation fails

	function   *ast.FunctionExpr // the original, at a function
	scope      *scope            // at a call, with how many registers its locals then took
	registers  int
	loops      bool // that function jumps backwards
	isJump     bool // a goto, which closes upvalues from register closeFrom
	closeFrom  int
	staleFlush bool // a constructor's key after which gopher-lua stores a batch of items again
}

// Operand returns operand i, or the zero Variable.
func (s *Site) Operand(i int) Variable {
	if i < 0 || i >= len(s.Operands) {
		return Variable{}
	}
	return s.Operands[i]
}

// Locals names the local variable in each register at a call. gopher-lua's own
// record of them goes wrong after the first block that ends.
func (s *Site) Locals() []string {
	names := make([]string, s.registers)
	end := len(names)
	for block := s.scope; block != nil && block.function == s.scope.function; block = block.parent {
		copy(names[block.base:end], block.locals)
		end = block.base
	}
	return names
}

// Origin is what a compiled function remembers of its source.
type Origin struct {
	File     *syntax.File
	Function *ast.FunctionExpr // unrewritten, with self among a method's parameters
	Sites    []*Site           // by instruction
}

// OriginOf returns the origin of a function made by Compile, or nil. It rides
// along as the last constant, so it lives exactly as long as the code. O(1).
func OriginOf(proto *lua.FunctionProto) *Origin {
	if proto == nil || len(proto.Constants) == 0 {
		return nil
	}
	if holder, ok := proto.Constants[len(proto.Constants)-1].(*lua.LUserData); ok {
		origin, _ := holder.Value.(*Origin)
		return origin
	}
	return nil
}

// operation returns the site of an operation on the given original operands.
func (r *rewriter) operation(line int, operands ...ast.Expr) int {
	site := &Site{Line: line, Operands: make([]Variable, len(operands))}
	for i, operand := range operands {
		switch operand := operand.(type) {
		case *ast.IdentExpr:
			site.Operands[i] = Variable{r.scope.kindOf(operand.Value), syntax.AsWritten(operand.Value)}
		case *ast.AttrGetExpr:
			site.Operands[i] = Variable{"field", "?"}
			if key, ok := operand.Key.(*ast.StringExpr); ok {
				site.Operands[i].Name = key.Value
			}
		}
	}
	return r.site(site)
}
