package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// kinds is a set of the things that a value may be.
type kinds uint8

const (
	isNil kinds = 1 << iota
	isBoolean
	isNumber
	isString
	isObject // a table, function or userdata in the Lua heap
	isView   // held as its entity's number, so never mixed with isNumber
	isLocal  // something made inside the function, which the heap never sees

	anyScalar = isNil | isBoolean | isNumber | isString
	anyStored = anyScalar | isObject
)

// sign says whether a number might be -0, which scripts must never observe.
type sign uint8

const (
	plainZero sign = iota
	// storedZero is from a column: kernels keep those plain, but a Go host may not.
	storedZero
	signedZero
)

// A value is what the compiler knows of a Lua value in every lane.
type value struct {
	kinds kinds
	// bits is a mask if kinds is isBoolean alone, and otherwise a heap word.
	bits kernel.Value
	sign sign

	// uniform is set when all lanes hold what that uniform does.
	uniform *uniform
	// samples and names are objects and strings that the value could be today.
	// They are never trusted (sample.go).
	samples, names []lua.LValue
	// from, if set, is the table in which it was looked up.
	from   *uniform
	locals []*local
	view   *viewOf
	// enum is set on a string read from an enum field, with code as its number.
	enum *sim.Field
	code kernel.Value
	// location, if set, is where a view's component is.
	location kernel.Value
	source   *refSource
	// entity is set on a number known to be an entity.
	entity bool
	// padded is set on a result that some returns of the function leave out.
	padded bool
}

// opaque is the word of a value that was lost in a merge. Using it exits.
const opaque = heap.Local

func kindOf(v lua.LValue) kinds {
	switch v.(type) {
	case *lua.LNilType:
		return isNil
	case lua.LBool:
		return isBoolean
	case lua.LNumber:
		return isNumber
	case lua.LString:
		return isString
	}
	return isObject
}

func number(bits kernel.Value, s sign) value { return value{kinds: isNumber, bits: bits, sign: s} }
func boolean(mask kernel.Value) value        { return value{kinds: isBoolean, bits: mask} }

// literal returns a constant that is not an object.
func (c *compiler) literal(v lua.LValue) value {
	result := value{kinds: kindOf(v), uniform: c.pin(v)}
	switch v := v.(type) {
	case lua.LBool:
		result.bits = c.Bits(kernel.Mask(bool(v)))
	case lua.LString:
		result.bits, result.names = c.Bits(c.words.Pin(string(v))), []lua.LValue{v}
	default:
		result.bits = c.Bits(c.words.Word(v))
	}
	return result
}

func (c *compiler) none() value  { return c.literal(lua.LNil) }
func (c *compiler) zero() value  { return number(c.False, plainZero) }
func (c *compiler) never() value { return boolean(c.False) }

// constant returns the value if it is the same on every run, and otherwise nil.
func (c *compiler) constant(v value) lua.LValue {
	if v.uniform != nil && v.uniform.source == pinned {
		return v.uniform.value
	}
	if w, ok := c.Constant(v.bits); ok && v.kinds == isNumber {
		return c.words.Value(w)
	}
	return nil
}

// word returns a value as heap words.
func (c *compiler) word(v value) kernel.Value {
	if v.kinds == isBoolean {
		return c.Op(kernel.Select, v.bits, c.Bits(heap.True), c.Bits(heap.False))
	}
	return v.bits
}

// is returns the lanes in which v is of one kind.
func (c *compiler) is(v value, kind kinds) kernel.Value {
	matches := func(bits, want uint64) kernel.Value {
		return c.Op(kernel.Same, c.Op(kernel.And, v.bits, c.Bits(bits)), c.Bits(want))
	}
	switch {
	case v.kinds&kind == 0:
		return c.False
	case v.kinds == kind:
		return c.True
	case kind == isNil && v.location != 0:
		return c.Op(kernel.Same, v.location, c.False)
	case kind == isNil:
		return c.Op(kernel.Same, v.bits, c.Bits(heap.Nil))
	case v.kinds == kind|isNil:
		return c.Not(c.is(v, isNil))
	case kind == isBoolean:
		return c.Op(kernel.Or, c.Op(kernel.Same, v.bits, c.Bits(heap.True)), c.Op(kernel.Same, v.bits, c.Bits(heap.False)))
	case kind == isString:
		return matches(heap.ClassBits, heap.String)
	case kind == isObject:
		return matches(heap.ClassBits, heap.Object)
	case kind == isLocal:
		return matches(heap.ClassBits, heap.Local)
	}
	return c.Not(matches(heap.TagBits, heap.Tag))
}

