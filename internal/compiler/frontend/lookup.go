package frontend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// maxLookupDepth bounds a chain such as a[i].b[j].c, and so ends the attempts at
// a loop that walks a linked list.
const maxLookupDepth = 8

// entry reads object[key], where one of the two differs from lane to lane.
func (c *Compiler) entry(object, key Value, raw bool) Value {
	key = c.Require(key, anyStored, "a view or a new table is used as a key")
	if key.uniform != nil {
		return c.lookUp(object, kernel.Lookup{Selector: kernel.ByKey, Key: key.uniform, Raw: raw}, "%s"+strings.ReplaceAll(suffixOf(key.uniform), "%", "%%"), 0)
	}
	key = c.Require(key, IsNumber|IsString|IsNil, "a table is indexed by a boolean or an object that differs from entity to entity")
	byNumber := func() Value {
		// No row has a fraction as a key, nor anything as far out as this.
		position := c.Op(ir.Select, c.Op(ir.Equal, c.Op(ir.Floor, key.Bits), key.Bits), c.ToInt(key.Bits), c.Bits(1<<40))
		return c.lookUp(object, kernel.Lookup{Selector: kernel.ByNumber, Raw: raw}, "%s[...]", position)
	}
	return c.EitherValue(c.Is(key, IsString), func() Value {
		return c.lookUp(object, kernel.Lookup{Selector: kernel.ByString, Raw: raw}, "%s[...]", c.Op(ir.And, key.Bits, c.Bits(kernel.IndexBits)))
	}, byNumber)
}

// lookUp gathers from a flattened copy of whatever tables the lanes of object may
// be. For a selector that gives a row, position is the whole number to index it by.
func (c *Compiler) lookUp(object Value, wanted kernel.Lookup, format string, position ir.Value) Value {
	const problem = "a lookup calls a metamethod, or is made in a value that is no table"
	if object = c.Require(object, IsObject, problem); len(object.origins) == 0 && len(c.Kernel.Unset) > 0 {
		return c.unforeseen()
	}
	l := c.lookupFor(object, wanted, fmt.Sprintf(format, nameOf(object)))
	if l.Assumed.Partial && l.Assumed.Kinds == IsNil {
		c.Exit("reading "+l.Name+" calls a metamethod or fails", "use a plain table, or a table as __index")
	}
	word, _ := c.Gather(ir.InputArray(c.Builder, l.Name, l, ir.Float64, func() []uint64 { return l.ByContainer }),
		c.Op(ir.And, object.Bits, c.Bits(kernel.IndexBits)))
	if l.Assumed.Partial {
		c.ExitIf(c.Op(ir.Same, word, c.Bits(kernel.Unreadable)), problem)
	}
	v := Value{Kinds: l.Assumed.Kinds, Bits: word, origins: []*kernel.Origin{&l.Origin}}
	if l.Selector >= kernel.ByNumber {
		v.Bits = c.rowEntry(l, word, position)
	}
	switch {
	case v.Kinds == IsNil:
		return c.Nil()
	case v.Kinds == IsBoolean:
		v.Bits = c.isWord(v, kernel.True)
	case v.Kinds&IsObject == 0:
		v.origins = nil
	}
	return v
}

func (c *Compiler) rowEntry(l *kernel.Lookup, descriptor, position ir.Value) ir.Value {
	part := func(i int) ir.Value {
		return c.Op(ir.And, c.ShiftRight(descriptor, i*kernel.RowBits), c.Bits(1<<kernel.RowBits-1))
	}
	start, length, lowest := part(0), part(1), c.Op(ir.SubInt, part(2), c.Bits(kernel.RowBias))
	offset := c.Op(ir.SubInt, position, lowest)
	entries := ir.InputArray(c.Builder, "entries("+l.Name+")", &l.Entries, ir.Float64, func() []uint64 { return l.Entries })
	entry, _ := c.Gather(entries, c.Op(ir.AddInt, start, offset))
	inRow := c.Op(ir.AndNot, c.Op(ir.LessInt, offset, length), c.Op(ir.LessInt, offset, c.False))
	return c.Op(ir.Select, inRow, entry, c.Bits(kernel.Nil))
}

// lookupFor finds or makes the kernel's lookup, and learns from today's heap what it yields.
func (c *Compiler) lookupFor(object Value, wanted kernel.Lookup, name string) *kernel.Lookup {
	l := &wanted
	l.Containers = slices.SortedFunc(slices.Values(object.origins), func(a, b *kernel.Origin) int { return cmp.Compare(a.Number, b.Number) })
	for _, known := range c.Kernel.Lookups {
		if known.Selector == l.Selector && known.Key == l.Key && known.Raw == l.Raw && slices.Equal(known.Containers, l.Containers) {
			return known
		}
	}
	l.Origin = c.newOrigin(name)
	for _, container := range l.Containers {
		l.Depth = max(l.Depth, container.Depth+1)
	}
	found, ok := l.Flatten(&c.Kernel.Pool)
	if c.spent += len(l.Entries) / 16; !ok || l.Depth > maxLookupDepth {
		c.spent += maxSteps / 50 // so that a loop does not try it for long
		c.Exit(name+" is read from tables that are too large, sparse or deeply nested to copy for each pass", "keep what belongs to an entity in a field")
	}
	if l.Assumed = found; l.Selector >= kernel.ByNumber || found.Kinds == 0 {
		l.Assumed.Kinds |= IsNil
	}
	c.Kernel.Lookups = append(c.Kernel.Lookups, l)
	return l
}
