package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// A Bundle is what Position{ x = 1 } or an event's table gives: stored forms
// for some fields. kernel.Nil stands for a field that a lane left out.
type Bundle struct {
	component *sim.Component
	fields    []*sim.Field
	// Words has the stored forms.
	Words []ir.Value
}

func (c *Compiler) callUserdata(known Value, args []Value) Value {
	component, ok := kernel.Held(known.uniform.Value).(*sim.Component)
	if !ok || len(args) != 1 {
		c.Exit("this call of "+known.uniform.Name+" is not compiled", "")
	}
	made := c.BundleOf(&component.Schema, args[0])
	made.component = component
	return c.newLocal(&local{bundle: made})
}

// certainTable returns the one plain local table that v is.
func (c *Compiler) certainTable(v Value) *local {
	if len(v.locals) != 1 || v.locals[0].metatable != nil {
		c.Exit("the fields come from a table that is not made here", "write them out, as in { x = x, y = y }")
	}
	c.ExitIf(c.Not(c.isWord(v, v.locals[0].word)), "the fields come from a table that is not made here")
	c.requireTable(v.locals[0])
	return v.locals[0]
}

// BundleOf takes the fields of a schema from a table that is made in the function.
func (c *Compiler) BundleOf(schema *sim.Schema, v Value) *Bundle {
	table, made := c.certainTable(v), &Bundle{}
	for i, key := range table.keys {
		field, err := schema.Field(key)
		if err != nil {
			c.Exit(err.Error(), "")
		}
		given := c.now.get(table.slots[i])
		stored := c.EitherValue(c.Is(given, IsNil), c.Nil, func() Value {
			if field.Kind == ecs.Ref {
				// A ref given as false is cleared, and one given as nil is left out.
				cleared := c.encode(field, c.Only(given, ^IsNil))
				return Number(c.Op(ir.AndNot, cleared, c.Op(ir.Same, cleared, c.Bits(kernel.Nil))), PlainZero)
			}
			return Number(c.encode(field, c.Only(given, ^IsNil)), PlainZero)
		})
		made.fields, made.Words = append(made.fields, field), append(made.Words, stored.Bits)
	}
	return made
}

// A ValueList is the values passed to spawn or add. A nil bundle stands for a
// component, value or prefab in the heap, which is passed by its word.
type ValueList struct {
	bundles []*Bundle
	// Words is what a lane records of them.
	Words []ir.Value
}

// WithValues compiles body for each combination of bundles that args may be.
func (c *Compiler) WithValues(list ValueList, args []Value, body func(ValueList) []Value) []Value {
	const problem = "an argument is no component, value or prefab"
	if len(args) == 0 {
		return body(list)
	}
	extended := func(b *Bundle, words ...ir.Value) []Value {
		return c.WithValues(ValueList{
			append(slices.Clip(list.bundles), b), append(slices.Clip(list.Words), words...),
		}, args[1:], body)
	}
	return c.byLocal(args[0], func(made *local) []Value {
		if made.bundle == nil {
			c.Exit(problem, "")
		}
		return extended(made.bundle, made.bundle.Words...)
	}, func(v Value) []Value {
		if v.Kinds&IsObject == 0 && v.Kinds&IsLocal != 0 {
			c.fail(problem)
		}
		v = c.Require(v, IsObject, problem)
		c.guard(func() bool {
			return !anyObject(v.origins, func(object lua.LValue) bool { return !holdsValues(kernel.Held(object)) })
		}, problem)
		return extended(nil, v.Bits)
	})
}

func holdsValues(held any) bool {
	switch held.(type) {
	case *sim.Component, *sim.Value, *sim.Prefab:
		return true
	}
	return false
}

// Entries returns the keys and values of a table that is made in the function,
// and exits if v is anything else.
func (c *Compiler) Entries(v Value) map[lua.LValue]Value {
	table, entries := c.certainTable(v), map[lua.LValue]Value{}
	for i, key := range table.keys {
		entries[key] = c.now.get(table.slots[i])
	}
	return entries
}

// IsNewTable reports whether v may be a table that is made in the function.
func (v Value) IsNewTable() bool { return len(v.locals) > 0 && v.locals[0].isTable() }

// A ValueBuffer turns records back into what the world takes, reusing its memory.
type ValueBuffer struct {
	values      []sim.Value
	assignments []ecs.Assignment
}

// Values reads what a lane recorded of a list. The result holds until the next call.
func (b *ValueBuffer) Values(k *kernel.Kernel, list ValueList, record []uint64) []sim.Value {
	b.values, b.assignments = b.values[:0], b.assignments[:0]
	for _, made := range list.bundles {
		if made != nil {
			b.values = append(b.values, sim.Value{Component: made.component, Fields: b.assign(k, made, record)})
			record = record[len(made.fields):]
			continue
		}
		switch held := kernel.Held(k.Pool.Value(record[0])).(type) {
		case *sim.Component:
			b.values = append(b.values, sim.Value{Component: held})
		case *sim.Value:
			b.values = append(b.values, *held)
		case *sim.Prefab:
			b.values = append(b.values, held.Values...)
		}
		record = record[1:]
	}
	return b.values
}

func (b *ValueBuffer) assign(k *kernel.Kernel, made *Bundle, record []uint64) []ecs.Assignment {
	start := len(b.assignments)
	for i, field := range made.fields {
		if record[i] == kernel.Nil {
			continue
		}
		// It is filled in place, since a copy would have to wait for the stores that make it.
		b.assignments = append(b.assignments, ecs.Assignment{})
		last := &b.assignments[len(b.assignments)-1]
		if last.Field, last.Bits = field.Number, record[i]; field.Kind != ecs.Float64 {
			last.Datum = k.Datum(field, record[i])
		}
	}
	return b.assignments[start:]
}

// Emitter returns what sends an event for each record of a delay and then the bundle's words.
func (made *Bundle) Emitter(k *kernel.Kernel, event *sim.Event) func(records []uint64) error {
	width, buffer := 1+len(made.fields), new(ValueBuffer)
	hasText := slices.ContainsFunc(made.fields, func(field *sim.Field) bool { return field.Kind == ecs.String })
	return func(records []uint64) error {
		for ; len(records) > 0; records = records[width:] {
			if delay := uint64(ir.Float(records[0])); hasText {
				buffer.assignments = buffer.assignments[:0]
				event.Emit(k.World, buffer.assign(k, made, records[1:]), delay)
			} else if bits := event.EmitDefaults(k.World, delay); bits != nil {
				made.overwrite(k, bits, records[1:])
			}
		}
		return nil
	}
}

// overwrite puts the fields that a lane gave into bits, by their numbers.
func (made *Bundle) overwrite(k *kernel.Kernel, bits, record []uint64) {
	for i, field := range made.fields {
		switch word := record[i]; {
		case word == kernel.Nil:
		case field.Kind == ecs.Float64:
			bits[field.Number] = word
		default:
			bits[field.Number] = k.Datum(field, word).Bits
		}
	}
}
