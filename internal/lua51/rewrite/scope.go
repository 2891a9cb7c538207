package rewrite

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
)

// scope is a block being rewritten. It counts registers as the compiler will,
// so that a jump knows which upvalues to close.
type scope struct {
	parent   *scope
	function *Site
	base     int      // registers in use outside the block
	locals   []string // one register each
	labels   map[string]*label
	exit     *label // where break goes, around a loop
}

type label struct {
	name      string // unique in the chunk
	line      int
	passed    bool
	registers int // in use at the label once passed; until then, at the first jump to it
	firstJump int // the line of that jump, or 0
}

func (s *scope) registers() int { return s.base + len(s.locals) }

func (s *scope) declare(names ...string) { s.locals = append(s.locals, names...) }

func (s *scope) kindOf(name string) string {
	for outer := s; outer != nil; outer = outer.parent {
		if !slices.Contains(outer.locals, name) {
			continue
		}
		if outer.function == s.function {
			return "local"
		}
		return "upvalue"
	}
	return "global"
}

func (r *rewriter) open(locals ...string) {
	r.scope = &scope{parent: r.scope, function: r.scope.function, base: r.scope.registers(), locals: slices.Clone(locals)}
}

func (r *rewriter) close() { r.scope = r.scope.parent }

func (r *rewriter) newLabel(line int) *label {
	r.labels++
	return &label{name: strconv.Itoa(r.labels), line: line}
}

// findLabels notes a block's labels before its statements are rewritten.
func (r *rewriter) findLabels(statements []ast.Stmt) {
	for _, statement := range statements {
		written, ok := statement.(*ast.LabelStmt)
		if !ok {
			continue
		}
		if earlier := r.scope.labels[written.Name]; earlier != nil {
			syntax.Fail(written.Line(), "label '%s' already defined on line %d", written.Name, earlier.line)
		}
		if r.scope.labels == nil {
			r.scope.labels = map[string]*label{}
		}
		r.scope.labels[written.Name] = r.newLabel(written.Line())
	}
}

// label places a label. At the end of a block the locals no longer count.
func (r *rewriter) label(written *ast.LabelStmt, endsBlock bool) ast.Stmt {
	target := r.scope.labels[written.Name]
	if target.firstJump != 0 && !endsBlock && target.registers < r.scope.registers() {
		syntax.Fail(target.firstJump, "<goto %s> jumps into the scope of local '%s'",
			written.Name, r.scope.locals[target.registers-r.scope.base])
	}
	target.passed, target.registers = true, r.scope.registers()
	return syntax.At(r.plain(written.Line()), &ast.LabelStmt{Name: target.name})
}

func (r *rewriter) gotoLabel(written *ast.GotoStmt) ast.Stmt {
	for s := r.scope; s != nil && s.function == r.scope.function; s = s.parent {
		switch target := s.labels[written.Label]; {
		case target == nil:
		case target.passed:
			s.function.loops = true
			return r.jump(written.Line(), target, target.registers)
		default:
			if target.firstJump == 0 {
				target.firstJump, target.registers = written.Line(), s.registers()
			}
			return r.jump(written.Line(), target, s.registers())
		}
	}
	syntax.Fail(written.Line(), "no visible label '%s' for goto", written.Label)
	return nil
}

// breakLoop writes break as a goto, since gopher-lua's break leaves the upvalues
// of inner blocks open.
func (r *rewriter) breakLoop(line int) ast.Stmt {
	s := r.scope
	for s.exit == nil {
		s = s.parent
	}
	s.exit.firstJump = line
	return r.jump(line, s.exit, s.base)
}

// jump returns a goto. gopher-lua's would close every upvalue of the function;
// patch narrows that to the registers which the jump leaves.
func (r *rewriter) jump(line int, target *label, closeFrom int) ast.Stmt {
	jump := syntax.At(r.site(&Site{Line: line, isJump: true, closeFrom: closeFrom}), &ast.GotoStmt{Label: target.name})
	jump.SetLastLine(r.plain(line))
	return jump
}
