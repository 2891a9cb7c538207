package module

import (
	"errors"
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/luabind/plain"
	"github.com/ncsrun/ncs/internal/luabind/sim"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/spell"
)

// A lister flattens Lua values, and stops before a large or cyclic one costs much.
type lister struct {
	scene.Values
	entries int
}

const mostValues, deepestValue, longestValue = 200, 5, 2000

func newLister(name string) *lister {
	return &lister{Values: scene.Values{Name: name, Values: []scene.Value{}}}
}

func (l *lister) add(path []any, value lua.LValue) {
	listed := scene.Value{Path: path, Kind: "other", Value: sim.Show(value)}
	switch value := value.(type) {
	case lua.LBool:
		listed.Kind, listed.Value = "boolean", bool(value)
	case lua.LNumber:
		if listed.Kind = "number"; math.Abs(float64(value)) <= math.MaxFloat64 {
			listed.Value = plain.Number(float64(value))
		}
	case lua.LString:
		if len(value) <= longestValue {
			listed.Kind, listed.Value = "string", string(value)
		}
	case *lua.LTable:
		if key, _ := value.Next(lua.LNil); key == lua.LNil {
			listed.Value = "{}"
		} else if len(path) < deepestValue {
			l.addEntries(path, value)
			return
		}
	}
	l.Values.Values = append(l.Values.Values, listed)
}

func (l *lister) addEntries(path []any, table *lua.LTable) {
	for key, value := range plain.Entries(table) {
		number, isNumber := key.(lua.LNumber)
		nameable := key.Type() == lua.LTString || isNumber && !math.IsInf(float64(number), 0)
		if l.entries++; !nameable || l.entries > mostValues {
			l.Truncated = true
			return
		}
		name, _ := plain.ToGo(key) // a string or a number converts
		l.add(append(slices.Clip(path), name), value)
	}
}

// ResourceValues implements scene.Lens.
func (m *Module) ResourceValues() (all []scene.Values) {
	for _, resource := range m.Resources {
		l := newLister(resource.Name)
		l.addEntries(nil, resource.Table)
		all = append(all, l.Values)
	}
	return all
}

// componentOf also describes a component that only Go has declared.
func (m *Module) componentOf(stored *ecs.Component) *sim.Component {
	if i := slices.IndexFunc(m.Components, func(c *sim.Component) bool { return c.Stored == stored }); i >= 0 {
		return m.Components[i]
	}
	component := &sim.Component{Stored: stored}
	component.Name = stored.Name()
	for _, field := range stored.Fields() {
		component.Add(field)
	}
	return component
}

// Fields implements scene.Lens.
func (m *Module) Fields(e ecs.Entity, stored *ecs.Component) scene.Values {
	l := newLister(stored.Name())
	store, row := stored.Locate(e)
	for _, field := range m.componentOf(stored).Fields {
		l.add([]any{field.Name}, field.Decode(m.world, store.Get(field.Number, row)))
		if field.Kind == ecs.Any {
			continue
		}
		switch last := &l.Values.Values[len(l.Values.Values)-1]; field.Kind {
		case ecs.Enum:
			last.Kind, last.Choices = "enum", field.Names
		case ecs.Ref:
			if last.Kind != "number" {
				last.Value = nil
			}
			last.Kind = "entity"
		}
	}
	return l.Values
}

// Edit implements scene.Lens.
func (m *Module) Edit(edit scene.Edit) error {
	path := make([]lua.LValue, len(edit.Path))
	for i, key := range edit.Path {
		if path[i], _ = plain.FromGo(key); path[i] == nil || path[i].Type() != lua.LTString && path[i].Type() != lua.LTNumber {
			return errors.New("a path holds only strings and numbers")
		}
	}
	value, err := plain.FromGo(edit.Value)
	switch {
	case err != nil:
		return err
	case len(path) == 0 || (edit.Resource == "") == (edit.Component == ""):
		return errors.New("an edit names a resource, or an entity and a component; and a path")
	case edit.Component != "":
		return m.editField(edit, path, value)
	}
	var names []string
	for _, resource := range m.Resources {
		if names = append(names, resource.Name); resource.Name == edit.Resource {
			return setEntry(resource.Table, path, value)
		}
	}
	return fmt.Errorf("the script declares no resource %q%s", edit.Resource, spell.Hint(edit.Resource, names))
}

func (m *Module) editField(edit scene.Edit, path []lua.LValue, value lua.LValue) error {
	stored := m.world.Store.Component(edit.Component)
	if stored == nil || !stored.Has(edit.Entity) {
		return fmt.Errorf("entity %d is not alive, or has no component %q", edit.Entity, edit.Component)
	}
	view := sim.View{Component: m.componentOf(stored), Entity: edit.Entity}
	field, err := view.Component.Field(path[0])
	if err != nil {
		return err
	}
	if len(path) == 1 {
		return view.Set(m.world, field, value)
	}
	table, _ := view.Get(m.world, field) // the component is there
	return setEntry(table, path[1:], value)
}

func setEntry(holder lua.LValue, path []lua.LValue, value lua.LValue) error {
	table, isTable := holder.(*lua.LTable)
	switch {
	case !isTable:
		return fmt.Errorf("there is no table to hold %s, only %s", sim.Show(path[0]), sim.Show(holder))
	case len(path) > 1:
		return setEntry(table.RawGet(path[0]), path[1:], value)
	}
	// A slip of the keyboard should not leave text where a system expects a number.
	if old := table.RawGet(path[0]); old.Type() != value.Type() {
		return fmt.Errorf("%s holds %s, so it cannot take %s; use the console to change its type", sim.Show(path[0]), sim.Show(old), sim.Show(value))
	}
	table.RawSet(path[0], value)
	return nil
}
