package stdlib

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/number"
)

// read gives a value for each format from argument first on, up to the first that fails.
func (b *Library) read(l *lua.LState, f *file, first int) int {
	if l.GetTop() < first {
		l.Push(lua.LString("*l"))
	}
	if f.in == nil {
		return outcome(l, "", syscall.EBADF)
	}
	last := l.GetTop()
	for i := first; i <= last; i++ {
		value, err := b.readFormat(l, f, i)
		if err != nil && !errors.Is(err, io.EOF) {
			return outcome(l, "", err)
		}
		if l.Push(value); value == lua.LNil {
			break
		}
	}
	return l.GetTop() - last
}

func (b *Library) readFormat(l *lua.LState, f *file, n int) (lua.LValue, error) {
	if count, ok := l.Get(n).(lua.LNumber); ok {
		if _, err := f.in.Peek(1); err != nil {
			return lua.LNil, err
		}
		return b.readBytes(f, number.Int(float64(count)))
	}
	switch format, _ := argument.AsString(l.Get(n)); {
	case strings.HasPrefix(format, "*n"):
		return readNumber(f.in)
	case strings.HasPrefix(format, "*l"):
		return b.readLine(f)
	case strings.HasPrefix(format, "*a"):
		return b.readBytes(f, -1)
	case strings.HasPrefix(format, "*"):
		argument.Bad(l, n, "invalid format")
	}
	argument.Bad(l, n, "invalid option")
	return nil, nil
}

// readBytes reads count bytes, or to the end if that is negative or comes first.
func (b *Library) readBytes(f *file, count int) (lua.LValue, error) {
	if count < 0 {
		count = math.MaxInt
	}
	text := b.newBuffer()
	_, err := io.CopyN(&text, f.in, int64(count))
	return f.translate(&text), err
}

func (b *Library) readLine(f *file) (lua.LValue, error) {
	text, err := b.newBuffer(), bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = f.in.ReadSlice('\n')
		text.add(string(piece))
	}
	if len(text.bytes) == 0 {
		return lua.LNil, err
	}
	return lua.LString(strings.TrimSuffix(f.translate(&text).String(), "\n")), err
}

func (f *file) translate(text *buffer) lua.LValue {
	if f.dropReturns {
		text.bytes = bytes.ReplaceAll(text.bytes, []byte("\r\n"), []byte("\n"))
	}
	return text.value()
}

// numeralStart matches every beginning of a numeral.
var numeralStart = regexp.MustCompile(`^(?i)[-+]?(0x[0-9a-f]*|\d*\.?\d*|(\d+\.?\d*|\.\d+)e[-+]?\d*|i|inf?|n|nan?)$`)

// readNumber skips white space and takes bytes for as long as they could be a
// numeral, as C's scanf does.
func readNumber(in *bufio.Reader) (lua.LValue, error) {
	var numeral []byte
	next, err := in.ReadByte()
	for err == nil && strings.IndexByte(" \t\n\v\f\r", next) >= 0 {
		next, err = in.ReadByte()
	}
	for ; err == nil; next, err = in.ReadByte() {
		if !numeralStart.Match(append(numeral, next)) {
			err = in.UnreadByte()
			break
		}
		numeral = append(numeral, next)
	}
	if x, ok := number.Parse(string(numeral)); ok {
		return lua.LNumber(x), err
	}
	return lua.LNil, err
}

// returnLines returns an iterator over a file's lines.
func (b *Library) returnLines(l *lua.LState, f *file, closeAtEnd bool) int {
	return argument.Return(l, l.NewFunction(func(l *lua.LState) int {
		if f.closed {
			argument.Fail(l, "file is already closed")
		}
		if f.in == nil {
			argument.Fail(l, "%s", failure("", syscall.EBADF))
		}
		line, err := b.readLine(f)
		if err != nil && !errors.Is(err, io.EOF) {
			argument.Fail(l, "%s", failure("", err))
		}
		if line != lua.LNil {
			return argument.Return(l, line)
		}
		if closeAtEnd {
			f.closed = true
			_ = f.close() // It has only been read.
		}
		return 0
	}))
}
