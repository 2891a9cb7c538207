package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
)

// interpreter runs a world's calls in gopher-lua.
type interpreter struct{ *Module }

// frame is the arguments of the loop at one level of nesting. A view or record
// that the function cannot keep is the same userdata at every visit.
type frame struct {
	function  *lua.LFunction
	escaping  uint64
	arguments []lua.LValue
	views     []*viewBox
	record    lua.LUserData
}

func (m interpreter) Call(function *lua.LFunction) (lua.LValue, error) { return m.State.Call(function) }

func (m interpreter) NewView(component *sim.Component, e entity) lua.LValue {
	return &m.newView(component, e).data
}

func (m interpreter) Visit(p *sim.Pass, e entity, index int, item *sim.Item) error {
	for len(m.frames) <= p.Level {
		m.frames = append(m.frames, &frame{})
	}
	f := m.frames[p.Level]
	if f.function != p.Function {
		f.function, f.escaping = p.Function, m.escapes.Arguments(p.Function)
	}
	f.arguments = f.arguments[:0]
	for i := range p.Parameters {
		var argument lua.LValue
		switch parameter, kept := &p.Parameters[i], i >= 64 || f.escaping>>i&1 != 0; parameter.Role {
		case sim.EntityRole:
			argument = m.world.EntityValue(e)
		case sim.IndexRole:
			argument = m.world.Number(float64(index))
		case sim.DespawnedRole:
			argument = lua.LBool(item.Despawned)
		case sim.RecordRole:
			argument = m.recordArgument(f, &item.Record, kept)
		default:
			argument = m.viewArgument(f, i, parameter, e, kept)
		}
		f.arguments = append(f.arguments, argument)
	}
	_, err := m.State.Call(p.Function, f.arguments...)
	return err
}

func (m *Module) viewArgument(f *frame, i int, parameter *sim.Parameter, e entity, kept bool) lua.LValue {
	switch {
	case parameter.Role == sim.OptionalRole && !parameter.Component.Stored.Has(e):
		return lua.LNil
	case kept:
		return &m.newView(parameter.Component, e).data
	}
	for len(f.views) <= i {
		f.views = append(f.views, m.newView(nil, 0))
	}
	box := f.views[i]
	box.view = sim.View{Component: parameter.Component, Entity: e}
	return &box.data
}

func (m *Module) recordArgument(f *frame, record *sim.Record, kept bool) lua.LValue {
	if kept {
		return m.Record(record)
	}
	f.record.Value, f.record.Metatable = record, m.metatables.record
	return &f.record
}
