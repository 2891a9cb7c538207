package frontend

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// The kinds of value, as package kernel defines them.
const (
	IsNil     = kernel.IsNil
	IsBoolean = kernel.IsBoolean
	IsNumber  = kernel.IsNumber
	IsString  = kernel.IsString
	IsObject  = kernel.IsObject
	IsView    = kernel.IsView
	IsLocal   = kernel.IsLocal

	anyStored = IsNil | IsBoolean | IsNumber | IsString | IsObject
)

// Sign says whether a number might be -0, which scripts must never observe.
// Knowing that it cannot saves the addition that would clear it.
type Sign uint8

// The signs, from the best known to the least.
const (
	PlainZero Sign = iota
	// StoredZero is from a column: kernels keep those plain, but a Go host may not.
	StoredZero
	SignedZero
)

// A Value is what the compiler knows of a Lua value in every lane.
type Value struct {
	Kinds kernel.Kinds
	// Bits is a mask if Kinds is IsBoolean alone, and otherwise a NaN-boxed word.
	Bits ir.Value
	Sign Sign
	// Entity is set if any number that it holds is known to be an entity.
	Entity bool

	// uniform is set when all lanes hold what that uniform does.
	uniform *uniform
	// origins has every place in the heap from which an object in it may come.
	origins []*kernel.Origin
	// names has strings that it is likely to be.
	names []lua.LValue
	// locals has everything made in the function that it may be.
	locals []*local
	view   *viewOf
	// enum is set on a string read from an enum field, with code as its number.
	enum *sim.Field
	code ir.Value
	// absent, if set, is the lanes in which it is nil.
	absent ir.Value
	// unresolved, if set, is the ref that it was read from, whose target may be dead.
	unresolved ir.Value
	// padded is set on a result that some returns of the function leave out.
	padded bool
}

// maxNames bounds Value.names.
const maxNames = 64

// opaque is the word of a value that was lost in a merge. Using it exits.
const opaque = kernel.Local

// Number returns a value that is a number in every lane.
func Number(bits ir.Value, s Sign) Value { return Value{Kinds: IsNumber, Bits: bits, Sign: s} }

// Entity returns a value that is an entity in every lane.
func Entity(bits ir.Value) Value { return Value{Kinds: IsNumber, Bits: bits, Entity: true} }

// Boolean returns a value that is true in the lanes of a mask.
func Boolean(mask ir.Value) Value { return Value{Kinds: IsBoolean, Bits: mask} }

// Literal returns a constant that is not an object.
func (c *Compiler) Literal(v lua.LValue) Value {
	result := Value{Kinds: kernel.KindOf(v), uniform: c.pin(v)}
	switch v := v.(type) {
	case lua.LBool:
		result.Bits = c.Bits(ir.Mask(bool(v)))
	case lua.LString:
		result.Bits, result.names = c.Bits(c.Kernel.Pool.Constant(v)), []lua.LValue{v}
	default:
		result.Bits = c.Bits(c.Kernel.Pool.Word(v))
	}
	return result
}

// Nil returns nil.
func (c *Compiler) Nil() Value { return c.Literal(lua.LNil) }

// Zero returns 0.
func (c *Compiler) Zero() Value { return Number(c.False, PlainZero) }

func (c *Compiler) never() Value { return Boolean(c.False) }

// Known returns the value if it is the same on every run, and otherwise nil.
func (c *Compiler) Known(v Value) lua.LValue {
	if v.uniform != nil && v.uniform.Source == kernel.Fixed {
		return v.uniform.Value
	}
	if w, ok := c.Constant(v.Bits); ok && v.Kinds == IsNumber {
		return c.Kernel.Pool.Value(w)
	}
	return nil
}

// word returns a value NaN-boxed.
func (c *Compiler) word(v Value) ir.Value {
	if v.Kinds == IsBoolean {
		return c.Op(ir.Select, v.Bits, c.Bits(kernel.True), c.Bits(kernel.False))
	}
	return v.Bits
}

// Is returns the lanes in which v is of one kind.
func (c *Compiler) Is(v Value, kind kernel.Kinds) ir.Value {
	matches := func(bits, want uint64) ir.Value {
		return c.Op(ir.Same, c.Op(ir.And, v.Bits, c.Bits(bits)), c.Bits(want))
	}
	switch {
	case v.Kinds&kind == 0:
		return c.False
	case v.Kinds == kind:
		return c.True
	case kind == IsNil && v.absent != 0:
		return v.absent
	case kind == IsNil:
		return c.Op(ir.Same, v.Bits, c.Bits(kernel.Nil))
	case v.Kinds == kind|IsNil:
		return c.Not(c.Is(v, IsNil))
	case kind == IsBoolean:
		return c.Op(ir.Or, c.Op(ir.Same, v.Bits, c.Bits(kernel.True)), c.Op(ir.Same, v.Bits, c.Bits(kernel.False)))
	case kind == IsString:
		return matches(kernel.ClassBits, kernel.String)
	case kind == IsObject:
		return matches(kernel.ClassBits, kernel.Object)
	case kind == IsLocal:
		return matches(kernel.ClassBits, kernel.Local)
	}
	return c.Not(matches(kernel.TagBits, kernel.Tag))
}

