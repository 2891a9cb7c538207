package compile

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// In a lane, a field has its stored form: a number for the kinds listed here
// (0 or 1 for a boolean, the position for an enum), and a heap word for the rest.
var elements = [ecs.Any + 1]kernel.Element{
	ecs.Float64: kernel.Float64, ecs.Float32: kernel.Float32, ecs.Int32: kernel.Int32,
	ecs.Uint8: kernel.Uint8, ecs.Bool: kernel.Uint8, ecs.Enum: kernel.Uint8,
}

func isNumeric(field *sim.Field) bool { return field.Kind <= ecs.Enum }

// byField compiles body for each field that key may name.
func (c *compiler) byField(schema *sim.Schema, key value, body func(*sim.Field) value) value {
	if name := c.constant(key); name != nil {
		field, err := schema.Field(name)
		if err != nil {
			c.exit(err.Error(), "")
		}
		return body(field)
	}
	var from func(fields []*sim.Field) value
	from = func(fields []*sim.Field) value {
		if len(fields) == 0 {
			c.fail("a computed name is no field of " + schema.Name)
		}
		return c.eitherValue(c.equal(key, c.literal(lua.LString(fields[0].Name))),
			func() value { return body(fields[0]) }, func() value { return from(fields[1:]) })
	}
	return from(schema.Fields)
}

// decode turns a stored form into the value that scripts see.
func (c *compiler) decode(field *sim.Field, stored kernel.Value) value {
	switch field.Kind {
	case ecs.Float64, ecs.Float32:
		return number(stored, storedZero)
	case ecs.Bool:
		return boolean(c.Op(kernel.Less, c.False, stored))
	case ecs.Enum:
		name := c.Call(c.enumNames(field), c.now.mask, stored)
		return value{kinds: isString, bits: name, enum: field, code: stored}
	case ecs.String:
		return value{kinds: isString, bits: stored}
	case ecs.Ref:
		return value{kinds: isNumber | isNil, bits: stored, entity: true}
	case ecs.Any:
		return value{kinds: isObject, bits: stored}
	}
	return number(stored, plainZero)
}

func (c *compiler) enumWords(field *sim.Field) []uint64 {
	words := make([]uint64, len(field.Names))
	for i, name := range field.Names {
		words[i] = c.words.Pin(name)
	}
	return words
}

func (c *compiler) enumNames(field *sim.Field) *kernel.Function {
	return c.once("name", strings.Join(field.Names, "|")+" of "+field.String(), func() *kernel.Function {
		var names [256]uint64
		for i := copy(names[:], c.enumWords(field)); i < len(names); i++ {
			names[i] = heap.Nil // only Go code can store such a number
		}
		return &kernel.Function{Purity: kernel.Pure, Run: func(call *kernel.Call) {
			for _, lane := range call.Lanes {
				call.Out[lane] = names[uint8(int64(float(call.Args[0][lane])))]
			}
		}}
	})
}

func (c *compiler) enumCodes(field *sim.Field) *kernel.Function {
	names := c.enumWords(field)
	return perLane("code "+field.String(), kernel.Stable, func(_ *worker, name, _ uint64) (uint64, bool) {
		code := slices.Index(names, name)
		return word(float64(code)), code >= 0
	})
}

// encode turns a value into a field's stored form, and exits where it does not fit.
func (c *compiler) encode(field *sim.Field, v value) kernel.Value {
	problem := field.String() + " is given a value that it cannot hold"
	switch field.Kind {
	case ecs.Float64:
		return c.unsigned(c.require(v, isNumber, problem), storedZero)
	case ecs.Float32:
		return c.unsigned(number(c.Op(kernel.Narrow, c.require(v, isNumber, problem).bits), signedZero), storedZero)
	case ecs.Int32:
		return c.encodeWhole(v, math.MinInt32, math.MaxInt32, problem)
	case ecs.Uint8:
		return c.encodeWhole(v, 0, math.MaxUint8, problem)
	case ecs.Bool:
		return c.Op(kernel.And, c.require(v, isBoolean, problem).bits, c.Number(1))
	case ecs.Enum:
		return c.encodeEnum(field, c.require(v, isString, problem), problem)
	case ecs.String:
		return c.require(v, isString, problem).bits
	case ecs.Ref:
		v = c.require(v, isNumber|isNil|isBoolean, problem)
		v = c.eitherValue(c.truthy(v), func() value { return c.entityArgument(v) }, c.none)
		return v.bits
	}
	if len(v.locals) == 0 {
		c.exit("a table that is not made here is copied into "+field.String(), "write its entries out, as in { x = t.x }, or change the field's table in place")
	}
	problem = field.String() + " is given something other than new tables of numbers, strings and booleans"
	return c.realise(c.require(v, isLocal, problem), anyScalar, problem).bits
}

