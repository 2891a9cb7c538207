package api

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{"resource": (*Module).declareResource, "param": (*Module).declareParam})

func (m *Module) declareResource(c call) int {
	resource := &sim.Resource{Declaration: c.declaration(), Table: plain.NewTable(0, 0)}
	c = c.about(resource.Declaration)
	if defaults := c.Get(2); defaults != lua.LNil {
		var err error
		resource.Table, err = plain.Copy(c.table(defaults, "the defaults"), resource.Name, plain.Rules{Loading: true})
		c.check(err)
	}
	m.claim(c, "resource", resource.Declaration)
	m.Resources = append(m.Resources, resource)
	return c.result(resource.Table)
}

// Param is a declared parameter. Its values are float64, bool or string.
type Param struct {
	sim.Declaration
	Default, Value any
}

func (m *Module) declareParam(c call) int {
	param := Param{Declaration: c.declaration()}
	c = c.about(param.Declaration)
	given := c.Get(2)
	if kind := given.Type(); kind != lua.LTNumber && kind != lua.LTBool && kind != lua.LTString {
		c.fail("the default must be a number, a boolean or a string, not %s", sim.Show(given))
	}
	param.Default, _ = plain.ToGo(given) // any of those converts
	if i := slices.IndexFunc(m.Params, func(other Param) bool { return other.Name == param.Name }); i < 0 {
		if param.Value, m.settingsError = m.paramValue(param); m.settingsError != nil {
			throw(m.settingsError)
		}
		m.Params = append(m.Params, param)
	} else if first := m.Params[i]; first.Default == param.Default {
		param = first
	} else {
		was, _ := plain.FromGo(first.Default)
		raise("parameter %q is declared with two defaults: %s at %s and %s at %s",
			param.Name, sim.Show(was), first.Position, sim.Show(given), param.Position)
	}
	return c.fromGo(param.Value)
}

func (m *Module) paramValue(param Param) (any, error) {
	if m.settingsError != nil || m.options.Param == nil {
		return param.Default, m.settingsError
	}
	return m.options.Param(param.Name, param.Default)
}
