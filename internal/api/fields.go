package api

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(fieldTypes())

// fieldTypes has a constructor for each kind that names one.
func fieldTypes() map[string]wrapper {
	all := map[string]wrapper{"enum": (*Module).enum, "ref": (*Module).ref}
	for kind, description := range sim.FieldKinds {
		if description.Constructor != "" {
			all[description.Constructor] = func(m *Module, c call) int { return m.narrow(c, ecs.Kind(kind)) }
		}
	}
	return all
}

// fieldType is what ncs.f32, ncs.enum and their like return: a field without a name.
type fieldType ecs.Field

func (f *fieldType) Describe() string { return "a field type (" + f.Kind.String() + ")" }

func (m *Module) newFieldType(c call, field ecs.Field) int {
	return c.result(userdata((*fieldType)(&field), m.metatables.fieldType))
}

func (m *Module) narrow(c call, kind ecs.Kind) int {
	initial := 0.0
	if c.Get(1) != lua.LNil {
		initial = plain.Number(c.number(c.Get(1), "the default"))
	}
	datum, fits := kind.FromNumber(initial)
	if !fits {
		c.expected("the default", sim.FieldKinds[kind].Holds, c.Get(1))
	}
	return m.newFieldType(c, ecs.Field{Kind: kind, Default: datum})
}

func (m *Module) enum(c call) int {
	const most = 256
	if c.GetTop() == 0 || c.GetTop() > most {
		c.fail("an enum has 1 to %d names, not %d", most, c.GetTop())
	}
	field := ecs.Field{Kind: ecs.Enum}
	for i := 1; i <= c.GetTop(); i++ {
		name := c.text(c.Get(i), "each name")
		if slices.Contains(field.Names, name) {
			c.fail("the name %q is listed twice", name)
		}
		field.Names = append(field.Names, name)
	}
	return m.newFieldType(c, field)
}

func (m *Module) ref(c call) int {
	field := ecs.Field{Kind: ecs.Ref}
	c.readOptions(c.Get(1), options{"cascade": func(key string, value lua.LValue) { field.Cascade = c.boolean(value, key) }}, nil)
	return m.newFieldType(c, field)
}

// readFields fills a schema from an optional table of defaults.
func (m *Module) readFields(c call, schema *sim.Schema, fields lua.LValue) {
	if fields == lua.LNil {
		return
	}
	for key, value := range plain.Entries(c.table(fields, "the fields")) {
		name, ok := key.(lua.LString)
		if !ok || name == "" {
			c.fail("each field needs a name and a default, as in { x = 0 }, but one is just %s", sim.Show(value))
		}
		field := m.fieldOf(c, string(name), value)
		field.Name = string(name)
		schema.Add(field)
	}
}

func (m *Module) fieldOf(c call, name string, initial lua.LValue) ecs.Field {
	switch initial := initial.(type) {
	case lua.LNumber:
		datum, _ := ecs.Float64.FromNumber(plain.Number(float64(initial)))
		return ecs.Field{Kind: ecs.Float64, Default: datum}
	case lua.LBool:
		return ecs.Field{Kind: ecs.Bool, Default: sim.BoolDatum(bool(initial))}
	case lua.LString:
		return ecs.Field{Kind: ecs.String, Default: ecs.Datum{Text: string(initial)}}
	case *lua.LTable:
		datum, err := sim.TableDatum(nil, initial, name)
		c.check(err)
		return ecs.Field{Kind: ecs.Any, Default: datum}
	case *lua.LFunction:
		if known := m.names[initial]; known != "" {
			c.fail("field %q is the function %s itself; call it, as in %s(...)", name, known, known)
		}
	}
	return ecs.Field(*object[*fieldType](c, initial, "field "+name,
		"a number, boolean, string or table, or come from ncs.f32, ncs.i32, ncs.u8, ncs.enum or ncs.ref"))
}