// truthy returns the lanes in which v is neither nil nor false.
func (c *Compiler) truthy(v Value) ir.Value {
	switch {
	case v.Kinds == IsBoolean:
		return v.Bits
	case v.Kinds&IsBoolean == 0:
		return c.Not(c.Is(v, IsNil))
	}
	return c.Not(c.Op(ir.Same, c.Op(ir.And, v.Bits, c.Bits(^uint64(1))), c.Bits(kernel.Nil)))
}

// Only narrows v for lanes known to hold one of the given kinds.
func (c *Compiler) Only(v Value, allowed kernel.Kinds) Value {
	if v.Kinds&allowed == 0 || v.Kinds&^allowed == 0 {
		return v
	}
	if v.Kinds &= allowed; v.Kinds == IsBoolean {
		v.Bits = c.Op(ir.Same, v.Bits, c.Bits(kernel.True))
	}
	if v.Kinds&IsView == 0 {
		v.view = nil
	}
	if v.Kinds&IsLocal == 0 {
		v.locals = nil
	}
	return v
}

// Require exits in the lanes where v is not of the allowed kernel.Kinds.
func (c *Compiler) Require(v Value, allowed kernel.Kinds, problem string) Value {
	if v.Kinds&allowed == 0 {
		c.Exit(problem, "")
	}
	wrong := c.False
	if allowed&(allowed-1) == 0 {
		wrong = c.Not(c.Is(v, allowed))
	} else {
		for kind := IsNil; kind <= IsLocal; kind <<= 1 {
			if kind&allowed == 0 {
				wrong = c.Op(ir.Or, wrong, c.Is(v, kind))
			}
		}
	}
	c.ExitIf(wrong, problem)
	return c.Only(v, allowed)
}

// unsigned returns a number without a sign on zero, if it may be worse than tolerated.
func (c *Compiler) unsigned(v Value, tolerated Sign) ir.Value {
	if v.Sign > tolerated {
		return c.Op(ir.Add, v.Bits, c.False)
	}
	return v.Bits
}

// join describes a value that may be a or b. It has no bits yet.
func join(a, b Value) Value {
	shape := Value{
		Kinds:   a.Kinds | b.Kinds,
		Sign:    max(a.Sign, b.Sign),
		origins: union(a.origins, b.origins, math.MaxInt),
		names:   union(a.names, b.names, maxNames),
		locals:  union(a.locals, b.locals, math.MaxInt),
		view:    joinViews(a.view, b.view),
		Entity:  (a.Entity || a.Kinds&IsNumber == 0) && (b.Entity || b.Kinds&IsNumber == 0),
	}
	if shape.Kinds&IsView != 0 && (shape.view == nil || shape.Kinds&IsNumber != 0) {
		shape.Kinds, shape.view = shape.Kinds&^IsView|IsLocal, nil
	}
	return shape
}

func union[T comparable](a, b []T, limit int) []T {
	a = slices.Clip(a)
	for _, item := range b {
		if len(a) < limit && !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// fit returns v's bits as a value of the given shape holds them.
func (c *Compiler) fit(v, shape Value) ir.Value {
	if shape.Kinds == IsBoolean {
		return v.Bits
	}
	lost := c.False
	if shape.view == nil {
		lost = c.Is(v, IsView)
	}
	for _, l := range v.locals {
		if !slices.Contains(shape.locals, l) {
			lost = c.Op(ir.Or, lost, c.Op(ir.Same, v.Bits, c.Bits(l.word)))
		}
	}
	return c.Op(ir.Select, lost, c.Bits(opaque), c.word(v))
}

// Choose is a in the lanes of mask, and b in the rest.
func (c *Compiler) Choose(mask ir.Value, a, b Value) Value {
	if mask == c.True || mask != c.False && identical(a, b) {
		return a
	} else if mask == c.False {
		return b
	}
	result := join(a, b)
	result.Bits = c.Op(ir.Select, mask, c.fit(a, result), c.fit(b, result))
	if a.Kinds == IsNil || b.Kinds == IsNil {
		result.absent = c.Op(ir.Select, mask, c.Is(a, IsNil), c.Is(b, IsNil))
	}
	return result
}

func identical(a, b Value) bool {
	return a.Bits == b.Bits && a.uniform == b.uniform && a.enum == b.enum && a.unresolved == b.unresolved && sameShape(a, b)
}

func sameShape(a, b Value) bool {
	return a.Kinds == b.Kinds && a.Sign == b.Sign && a.view == b.view && a.Entity == b.Entity &&
		len(a.locals) == len(b.locals) && len(a.origins) == len(b.origins)
}
