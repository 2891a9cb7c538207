package kernel

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/spatial"
)

// A Thread is the memory that helpers use on one goroutine, whichever kernel it runs.
type Thread struct {
	Log Log
	// Hits holds the neighbours that the current batch has found.
	Hits spatial.Hits
	// The rest is scratch space for one call: its lanes' entities and rows, or its
	// arguments without the lanes that are off.
	Entities [ir.Lanes]ecs.Entity
	Tables   [ir.Lanes]ecs.TableID
	Rows     [ir.Lanes]uint32
	Packed   [4][ir.Lanes]float64

	// strings remembers words by a string's address, for one epoch of one pool.
	strings [256]cachedString
	pool    *Pool
	epoch   int
}

type cachedString struct {
	text string
	word uint64
}

// ThreadOf returns the thread that is calling a helper.
func ThreadOf(call *ir.Invocation) *Thread { return call.Thread.(*Thread) }

// UsePool must come before a batch's calls of StringWord.
func (t *Thread) UsePool(pool *Pool) {
	if t.pool != pool || t.epoch != pool.epoch {
		t.pool, t.epoch = pool, pool.epoch
		clear(t.strings[:])
	}
}

// StringWord is Pool.Word for a field's string, and safe while other threads run.
// Entities mostly share the bytes of a few strings, which spares hashing them.
func (t *Thread) StringWord(text string) uint64 {
	// The address is only hashed and compared.
	data := unsafe.StringData(text)
	cached := &t.strings[uint64(uintptr(unsafe.Pointer(data)))*0x9e3779b97f4a7c15>>56]
	if unsafe.StringData(cached.text) != data || len(cached.text) != len(text) || cached.word == 0 {
		t.pool.mutex.Lock()
		*cached = cachedString{text, t.pool.Word(lua.LString(text))}
		t.pool.mutex.Unlock()
	}
	return cached.word
}
