package stdlib

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
)

// A file is what a Lua file handle holds. Writes are not buffered, so nothing is
// lost when a script ends or reloads without closing it.
type file struct {
	in    *bufio.Reader // nil if it cannot be read
	out   io.Writer     // nil if it cannot be written
	disk  *os.File      // nil for a pipe or a standard file
	close func() error  // nil for a standard file
	// dropReturns is Windows's text mode, in which "\r\n" reads as "\n".
	dropReturns bool
	closed      bool
}

func (m *ioModule) fileMethods(l *lua.LState) *lua.LTable {
	methods := l.CreateTable(0, 9)
	add := func(name string, method lua.LGFunction) { methods.RawSetString(name, l.NewFunction(method)) }
	add("close", closeFile)
	add("flush", func(l *lua.LState) int {
		openFile(l)
		return outcome(l, "", m.flushOutput())
	})
	add("lines", func(l *lua.LState) int { return m.returnLines(l, openFile(l), false) })
	add("read", func(l *lua.LState) int { return m.read(l, openFile(l), 2) })
	add("seek", seek)
	add("setvbuf", func(l *lua.LState) int {
		openFile(l)
		argument.Option(l, 2, "", "no", "full", "line")
		argument.IntOr(l, 3, 0)
		return outcome(l, "", nil)
	})
	add("write", func(l *lua.LState) int { return m.write(l, openFile(l), 2) })
	add("__tostring", func(l *lua.LState) int {
		if anyFile(l).closed {
			return argument.Return(l, lua.LString("file (closed)"))
		}
		return argument.Return(l, lua.LString(fmt.Sprintf("file (0x%08x)", addressOf(l, l.Get(1).(*lua.LUserData)))))
	})
	methods.RawSetString("__index", methods)
	return methods
}

func asFile(value lua.LValue) (f *file) {
	if handle, ok := value.(*lua.LUserData); ok {
		f, _ = handle.Value.(*file)
	}
	return f
}

// anyFile returns argument 1, which must be a file.
func anyFile(l *lua.LState) *file {
	f := asFile(l.Get(1))
	if f == nil {
		argument.Expected(l, 1, "FILE*")
	}
	return f
}

// openFile returns argument 1, which must be a file that is not closed.
func openFile(l *lua.LState) *file {
	f := anyFile(l)
	if f.closed {
		argument.Fail(l, "attempt to use a closed file")
	}
	return f
}

func fileType(l *lua.LState) int {
	switch f := asFile(argument.Any(l, 1)); {
	case f == nil:
		return argument.Return(l, lua.LNil)
	case f.closed:
		return argument.Return(l, lua.LString("closed file"))
	}
	return argument.Return(l, lua.LString("file"))
}

func closeFile(l *lua.LState) int {
	f := openFile(l)
	if f.close == nil {
		return argument.Return(l, lua.LNil, lua.LString("cannot close standard file"))
	}
	f.closed = true
	return outcome(l, "", f.close())
}

// write sends the arguments from first on to a file, in one Write.
func (b *Library) write(l *lua.LState, f *file, first int) int {
	text := b.newBuffer()
	for i := first; i <= l.GetTop(); i++ {
		text.add(argument.String(l, i))
	}
	if f.out == nil {
		return outcome(l, "", syscall.EBADF)
	}
	f.dropReadAhead()
	_, err := f.out.Write(text.bytes)
	return outcome(l, "", err)
}

// dropReadAhead moves the system's position back to where the script has read.
func (f *file) dropReadAhead() {
	if f.disk != nil && f.in.Buffered() > 0 {
		if _, err := f.disk.Seek(-int64(f.in.Buffered()), io.SeekCurrent); err == nil {
			f.in.Reset(f.disk)
		}
	}
}

func seek(l *lua.LState) int {
	f := openFile(l)
	whence, offset := argument.Option(l, 2, "cur", "set", "cur", "end"), int64(0)
	if l.Get(3) != lua.LNil {
		offset = toInt64(argument.Number(l, 3))
	}
	if f.disk == nil {
		return outcome(l, "", syscall.ESPIPE)
	}
	f.dropReadAhead()
	position, err := f.disk.Seek(offset, whence)
	if err != nil {
		return outcome(l, "", err)
	}
	return returnNumber(l, float64(position))
}
