package compile

import (
	"fmt"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/sim"
)

// A source says how a uniform follows from its parent.
type source uint8

const (
	passFunction     source = iota
	pinned                  // a fixed value
	upvalue                 // the Cell numbered slot
	environment             // the table of globals
	indexed                 // parent[key]
	rawEntry                // rawget(parent, key)
	parentsMetatable        // that of a table, or nil
	computed                // whatever compute returns
)

// A uniform is a value that is the same for all entities. It is read again when
// a pass starts and after each side exit, and must then still be like the value
// that the kernel was built for.
type uniform struct {
	route
	name    string
	compute func() lua.LValue
	value   lua.LValue
	like    likeness
	// index is its place among the kernel's uniforms, or -1 if no code reads it.
	index int
	// volatile is set once the function is found to write it, which makes it no uniform.
	volatile bool
	// listed is set while the current attempt at the kernel uses it.
	listed bool
}

// A route identifies a uniform.
type route struct {
	source      source
	parent, key *uniform
	slot        int
	fixed       any
}

// A likeness is what compiled code assumes about a uniform.
type likeness struct {
	kinds    kinds
	identity any
}

func likenessOf(v lua.LValue) likeness {
	switch v := v.(type) {
	case *lua.LFunction:
		if v.IsG {
			return likeness{isObject, v}
		}
		return likeness{isObject, v.Proto}
	case *lua.LUserData:
		switch held := v.Value.(type) {
		case *sim.View:
			return likeness{isView, held.Component}
		case *sim.Record:
			return likeness{isObject, held.Schema}
		case *sim.Value, *sim.Prefab:
			return likeness{isObject, reflect.TypeOf(held)}
		}
		return likeness{isObject, v}
	case *lua.LState:
		return likeness{isObject, lua.LTThread}
	}
	return likeness{kinds: kindOf(v)}
}

// load reads the uniform afresh, given that its parent and key have been.
func (u *uniform) load(function *lua.LFunction) (ok bool) {
	switch u.source {
	case passFunction:
		u.value = function
	case upvalue:
		u.value = heap.Cell{Upvalue: u.parent.value.(*lua.LFunction).Upvalues[u.slot]}
	case environment:
		u.value = u.parent.value.(*lua.LFunction).Env
	case computed:
		u.value = u.compute()
	case rawEntry:
		u.value = vm.Get(u.parent.value.(*lua.LTable), u.key.value)
	case parentsMetatable:
		u.value = metatableOf(u.parent.value)
	case indexed:
		return eachTable(u.parent.value, u.key.value, func(_, raw lua.LValue) { u.value = raw })
	}
	return true
}

// eachTable visits the tables that reading container[key] looks in, and reports
// whether the read ends without running Lua code.
func eachTable(container, key lua.LValue, visit func(table, raw lua.LValue)) bool {
	for range heap.MaxChain {
		raw, next, ok := heap.Step(container, key)
		visit(container, raw)
		if !ok || next == lua.LNil {
			return ok
		}
		container = next
	}
	return false
}

// reach returns the uniform at the end of a route, or nil if it cannot be read.
func (c *compiler) reach(r route, name string, compute func() lua.LValue) *uniform {
	u := c.routes[r]
	if u == nil {
		u = &uniform{route: r, name: name, compute: compute}
		u.value, _ = r.fixed.(lua.LValue)
		if !u.load(c.function) {
			return nil
		}
		u.like, c.routes[r] = likenessOf(u.value), u
	}
	if !u.listed && !u.volatile {
		u.listed, u.index, c.uniforms = true, -1, append(c.uniforms, u)
	}
	return u
}

func (c *compiler) pin(v lua.LValue) *uniform {
	name := v.String()
	if kindOf(v) == isObject {
		name = fmt.Sprintf("%s%d", v.Type(), len(c.routes))
	}
	return c.reach(route{source: pinned, fixed: v}, name, nil)
}

// computedValue is a uniform that Go code supplies. Its identity must be comparable.
func (c *compiler) computedValue(name string, identity any, compute func() lua.LValue) value {
	return c.valueOf(c.reach(route{source: computed, fixed: [2]any{name, identity}}, name, compute))
}

func (c *compiler) valueOf(u *uniform) value {
	if u.like.kinds == isNil {
		return c.none()
	}
	if u.index < 0 {
		u.index = c.NewUniform(u.name)
	}
	v := value{kinds: u.like.kinds, bits: c.Uniform(u.index), uniform: u}
	switch v.kinds {
	case isObject:
		v.samples = []lua.LValue{u.value}
	case isString:
		v.names = []lua.LValue{u.value}
	case isView:
		v.view = c.viewOf(u.like.identity.(*sim.Component))
	}
	return v
}

// word returns what a kernel holds for the uniform's current value.
func (u *uniform) word(words *heap.Words) uint64 {
	switch u.like.kinds {
	case isBoolean:
		return kernel.Mask(u.value == lua.LTrue)
	case isView:
		return entityWord(u.value.(*lua.LUserData).Value.(*sim.View).Entity)
	}
	return words.Word(u.value)
}

// outerPlace resolves a name that the running function does not declare.
func (c *compiler) outerPlace(name string) place {
	function := c.active.function
	if slot := slices.Index(function.value.(*lua.LFunction).Proto.DbgUpvalues, name); slot >= 0 {
		return place{container: c.valueOf(c.reach(route{source: upvalue, parent: function, slot: slot}, name, nil)), key: c.none()}
	}
	return place{container: c.valueOf(c.reach(route{source: environment, parent: function}, "_G", nil)), key: c.literal(lua.LString(name))}
}

// pathName writes container[key] as a script would.
func pathName(container, key *uniform) string {
	switch {
	case container == nil:
		return "a table's " + pathName(&uniform{route: route{source: environment}}, key)
	case container.source == upvalue:
		return container.name
	case key == nil && container.source == environment:
		return "entry"
	case key == nil:
		return container.name + "[...]"
	case key.source != pinned || key.like.kinds != isString:
		return container.name + "[" + key.name + "]"
	case container.source == environment:
		return key.name
	}
	return container.name + "." + key.name
}
