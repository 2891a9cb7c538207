package stdlib

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
)

// IO returns the part of the io module that every script gets.
func (b *Library) IO() Functions {
	stdout := &file{out: b.Stdout}
	return Functions{"write": func(l *lua.LState) int { return b.write(l, stdout, 1) }}
}

// flushOutput passes on what the host may be holding back of standard output.
func (b *Library) flushOutput() error {
	if buffered, ok := b.Stdout.(interface{ Flush() error }); ok {
		return buffered.Flush()
	}
	return nil
}

// ioModule is the state of the full io module.
type ioModule struct {
	*Library
	metatable     *lua.LTable
	input, output *lua.LUserData
}

// FullIO returns the functions and the standard files of the io module of a
// script that may use the machine.
func (b *Library) FullIO(l *lua.LState) (Functions, map[string]lua.LValue) {
	m := &ioModule{Library: b}
	m.metatable = m.fileMethods(l)
	m.input, m.output = m.wrap(l, &file{in: bufio.NewReader(os.Stdin)}), m.wrap(l, &file{out: b.Stdout})
	return Functions{
		"open": m.open, "popen": m.openProcess, "tmpfile": m.openTemporary, "lines": m.lines, "type": fileType,
		"input":  func(l *lua.LState) int { return m.choose(l, &m.input, "r") },
		"output": func(l *lua.LState) int { return m.choose(l, &m.output, "w") },
		"read":   func(l *lua.LState) int { return b.read(l, defaultFile(l, m.input, "input"), 1) },
		"write":  func(l *lua.LState) int { return b.write(l, defaultFile(l, m.output, "output"), 1) },
		"flush": func(l *lua.LState) int {
			defaultFile(l, m.output, "output")
			return outcome(l, "", b.flushOutput())
		},
		"close": func(l *lua.LState) int {
			if l.GetTop() == 0 {
				l.Push(m.output)
			}
			return closeFile(l)
		},
	}, map[string]lua.LValue{"stdin": m.input, "stdout": m.output, "stderr": m.wrap(l, &file{out: os.Stderr})}
}

func (m *ioModule) wrap(l *lua.LState, f *file) *lua.LUserData {
	handle := l.NewUserData()
	handle.Value, handle.Metatable = f, m.metatable
	return handle
}

func defaultFile(l *lua.LState, handle *lua.LUserData, name string) *file {
	f := handle.Value.(*file)
	if f.closed {
		argument.Fail(l, "standard %s file is closed", name)
	}
	return f
}

var openFlags = map[string]int{
	"r": os.O_RDONLY, "w": os.O_WRONLY | os.O_CREATE | os.O_TRUNC, "a": os.O_WRONLY | os.O_CREATE | os.O_APPEND,
}

// openPath opens a file in a mode of C's fopen.
func (m *ioModule) openPath(path, mode string) (*file, error) {
	flags, valid := openFlags[mode[:min(len(mode), 1)]]
	if !valid {
		return nil, syscall.EINVAL
	}
	if strings.Contains(mode, "+") {
		flags = flags&^os.O_WRONLY | os.O_RDWR
	}
	disk, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return nil, err
	}
	if mode[0] == 'r' && m.OnOpen != nil {
		m.OnOpen(path)
	} else if mode[0] == 'a' && flags&os.O_RDWR == 0 {
		_, _ = disk.Seek(0, io.SeekEnd) // A pipe has no end to report.
	}
	return &file{
		in: bufio.NewReader(disk), out: disk, disk: disk, close: disk.Close,
		dropReturns: runtime.GOOS == "windows" && !strings.Contains(mode, "b"),
	}, nil
}

func (m *ioModule) open(l *lua.LState) int {
	path := argument.String(l, 1)
	f, err := m.openPath(path, argument.StringOr(l, 2, "r"))
	if err != nil {
		return outcome(l, path, err)
	}
	return argument.Return(l, m.wrap(l, f))
}

// mustOpen opens the path that is argument 1.
func (m *ioModule) mustOpen(l *lua.LState, mode string) *file {
	path := argument.String(l, 1)
	f, err := m.openPath(path, mode)
	if err != nil {
		argument.Bad(l, 1, failure(path, err))
	}
	return f
}

func (m *ioModule) openTemporary(l *lua.LState) int {
	disk, err := os.CreateTemp("", "lua_")
	if err != nil {
		return outcome(l, "", err)
	}
	f := &file{in: bufio.NewReader(disk), out: disk, disk: disk, close: disk.Close}
	// Windows cannot remove a file while it is open.
	if os.Remove(disk.Name()) != nil {
		f.close = func() error { return cmp.Or(disk.Close(), os.Remove(disk.Name())) }
	}
	return argument.Return(l, m.wrap(l, f))
}

func (m *ioModule) openProcess(l *lua.LState) int {
	line, mode := argument.String(l, 1), argument.StringOr(l, 2, "r")
	if mode != "r" && mode != "w" {
		return outcome(l, line, syscall.EINVAL)
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return outcome(l, line, err)
	}
	command, f := m.shell(line), &file{}
	if mode == "r" {
		ours, theirs = theirs, ours
		command.Stdout, f.in, f.dropReturns = theirs, bufio.NewReader(ours), runtime.GOOS == "windows"
	} else {
		command.Stdin, f.out = theirs, ours
	}
	defer theirs.Close()
	if err := command.Start(); err != nil {
		ours.Close()
		return outcome(l, line, err)
	}
	f.close = func() error {
		err := ours.Close()
		_ = command.Wait() // 5.1 does not tell how the command ended.
		return err
	}
	return argument.Return(l, m.wrap(l, f))
}

// choose is io.input and io.output.
func (m *ioModule) choose(l *lua.LState, current **lua.LUserData, mode string) int {
	if _, isPath := argument.AsString(l.Get(1)); isPath {
		*current = m.wrap(l, m.mustOpen(l, mode))
	} else if l.Get(1) != lua.LNil {
		openFile(l)
		*current = l.Get(1).(*lua.LUserData)
	}
	return argument.Return(l, *current)
}

func (m *ioModule) lines(l *lua.LState) int {
	if l.Get(1) == lua.LNil {
		l.Insert(m.input, 1)
		return m.returnLines(l, openFile(l), false)
	}
	return m.returnLines(l, m.mustOpen(l, "r"), true)
}
