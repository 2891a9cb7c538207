package compile

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// A bundle is what Position{ x = 1 } or an event's table gives: stored forms
// for some fields. heap.Nil stands for a field that a lane left out.
type bundle struct {
	component *sim.Component
	fields    []*sim.Field
	stored    []kernel.Value
}

func (c *compiler) callUserdata(known value, args []value) value {
	component, ok := heldBy(known.uniform.value).(*sim.Component)
	if !ok || len(args) != 1 {
		c.exit("this call of "+known.uniform.name+" is not compiled", "")
	}
	made := c.bundleOf(&component.Schema, args[0])
	made.component = component
	return c.newLocal(&local{bundle: made})
}

// certainTable returns the one plain local table that v is.
func (c *compiler) certainTable(v value) *local {
	if len(v.locals) != 1 || v.locals[0].metatable != nil {
		c.exit("the fields come from a table that is not made here", "write them out, as in { x = x, y = y }")
	}
	c.exitIf(c.Not(c.isWord(v, v.locals[0].word)), "the fields come from a table that is not made here")
	c.requireTable(v.locals[0])
	return v.locals[0]
}

func (c *compiler) bundleOf(schema *sim.Schema, v value) *bundle {
	table, made := c.certainTable(v), &bundle{}
	for i, key := range table.keys {
		field, err := schema.Field(key)
		if err != nil {
			c.exit(err.Error(), "")
		}
		given := c.now.get(table.slots[i])
		stored := c.eitherValue(c.is(given, isNil), c.none, func() value {
			if field.Kind == ecs.Ref {
				// A ref given as false is cleared, and one given as nil is left out.
				cleared := c.encode(field, c.only(given, ^isNil))
				return number(c.Op(kernel.AndNot, cleared, c.Op(kernel.Same, cleared, c.Bits(heap.Nil))), plainZero)
			}
			return number(c.encode(field, c.only(given, ^isNil)), plainZero)
		})
		made.fields, made.stored = append(made.fields, field), append(made.stored, stored.bits)
	}
	return made
}

// A valueList is the values passed to spawn or add. A nil bundle stands for a
// component, value or prefab in the heap, which is passed by its word.
type valueList struct {
	bundles []*bundle
	words   []kernel.Value
	// components has nil for a value whose components are not known yet.
	components []*sim.Component
}

// withValues compiles body for each combination of bundles that args may be.
func (c *compiler) withValues(list valueList, args []value, body func(valueList) []value) []value {
	const problem = "an argument is no component, value or prefab"
	if len(args) == 0 {
		return body(list)
	}
	extended := func(b *bundle, component *sim.Component, words ...kernel.Value) []value {
		return c.withValues(valueList{
			append(slices.Clip(list.bundles), b), append(slices.Clip(list.words), words...), append(slices.Clip(list.components), component),
		}, args[1:], body)
	}
	return c.byLocal(args[0], func(made *local) []value {
		if made.bundle == nil {
			c.exit(problem, "")
		}
		return extended(made.bundle, made.bundle.component, made.bundle.stored...)
	}, func(v value) []value {
		if v.kinds&isObject == 0 && v.kinds&isLocal != 0 {
			c.fail(problem)
		}
		if v = c.require(v, isObject, problem); v.uniform == nil {
			c.tryCall(isValue, problem, v.bits)
			return extended(nil, nil, v.bits)
		}
		if !holdsValues(heldBy(v.uniform.value)) {
			c.exit(problem, "")
		}
		component, _ := heldBy(v.uniform.value).(*sim.Component)
		return extended(nil, component, v.bits)
	})
}

func holdsValues(held any) bool {
	switch held.(type) {
	case *sim.Component, *sim.Value, *sim.Prefab:
		return true
	}
	return false
}

var isValue = perLane("is_value", kernel.Stable, func(w *worker, v, _ uint64) (uint64, bool) {
	return 0, holdsValues(heldBy(w.cache.Value(v)))
})

// A valueBuffer turns records back into what the world takes, reusing its memory.
type valueBuffer struct {
	values      []sim.Value
	assignments []ecs.Assignment
}

func (b *valueBuffer) read(r *run, list valueList, record []uint64) []sim.Value {
	b.values, b.assignments = b.values[:0], b.assignments[:0]
	for _, made := range list.bundles {
		if made != nil {
			b.values = append(b.values, sim.Value{Component: made.component, Fields: b.assign(r, made, record)})
			record = record[len(made.fields):]
			continue
		}
		switch held := heldBy(r.ledger.Value(record[0])).(type) {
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

func (b *valueBuffer) assign(r *run, made *bundle, record []uint64) []ecs.Assignment {
	start := len(b.assignments)
	for i, field := range made.fields {
		if record[i] != heap.Nil {
			b.assignments = append(b.assignments, ecs.Assignment{Field: field.Number, Datum: datumOf(r.words, field, record[i])})
		}
	}
	return b.assignments[start:]
}
