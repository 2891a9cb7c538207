package inspect

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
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
		if key, _, _ := vm.Next(value, lua.LNil); key == lua.LNil {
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
func (m *Lens) ResourceValues() (all []scene.Values) {
	for _, resource := range m.Resources {
		l := newLister(resource.Name)
		l.addEntries(nil, resource.Table)
		all = append(all, l.Values)
	}
	return all
}

// componentOf also describes a component that only Go has declared.
func (m *Lens) componentOf(stored *ecs.Component) *sim.Component {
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
func (m *Lens) Fields(e ecs.Entity, stored *ecs.Component) scene.Values {
	l := newLister(stored.Name())
	store, row := stored.Locate(e)
	for _, field := range m.componentOf(stored).Fields {
		l.add([]any{field.Name}, field.Decode(m.World(), store.Get(field.Number, row)))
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