// truthy returns the lanes in which v is neither nil nor false.
func (c *compiler) truthy(v value) kernel.Value {
	switch {
	case v.kinds == isBoolean:
		return v.bits
	case v.kinds&isBoolean == 0:
		return c.Not(c.is(v, isNil))
	}
	return c.Not(c.Op(kernel.Same, c.Op(kernel.And, v.bits, c.Bits(^uint64(1))), c.Bits(heap.Nil)))
}

// only narrows v for lanes known to hold one of the given kinds.
func (c *compiler) only(v value, allowed kinds) value {
	if v.kinds&allowed == 0 || v.kinds&^allowed == 0 {
		return v
	}
	if v.kinds &= allowed; v.kinds == isBoolean {
		v.bits = c.Op(kernel.Same, v.bits, c.Bits(heap.True))
	}
	if v.kinds&isView == 0 {
		v.view = nil
	}
	if v.kinds&isLocal == 0 {
		v.locals = nil
	}
	return v
}

// require exits in the lanes where v is not of the allowed kinds.
func (c *compiler) require(v value, allowed kinds, problem string) value {
	if v.kinds&allowed == 0 {
		c.exit(problem, "")
	}
	wrong := c.False
	if allowed&(allowed-1) == 0 {
		wrong = c.Not(c.is(v, allowed))
	} else {
		for kind := isNil; kind <= isLocal; kind <<= 1 {
			if kind&allowed == 0 {
				wrong = c.Op(kernel.Or, wrong, c.is(v, kind))
			}
		}
	}
	c.exitIf(wrong, problem)
	return c.only(v, allowed)
}

// unsigned returns a number without a sign on zero, if it may be worse than tolerated.
func (c *compiler) unsigned(v value, tolerated sign) kernel.Value {
	if v.sign > tolerated {
		return c.Op(kernel.Add, v.bits, c.False)
	}
	return v.bits
}

// join describes a value that may be a or b. It has no bits yet.
func join(a, b value) value {
	shape := value{
		kinds:   a.kinds | b.kinds,
		sign:    max(a.sign, b.sign),
		samples: union(a.samples, b.samples, maxSamples),
		names:   union(a.names, b.names, maxSamples),
		locals:  union(a.locals, b.locals, len(a.locals)+len(b.locals)),
		view:    joinViews(a.view, b.view),
		entity:  (a.entity || a.kinds&isNumber == 0) && (b.entity || b.kinds&isNumber == 0),
	}
	if shape.kinds&isView != 0 && (shape.view == nil || shape.kinds&isNumber != 0) {
		shape.kinds, shape.view = shape.kinds&^isView|isLocal, nil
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
func (c *compiler) fit(v, shape value) kernel.Value {
	if shape.kinds == isBoolean {
		return v.bits
	}
	lost := c.False
	if shape.view == nil {
		lost = c.is(v, isView)
	}
	for _, l := range v.locals {
		if !slices.Contains(shape.locals, l) {
			lost = c.Op(kernel.Or, lost, c.Op(kernel.Same, v.bits, c.Bits(l.word)))
		}
	}
	return c.Op(kernel.Select, lost, c.Bits(opaque), c.word(v))
}

// choose is a in the lanes of mask, and b in the rest.
func (c *compiler) choose(mask kernel.Value, a, b value) value {
	if mask == c.True || mask != c.False && identical(a, b) {
		return a
	} else if mask == c.False {
		return b
	}
	result := join(a, b)
	result.bits = c.Op(kernel.Select, mask, c.fit(a, result), c.fit(b, result))
	return result
}

func identical(a, b value) bool {
	return a.bits == b.bits && a.uniform == b.uniform && a.enum == b.enum && a.location == b.location && a.source == b.source && sameShape(a, b)
}

func sameShape(a, b value) bool {
	return a.kinds == b.kinds && a.sign == b.sign && a.view == b.view && a.entity == b.entity && len(a.locals) == len(b.locals)
}
