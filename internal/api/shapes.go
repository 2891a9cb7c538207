package api

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/api/calls"
	"github.com/ncsrun/ncs/internal/lint"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

// shapeOf tells the linter about the ncs table, components, and any userdata with methods.
func (m *Module) shapeOf(value lua.LValue) *lint.Shape {
	if value == m.ncs {
		return &lint.Shape{Name: "ncs", Fields: m.ncsNames(), Call: m.callShapes(m.ncs, nil)}
	}
	if component, ok := held(value).(*sim.Component); ok {
		return &lint.Shape{Name: component.Describe() + ", unlike a view of it,", Call: func(field string, _ []lua.LValue) (shape lint.Call) {
			if field == "" {
				shape.Keys = []*lint.Shape{schemaShape(&component.Schema)}
			}
			return shape
		}}
	}
	data, ok := value.(*lua.LUserData)
	if !ok {
		return nil
	}
	members := m.members[data.Metatable]
	if members == nil {
		return nil
	}
	return &lint.Shape{Name: plain.Describe(data), Fields: keysOf(members), Call: m.callShapes(members, data.Value)}
}

// callShapes translates the descriptions of a table's functions for the linter.
func (m *Module) callShapes(members *lua.LTable, receiver any) func(string, []lua.LValue) lint.Call {
	return func(field string, arguments []lua.LValue) (shape lint.Call) {
		function, _ := members.RawGetString(field).(*lua.LFunction)
		description := calls.Find(m.names[function])
		if description == nil {
			return shape
		}
		shape.Results = m.viewShapes(description.Results, receiver, arguments)
		shape.Callback = m.viewShapes(description.Callback, receiver, arguments)
		for _, table := range description.Tables {
			shape.Keys = append(shape.Keys, tableShape(table, receiver))
		}
		if shape.Most = description.Parameters; description.Method {
			shape.Most--
		}
		if description.Surplus == calls.Refused && !description.Variadic {
			shape.TooMany = surplusMessage(description)
		}
		return shape
	}
}

func (m *Module) viewShapes(views *calls.Views, receiver any, arguments []lua.LValue) []*lint.Shape {
	if views == nil || views.Argument > len(arguments) {
		return nil
	}
	var list []sim.Parameter
	switch receiver := receiver.(type) {
	case *sim.Query:
		list = receiver.Views
	case *sim.Space:
		list = receiver.Query.Views[1:]
	}
	if views.Argument > 0 {
		list = listedViews(arguments[views.Argument-1])
	}
	if views.Query {
		return []*lint.Shape{m.shapeOf(userdata(&sim.Query{Views: list}, m.metatables.query))}
	}
	return parameterShapes(views.Numbers, list)
}

func tableShape(table *calls.Table, receiver any) *lint.Shape {
	switch table {
	case nil:
		return nil
	case calls.ReceiverFields:
		return schemaShape(&receiver.(*sim.Event).Schema)
	case calls.QuerySpec:
		return &lint.Shape{Name: table.Name, Fields: slices.Collect(maps.Keys(call{}.queryOptions(&sim.Query{})))}
	}
	return &lint.Shape{Name: table.Name, Fields: table.Keys}
}

func schemaShape(schema *sim.Schema) *lint.Shape {
	return &lint.Shape{Name: schema.Name, Fields: schema.FieldNames()}
}

// parameterShapes gives the shapes of parameters that follow so many numbers.
func parameterShapes(numbers int, parameters []sim.Parameter) []*lint.Shape {
	shapes := make([]*lint.Shape, numbers+len(parameters))
	for i, parameter := range parameters {
		if parameter.Component != nil {
			shapes[numbers+i] = schemaShape(&parameter.Component.Schema)
		} else if parameter.Schema != nil {
			shapes[numbers+i] = schemaShape(parameter.Schema)
		}
	}
	return shapes
}

// listedViews gives the views that a list would pass. It stops at an unknown
// item, which might be a prefab and so shift the rest.
func listedViews(list lua.LValue) (views []sim.Parameter) {
	items := []lua.LValue{list}
	if table, ok := list.(*lua.LTable); ok {
		items = nil
		for i := range vm.LastItem(table) {
			items = append(items, vm.GetIndex(table, i+1))
		}
	}
	for _, item := range items {
		switch item := held(item).(type) {
		case *sim.Component:
			views = append(views, sim.Parameter{Component: item})
		case *sim.Value:
			views = append(views, sim.Parameter{Component: item.Component})
		case optional:
			views = append(views, sim.Parameter{Component: item.component})
		case *sim.Prefab:
		default:
			return views
		}
	}
	return views
}