func (c *compiler) encodeWhole(v value, low, high float64, problem string) kernel.Value {
	x := c.unsigned(c.require(v, isNumber, problem), plainZero)
	nearest := c.Op(kernel.Min, c.Op(kernel.Max, c.Op(kernel.Floor, x), c.Number(low)), c.Number(high))
	c.exitIf(c.Not(c.Op(kernel.Equal, x, nearest)), problem)
	return x
}

func (c *compiler) encodeEnum(field *sim.Field, v value, problem string) kernel.Value {
	if v.enum != nil && slices.Equal(v.enum.Names, field.Names) {
		return v.code
	}
	if name := c.constant(v); name != nil {
		if !slices.Contains(field.Names, name.String()) {
			c.exit(problem, "")
		}
		return c.Number(float64(slices.Index(field.Names, name.String())))
	}
	return c.tryCall(c.enumCodes(field), problem, v.bits)
}

func entityWord(e ecs.Entity) uint64 {
	if e == 0 {
		return heap.Nil
	}
	return word(float64(int64(e)))
}

// entityIn returns the entity that a word is known to hold. For nil it returns
// an id that is never issued.
func entityIn(w uint64) ecs.Entity { return ecs.Entity(int64(float(w))) }

// storedForm converts a datum that is no table.
func (w *worker) storedForm(field *sim.Field, datum ecs.Datum) uint64 {
	switch field.Kind {
	case ecs.String:
		return w.words.Word(lua.LString(datum.Text))
	case ecs.Ref:
		return entityWord(w.run.store.Resolve(ecs.Entity(datum.Bits)))
	}
	return word(field.Kind.Number(datum))
}

// datumOf converts a stored form that encode has made.
func datumOf(words *heap.Words, field *sim.Field, stored uint64) ecs.Datum {
	switch field.Kind {
	case ecs.String:
		return ecs.Datum{Text: words.Value(stored).String()}
	case ecs.Ref:
		if stored == heap.Nil || stored == 0 {
			return ecs.Datum{}
		}
		return ecs.Datum{Bits: uint64(entityIn(stored))}
	case ecs.Bool, ecs.Enum:
		return ecs.Datum{Bits: uint64(float(stored))}
	case ecs.Any:
		datum, _ := field.Encode(nil, words.Value(stored)) // encode lets only plain data through
		return datum
	}
	datum, _ := field.Kind.FromNumber(float(stored))
	return datum
}

// readRecord reads a field of the event or removed component at hand.
func (c *compiler) readRecord(field *sim.Field) value {
	c.fieldUse(field).read = true
	function := c.once("field", field.String(), func() *kernel.Function {
		return &kernel.Function{Purity: kernel.Stable, Run: func(call *kernel.Call) {
			w := workerOf(call)
			if record := &w.run.item.Record; field.Kind == ecs.Any {
				call.Out[0] = w.words.Word(record.Get(w.run.world, field))
			} else {
				call.Out[0] = w.storedForm(field, record.Data[field.Number])
			}
		}}
	})
	return c.decode(field, c.settledRef(field, c.Call(function, c.now.mask)))
}

// settledRef returns a stored form, and exits if it is a ref to an entity about to end.
func (c *compiler) settledRef(field *sim.Field, stored kernel.Value) kernel.Value {
	if field.Kind == ecs.Ref {
		c.settledFor(stored, existence{})
	}
	return stored
}
