package inspect

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/spell"
)

// Edit implements scene.Lens.
func (m *Lens) Edit(edit scene.Edit) error {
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

func (m *Lens) editField(edit scene.Edit, path []lua.LValue, value lua.LValue) error {
	stored := m.World().Store.Component(edit.Component)
	if stored == nil || !stored.Has(edit.Entity) {
		return fmt.Errorf("entity %d is not alive, or has no component %q", edit.Entity, edit.Component)
	}
	view := sim.View{Component: m.componentOf(stored), Entity: edit.Entity}
	field, err := view.Component.Field(path[0])
	if err != nil {
		return err
	}
	if len(path) == 1 {
		return view.Set(m.World(), field, value)
	}
	table, _ := view.Get(m.World(), field) // the component is there
	return setEntry(table, path[1:], value)
}

func setEntry(holder lua.LValue, path []lua.LValue, value lua.LValue) error {
	table, isTable := holder.(*lua.LTable)
	switch {
	case !isTable:
		return fmt.Errorf("there is no table to hold %s, only %s", sim.Show(path[0]), sim.Show(holder))
	case len(path) > 1:
		return setEntry(vm.Get(table, path[0]), path[1:], value)
	}
	// A slip of the keyboard should not leave text where a system expects a number.
	if old := vm.Get(table, path[0]); old.Type() != value.Type() {
		return fmt.Errorf("%s holds %s, so it cannot take %s; use the console to change its type", sim.Show(path[0]), sim.Show(old), sim.Show(value))
	}
	vm.Store(table, path[0], value)
	return nil
}
