// Package stdlib is Lua 5.1's standard library, written afresh because
// gopher-lua's differs in dozens of small ways. The functions that load code or
// catch errors are in package lua51.
package stdlib

import (
	"io"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// maxResults bounds what unpack and string.byte return.
const maxResults = 200_000

// Limits is how long-running and allocating functions obey a state's limits.
type Limits = vm.Limits

// Random is the source behind math.random and math.randomseed. Both methods
// may raise Lua errors.
type Random interface {
	// Draw returns the next number in [0, 1).
	Draw(l *lua.LState) float64
	// Seed receives the argument of math.randomseed.
	Seed(l *lua.LState, seed float64)
}

// Functions are a module's functions by name.
type Functions = map[string]lua.LGFunction

// Library is the standard library of one state.
type Library struct {
	// Accelerator may be nil.
	Accelerator vm.Accelerator
	Limits      Limits
	Random      Random
	Stdout      io.Writer

	// A call borrows these and gives them back, to spare allocations.
	spareBytes  []byte
	spareSearch *search
	// OnOpen, if set, is told of each file that the io module opens for reading.
	OnOpen func(path string)
}

// buffer builds a string within the memory limit.
type buffer struct {
	library *Library
	bytes   []byte
}

func (b *Library) newBuffer() buffer {
	borrowed := b.spareBytes[:0]
	b.spareBytes = nil
	return buffer{b, borrowed}
}

func (b *buffer) add(text string) {
	if size := len(b.bytes) + len(text); size > cap(b.bytes) {
		b.library.Limits.Reserve(float64(size))
		b.bytes = slices.Grow(b.bytes, max(len(text), 64))
	}
	b.bytes = append(b.bytes, text...)
}

func (b *buffer) addNumber(x float64) {
	var digits [32]byte
	b.add(string(number.Append(digits[:0], x)))
}

func (b *buffer) Write(data []byte) (int, error) {
	b.library.Limits.Poll()
	b.add(string(data))
	return len(data), nil
}

// value ends the buffer's use.
func (b *buffer) value() lua.LValue {
	const mostKept = 4096
	if cap(b.bytes) <= mostKept {
		b.library.spareBytes = b.bytes
	} else {
		b.library.Limits.Reserve(float64(len(b.bytes)))
	}
	return vm.NewString(b.bytes)
}
