package kernel

import (
	"math"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/lua51"
)

// A lane holds any Lua value in one word, by NaN-boxing. A number is its own
// bits. Every other value is a NaN that arithmetic never makes: Tag, then a class,
// then an index into the kernel's Pool.
const (
	Tag       uint64 = 0x7ffc << 48
	TagBits   uint64 = 0xffff << 48
	ClassBits uint64 = 0xffffff << 40
	IndexBits uint64 = 1<<32 - 1

	Nil   = Tag
	False = Tag | 1
	True  = Tag | 2

	String = Tag | 1<<40
	Object = Tag | 2<<40
	// Local is the class of things that exist only while a kernel is compiled.
	Local = Tag | 3<<40

	// Metafield is set in the word of a string that starts with two underscores.
	Metafield uint64 = 1 << 32
)

// Kinds is a set of the things that a value may be.
type Kinds uint8

// The kinds.
const (
	IsNil Kinds = 1 << iota
	IsBoolean
	IsNumber
	IsString
	IsObject // a table, function or userdata in the Lua heap
	IsView   // held as its entity's number, so never mixed with IsNumber
	IsLocal  // something made inside the function, which the heap never sees
)

// KindOf returns the kind of a value in the heap. It takes a view for an object.
func KindOf(v lua.LValue) Kinds {
	switch v.(type) {
	case *lua.LNilType:
		return IsNil
	case lua.LBool:
		return IsBoolean
	case lua.LNumber:
		return IsNumber
	case lua.LString:
		return IsString
	}
	return IsObject
}

// EntityWord returns an entity as scripts see it: a number, or nil for none.
func EntityWord(e ecs.Entity) uint64 {
	if e == 0 {
		return Nil
	}
	return ir.Word(float64(int64(e)))
}

// EntityIn returns the entity that a word is known to hold. For nil it returns
// an id that is never issued.
func EntityIn(w uint64) ecs.Entity { return ecs.Entity(int64(ir.Float(w))) }

// A Pool numbers the strings and objects that a kernel's lanes may hold, so that
// equal values have equal words. All but its constants go at each Kernel.Fits.
type Pool struct {
	values    []lua.LValue
	words     map[lua.LValue]uint64
	constants int
	// epoch counts the resets, and mutex is held by a thread that adds a field's string.
	epoch int
	mutex sync.Mutex
}

// Word packs a value.
func (p *Pool) Word(value lua.LValue) uint64 {
	w := Object
	switch v := value.(type) {
	case lua.LNumber:
		if v != v { // a NaN from outside might look like a tag
			return ir.Word(math.NaN())
		}
		return ir.Word(float64(v))
	case *lua.LNilType:
		return Nil
	case lua.LBool:
		if v {
			return True
		}
		return False
	case lua.LString:
		if w = String; strings.HasPrefix(string(v), "__") {
			w |= Metafield
		}
	}
	if known, ok := p.words[value]; ok {
		return known
	}
	if p.words == nil {
		p.words = map[lua.LValue]uint64{}
	}
	w |= uint64(len(p.values))
	p.words[value], p.values = w, append(p.values, value)
	return w
}

// Constant is Word for a value that a program is to have in its code.
func (p *Pool) Constant(value lua.LValue) uint64 {
	p.reset()
	w := p.Word(value)
	p.constants = len(p.values)
	return w
}

func (p *Pool) reset() {
	for _, value := range p.values[p.constants:] {
		delete(p.words, value)
	}
	clear(p.values[p.constants:])
	p.values = p.values[:p.constants]
	p.epoch++
}

// Text unpacks a string, while other threads may be adding theirs.
func (p *Pool) Text(w uint64) string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.Value(w).String()
}

// Value unpacks a word. A Local has no value, and gives nil.
func (p *Pool) Value(w uint64) lua.LValue {
	switch class := w & ClassBits; {
	case w&TagBits != Tag:
		return lua51.Number(ir.Float(w))
	case w == True || w == False:
		return lua.LBool(w == True)
	case class == String || class == Object:
		return p.values[w&IndexBits]
	}
	return lua.LNil
}
