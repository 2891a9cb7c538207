package lua51

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/ncsrun/ncs/luabind/internal/lua51/guard"
	"github.com/ncsrun/ncs/luabind/internal/lua51/vm"
)

// File is a loaded source file. Line(n) gives the text of a line.
type File struct {
	Name  string
	Text  string
	Stmts []ast.Stmt // the original tree; must not be changed
}

// Line returns the text of line n, counting from 1, or "".
func (f *File) Line(n int) string {
	if lines := strings.Split(f.Text, "\n"); n >= 1 && n <= len(lines) {
		return lines[n-1]
	}
	return ""
}

// ReadFile returns the bytes of a file within the script's reach.
func (s *State) ReadFile(name string) ([]byte, error) { return s.reach.ReadFile(name) }

// LoadFile compiles a file within the script's reach, without running it.
func (s *State) LoadFile(name string) (*lua.LFunction, error) {
	data, err := s.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return s.LoadSource(name, data)
}

// LoadSource compiles the contents of a file, as an editor saved it.
func (s *State) LoadSource(name string, data []byte) (*lua.LFunction, error) {
	stmts, err := parse.Parse(strings.NewReader(string(data)), name)
	if err != nil {
		return nil, &Error{Message: err.Error(), File: name}
	}
	s.files = append(s.files, &File{name, string(data), stmts})
	return s.L.Load(strings.NewReader(string(data)), name)
}

// Files returns the files loaded so far, in order.
func (s *State) Files() []*File { return s.files }

// SourceLine returns the text of a line of a loaded file, or "".
func (s *State) SourceLine(file string, line int) string { return "" }

// Source returns the file name and original tree of a Lua function; nil if unknown.
func (s *State) Source(proto *lua.FunctionProto) (file string, function *ast.FunctionExpr) {
	return proto.SourceName, nil
}

// Where returns the file and line of the innermost Lua function on l.
func Where(l *lua.LState) (file string, line int) {
	for f := vm.Current(l); f != nil; f = f.Parent {
		if !f.Fn.IsG {
			return f.Fn.Proto.SourceName, f.Line()
		}
	}
	return "", 0
}

// ErrorAt makes an error at a line of a loaded file, as for a compiled pass.
func (s *State) ErrorAt(file string, line int, message string) *Error {
	return &Error{Message: message, File: file, Line: line, SourceLine: s.SourceLine(file, line)}
}

// ToString converts a value as tostring does.
func ToString(l *lua.LState, value lua.LValue) string { return l.ToStringMeta(value).String() }

func (s *State) classify(l *lua.LState, thrown any) any { return thrown }
func (s *State) report(l *lua.LState, thrown any) error {
	if r, ok := thrown.(raised); ok {
		return r.err
	}
	return &Error{Message: fmt.Sprint(thrown)}
}
func (s *State) stopError(l *lua.LState, stop *guard.Stop) error {
	return &Error{Message: stop.Message, Limit: !stop.Interrupt, Interrupt: stop.Interrupt}
}
func (s *State) openLibraries() {
	s.L.OpenLibs()
	s.loaded = s.L.GetField(s.L.GetGlobal("package"), "loaded").(*lua.LTable)
}
