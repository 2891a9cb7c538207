package heap

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

const (
	cacheBits = 12
	// MaxChain is the longest chain of __index tables that is followed.
	MaxChain = 16
	// maxGap is how far past its end a kernel may grow an array. Further is
	// left to the interpreter, which guards memory.
	maxGap = 1 << 16
	// unreadable stands for a read that would run Lua code or fail.
	unreadable = Local
)

type slot struct{ table, key uint64 }

type entry struct {
	slot
	// value is the raw value. When that is nil, next is the table that __index
	// leads to, Nil if there is none, or unreadable.
	value, next uint64
	epoch       uint64
	dirty       bool
	checked     bool // CanSet has agreed
}

// Cache reads and writes Lua tables for one goroutine. A write that adds or
// removes a key happens at once, so keys keep the order that the interpreter
// would give them. Any other waits for Flush, which must come before Words.Reset.
type Cache struct {
	words   *Words
	entries [1 << cacheBits]entry
	dirty   []*entry
	// evicted holds waiting writes that lost their entry.
	evicted map[slot]uint64
	last    struct {
		word, epoch uint64
		value       lua.LValue
	}
}

// NewCache returns an empty cache.
func NewCache(words *Words) *Cache { return &Cache{words: words, evicted: map[slot]uint64{}} }

// Value is Words.Value, quicker when asked for the same word again.
func (c *Cache) Value(w uint64) lua.LValue {
	if c.last.word != w || c.last.epoch != c.words.epoch {
		c.last.word, c.last.epoch, c.last.value = w, c.words.epoch, c.words.Value(w)
	}
	return c.last.value
}

// unsigned drops the sign of a zero, which the Lua heap never holds.
func unsigned(w uint64) uint64 {
	if w == 1<<63 {
		return 0
	}
	return w
}

func (c *Cache) find(table, key uint64) *entry {
	key = unsigned(key)
	e := &c.entries[((table*0x9e3779b97f4a7c15^key^key>>32)*0xbf58476d1ce4e5b9)>>(64-cacheBits)]
	if e.slot != (slot{table, key}) || e.epoch != c.words.epoch {
		c.fill(e, slot{table, key})
	}
	return e
}

func (c *Cache) fill(e *entry, at slot) {
	if e.dirty {
		c.evicted[e.slot] = e.value
	}
	*e = entry{slot: at, value: Nil, next: Nil, epoch: c.words.epoch}
	if value, ok := c.evicted[at]; ok {
		e.value = value
		return
	}
	raw, next, ok := Step(c.Value(at.table), c.words.Value(at.key))
	if !ok || at.key&ClassBits == Local {
		e.next = unreadable
		return
	}
	e.value, e.next = c.words.Word(raw), c.words.Word(next)
}

// Step makes one raw read. If that gives nil, next is the table to try next, or
// nil. It fails when the interpreter would call a function or raise an error.
func Step(container, key lua.LValue) (raw, next lua.LValue, ok bool) {
	if cell, ok := container.(Cell); ok {
		return cell.Value(), lua.LNil, true
	}
	table, isTable := container.(*lua.LTable)
	if isTable {
		if raw = vm.Get(table, key); raw != lua.LNil {
			return raw, lua.LNil, true
		}
	}
	next = Metamethod(container, "__index")
	return lua.LNil, next, isTable && next == lua.LNil || next.Type() == lua.LTTable
}

// Metamethod returns a field of a table's or userdata's metatable, or nil.
func Metamethod(value lua.LValue, name string) lua.LValue {
	var metatable lua.LValue
	switch v := value.(type) {
	case *lua.LTable:
		metatable = v.Metatable
	case *lua.LUserData:
		metatable = v.Metatable
	}
	if table, ok := metatable.(*lua.LTable); ok {
		return table.RawGetString(name)
	}
	return lua.LNil
}

// Get returns table[key]. It fails as Step does.
func (c *Cache) Get(table, key uint64) (uint64, bool) {
	for range MaxChain {
		e := c.find(table, key)
		if e.value != Nil || e.next == Nil {
			return e.value, true
		}
		if table = e.next; table == unreadable {
			break
		}
	}
	return Nil, false
}

// Inherits reports whether table is one of the listed, or has one as __index at any depth.
func (c *Cache) Inherits(table uint64, listed []uint64) bool {
	for depth := 0; depth < MaxChain && table&ClassBits == Object; depth++ {
		if slices.Contains(listed, table) {
			return true
		}
		table = c.find(table, Nil).next
	}
	return false
}

// Raw returns table[key] without looking at metatables.
func (c *Cache) Raw(table, key uint64) uint64 { return c.find(table, key).value }

// CanSet reports whether assigning to table[key] is a plain, safe store that
// changes no metamethod.
func (c *Cache) CanSet(table, key uint64) bool {
	e := c.find(table, key)
	if !e.checked {
		e.checked = key&ClassBits != Local && CanSet(c.Value(table), c.words.Value(key))
	}
	return e.checked
}

// CanSet is Cache.CanSet for unpacked values.
func CanSet(container, key lua.LValue) bool {
	table, ok := container.(*lua.LTable)
	if !ok {
		_, ok = container.(Cell)
		return ok
	}
	switch k := key.(type) {
	case *lua.LNilType:
		return false
	case lua.LString:
		if strings.HasPrefix(string(k), "__") {
			return false
		}
	case lua.LNumber:
		if math.IsNaN(float64(k)) || k > lua.LNumber(len(vm.Array(table))+maxGap) && k < lua.LNumber(lua.MaxArrayIndex) {
			return false
		}
	}
	return Metamethod(table, "__newindex") == lua.LNil
}

// Set assigns to table[key], which CanSet has allowed.
func (c *Cache) Set(table, key, value uint64) {
	e := c.find(table, key)
	if e.value == Nil || value == Nil {
		delete(c.evicted, e.slot)
		c.write(e.slot, value)
		e.dirty, e.epoch = false, 0
		return
	}
	if e.value = unsigned(value); !e.dirty {
		e.dirty, c.dirty = true, append(c.dirty, e)
	}
}

// Flush makes the waiting writes.
func (c *Cache) Flush() {
	for at, value := range c.evicted {
		c.write(at, value)
	}
	clear(c.evicted)
	for _, e := range c.dirty {
		if e.dirty {
			c.write(e.slot, e.value)
			e.dirty = false
		}
	}
	c.dirty = c.dirty[:0]
}

func (c *Cache) write(at slot, value uint64) {
	switch container := c.Value(at.table).(type) {
	case Cell:
		container.SetValue(c.words.Value(value))
	case *lua.LTable:
		vm.Store(container, c.words.Value(at.key), c.words.Value(value))
	}
}

// A Before is what a Set replaced.
type Before struct {
	Table, Key, value uint64
	// length is that of the array's storage, if the Set may have grown it, and else -1.
	length int
}

// Before returns what Undo needs to take back a Set of table[key]. It fails if
// the Set would change the table in a way that cannot be taken back.
func (c *Cache) Before(table, key uint64) (before Before, ok bool) {
	before = Before{table, key, c.Raw(table, key), -1}
	if before.value != Nil {
		return before, true
	}
	t, isTable := c.Value(table).(*lua.LTable)
	if isTable {
		before.length = len(vm.Array(t))
	}
	return before, !isTable || !vm.WouldForget(t, c.words.Value(key))
}

// Undo takes back a Set, once all later ones have been.
func (c *Cache) Undo(before Before) {
	if c.Set(before.Table, before.Key, before.value); before.length >= 0 {
		vm.Shorten(c.Value(before.Table).(*lua.LTable), before.length)
	}
}
