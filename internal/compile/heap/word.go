// Package heap lets kernels work on Lua values. It packs any value into one
// word, and caches reads and writes of Lua tables by those words.
package heap

import (
	"math"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
)

// A number is its own bits. Every other value is a NaN that arithmetic never
// makes: Tag, then a class, then an id.
const (
	Tag       uint64 = 0x7ffc << 48
	TagBits   uint64 = 0xffff << 48
	ClassBits uint64 = 0xffffff << 40

	Nil   = Tag
	False = Tag | 1
	True  = Tag | 2

	String = Tag | 1<<40
	Object = Tag | 2<<40
	// Local is the class of things that exist only while a kernel is compiled.
	Local = Tag | 3<<40

	// pinned marks the id of a string that keeps its word for good.
	pinned = 1 << 32
)

// IsNumber reports whether w holds a number.
func IsNumber(w uint64) bool { return w&TagBits != Tag }

// Truthy reports whether w is neither nil nor false.
func Truthy(w uint64) bool { return w&^1 != Nil }

// Cell is an upvalue, treated as a table whose only key is nil.
type Cell struct{ *lua.Upvalue }

func (Cell) String() string { return "upvalue" }

// Type makes a Cell an LValue, so that it can have a word.
func (Cell) Type() lua.LValueType { return lua.LTUserData }

// Words gives equal values equal words. Word and Value are safe from any goroutine.
type Words struct {
	mutex          sync.Mutex
	pinned, recent []lua.LValue
	words          map[lua.LValue]uint64
	// epoch counts resets, so that caches can tell that their words are stale.
	epoch uint64
}

// NewWords returns an empty table of words.
func NewWords() *Words { return &Words{words: map[lua.LValue]uint64{}, epoch: 1} }

// Pin returns a word for s that outlasts Reset. It resets all other words.
func (t *Words) Pin(s string) uint64 {
	t.Reset()
	value := lua.LString(s)
	if _, ok := t.words[value]; !ok {
		t.words[value] = String | pinned | uint64(len(t.pinned))
		t.pinned = append(t.pinned, value)
	}
	return t.words[value]
}

// Reset forgets the words that are not pinned, and with them all cached reads.
func (t *Words) Reset() {
	for _, value := range t.recent {
		delete(t.words, value)
	}
	clear(t.recent)
	t.recent = t.recent[:0]
	t.epoch++
}

// Word packs a value.
func (t *Words) Word(value lua.LValue) uint64 {
	class := Object
	switch v := value.(type) {
	case lua.LNumber:
		return NumberWord(float64(v))
	case *lua.LNilType:
		return Nil
	case lua.LBool:
		if v {
			return True
		}
		return False
	case lua.LString:
		class = String
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	w, ok := t.words[value]
	if !ok {
		w = class | uint64(len(t.recent))
		t.words[value], t.recent = w, append(t.recent, value)
	}
	return w
}

// NumberWord packs a number from outside, whose NaN might look like a tag.
func NumberWord(x float64) uint64 {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	return math.Float64bits(x)
}

// Value unpacks a word. A Local has no value, and gives nil.
func (t *Words) Value(w uint64) lua.LValue {
	switch class := w & ClassBits; {
	case IsNumber(w):
		return lua51.Number(math.Float64frombits(w))
	case w == True || w == False:
		return lua.LBool(w == True)
	case class != String && class != Object:
		return lua.LNil
	case w&pinned != 0:
		return t.pinned[uint32(w)]
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.recent[uint32(w)]
}

// Full reports whether so many words are in use that it is time for a Reset.
func (t *Words) Full() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return len(t.recent) > 1<<20
}
