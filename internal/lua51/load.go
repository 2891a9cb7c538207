package lua51

import (
	"errors"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/reach"
	"github.com/ncsrun/ncs/internal/lua51/rewrite"
	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/textfile"
)

// File is a loaded source file: its Name, Text and original Stmts.
type File = syntax.File

// ReadFile returns the bytes of a file within the script's reach. If there is
// none, the error matches fs.ErrNotExist.
func (s *State) ReadFile(name string) ([]byte, error) { return s.reach.ReadFile(name) }

// ReadUnrecorded is ReadFile for a file that no result depends on. It passes Options.ReadFile by.
func (s *State) ReadUnrecorded(name string) ([]byte, error) {
	direct := s.reach
	direct.Through = nil
	return direct.ReadFile(name)
}

func (s *State) noteRead(read FileRead) {
	if read.Found && read.Path != "" {
		s.pathsRead[read.Path] = true
	}
	if s.options.OnRead != nil {
		s.options.OnRead(read)
	}
}

// PathsRead lists the files on disk that the script has loaded, read or opened for reading.
func (s *State) PathsRead() []string { return slices.Sorted(maps.Keys(s.pathsRead)) }

// LoadFile compiles a file within the script's reach, without running it. A
// mistake in the source is an *Error; a failure to read is ReadFile's.
func (s *State) LoadFile(name string) (*lua.LFunction, error) {
	data, err := s.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return s.LoadSource(reach.Clean(name), data)
}

// LoadSource compiles the contents of a file, as an editor saved it. The error
// is an *Error.
func (s *State) LoadSource(name string, data []byte) (*lua.LFunction, error) {
	decoded, err := textfile.Decode(data)
	if err != nil {
		return nil, &Error{Message: err.Error(), File: name}
	}
	file := &File{Name: name, Origin: "@" + name, Text: string(decoded)}
	code := file.Text
	if strings.HasPrefix(code, "#") {
		code = "--" + code
	}
	function, err := s.compile(file, code)
	if err == nil {
		s.files = append(slices.DeleteFunc(s.Files(), func(old *File) bool { return old.Name == name }), file)
	}
	return function, err
}

// compile is the one way into the machine, so that all code is mended.
func (s *State) compile(file *File, code string) (*lua.LFunction, error) {
	var proto *lua.FunctionProto
	var err error
	if strings.HasPrefix(code, "\x1bL") {
		return nil, &Error{Message: "precompiled chunks are not supported; use the source", File: file.Name}
	}
	if file.Stmts, err = syntax.Parse(code); err == nil {
		proto, err = rewrite.Compile(s.reportingLocals(file), s.concatenate)
	}
	return s.compiled(file, proto, err)
}

func (s *State) compiled(file *File, proto *lua.FunctionProto, err error) (*lua.LFunction, error) {
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, &Error{Message: mistake.Message, File: file.Name, Line: mistake.Line, SourceLine: excerpt(file, mistake.Line), Limit: mistake.Limit}
	}
	return s.L.G.CurrentThread.NewFunctionFromProto(proto), nil
}

// Recompile returns a closure with the code of tree, and the file, upvalues and
// environment of original. The tree may name no other upvalues. The error is an *Error.
func (s *State) Recompile(original *lua.LFunction, tree *ast.FunctionExpr) (*lua.LFunction, error) {
	file, names := *rewrite.OriginOf(original.Proto).File, original.Proto.DbgUpvalues
	file.Stmts = []ast.Stmt{syntax.At(tree.Line(), &ast.ReturnStmt{Exprs: []ast.Expr{tree}})}
	if len(names) > 0 {
		file.Stmts = slices.Insert(file.Stmts, 0, ast.Stmt(syntax.At(tree.Line(), &ast.LocalAssignStmt{Names: names})))
	}
	proto, err := rewrite.Compile(&file, s.concatenate)
	if _, err := s.compiled(&file, proto, err); err != nil {
		return nil, err
	}
	closure := &lua.LFunction{Env: original.Env, Proto: proto.FunctionPrototypes[0]}
	for _, name := range closure.Proto.DbgUpvalues {
		closure.Upvalues = append(closure.Upvalues, original.Upvalues[slices.Index(names, name)])
	}
	return closure, nil
}

// Files returns the files loaded so far, in order, the latest of each name.
// Chunks from loadstring are not among them.
func (s *State) Files() []*File { return slices.Clone(s.files) }

func (s *State) file(name string) *File {
	if i := slices.IndexFunc(s.files, func(file *File) bool { return file.Name == name }); i >= 0 {
		return s.files[i]
	}
	return nil
}

// SourceLine returns the text of a line of a loaded file, or "". O(file).
func (s *State) SourceLine(file string, line int) string { return excerpt(s.file(file), line) }

// excerpt shortens a line of generated code.
func excerpt(file *File, line int) string {
	const longest = 400
	if file == nil {
		return ""
	}
	text := file.Line(line)
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// Source returns the file name and the original tree of a Lua function, with
// self among a method's parameters. The tree must not be changed, and is nil
// for a function that no State loaded. O(1).
func (s *State) Source(proto *lua.FunctionProto) (file string, function *ast.FunctionExpr) {
	if origin := rewrite.OriginOf(proto); origin != nil {
		return origin.File.Name, origin.Function
	}
	return "", nil
}

func (s *State) loadString(l *lua.LState) int {
	code := argument.String(l, 1)
	return s.loadChunk(l, code, argument.StringOr(l, 2, code))
}

func (s *State) loadPieces(l *lua.LState) int {
	reader, origin := argument.Function(l, 1), argument.StringOr(l, 2, "=(load)")
	var code strings.Builder
	for {
		l.Push(reader)
		if thrown, ok := s.try(l, 0, 1, nil); !ok {
			return argument.Return(l, lua.LNil, thrown)
		}
		piece, ok := argument.AsString(l.Get(-1))
		if !ok && l.Get(-1) != lua.LNil {
			return argument.Return(l, lua.LNil, lua.LString(trace.Position(vm.Current(l).Parent)+"reader function must return a string"))
		}
		if l.Pop(1); piece == "" {
			return s.loadChunk(l, code.String(), origin)
		}
		s.Poll()
		code.WriteString(piece)
	}
}

func (s *State) loadChunk(l *lua.LState, code, origin string) int {
	function, err := s.compile(&File{Name: chunkName(origin), Origin: origin, Text: code}, code)
	return s.returnChunk(l, function, err)
}

// chunkName shortens a chunk's origin for messages, as 5.1 does.
func chunkName(origin string) string {
	const longest = 43
	if strings.HasPrefix(origin, "=") || strings.HasPrefix(origin, "@") {
		return origin[1:]
	}
	end := min(strings.IndexAny(origin+"\n", "\r\n"), longest)
	if end < len(origin) {
		return `[string "` + origin[:end] + `..."]`
	}
	return `[string "` + origin + `"]`
}

func (s *State) loadFile(l *lua.LState) int {
	function, err := s.LoadFile(argument.String(l, 1))
	return s.returnChunk(l, function, err)
}

func (s *State) returnChunk(l *lua.LState, function *lua.LFunction, err error) int {
	if err == nil {
		return argument.Return(l, function)
	}
	if isFatal(err) {
		Raise(err)
	}
	return argument.Return(l, lua.LNil, lua.LString(err.Error()))
}

func (s *State) doFile(l *lua.LState) int {
	function, err := s.LoadFile(argument.String(l, 1))
	if err != nil {
		Raise(err)
	}
	l.SetTop(0)
	l.Push(function)
	l.Call(0, lua.MultRet)
	return l.GetTop()
}
