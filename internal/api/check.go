package api

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lint"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

// Mistakes finds misspelt fields and undefined globals in functions, without running them.
func (m *Module) Mistakes() []lint.Finding {
	var entries []lint.Entry
	check := func(function *lua.LFunction, parameters []*lint.Shape) {
		if function != nil && !function.IsG {
			entries = append(entries, lint.Entry{Function: function, Parameters: parameters})
		}
	}
	for _, system := range m.Systems {
		var parameters []*lint.Shape
		if pass := system.Pass(nil); pass != nil {
			parameters = parameterShapes(0, pass.Parameters)
		}
		check(system.Function, parameters)
		check(system.When, nil)
	}
	for _, routine := range slices.Concat(m.Startups, m.Shutdowns, m.Tests) {
		check(routine.Function, nil)
	}
	return lint.Tidy(append(lint.UndefinedGlobals(m.State), lint.Fields(m.State, entries, m.shapeOf)...))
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

// shapeOf knows the ncs table and the userdata that have methods.
func (m *Module) shapeOf(value lua.LValue) *lint.Shape {
	if value == m.ncs {
		spec := &lint.Shape{Name: "the spec of a query", Fields: slices.Collect(maps.Keys(call{}.queryOptions(&sim.Query{})))}
		return &lint.Shape{
			Name: "ncs", Fields: m.ncsNames(), Results: m.ncsResults, Callback: initializerShapes, Keys: keysFor("query", spec),
		}
	}
	data, ok := value.(*lua.LUserData)
	if !ok {
		return nil
	}
	switch object := data.Value.(type) {
	case *sim.Query:
		return m.queryShape(object.Views)
	case *sim.Space:
		shape := methodShape(data)
		shape.Results = shapesFor(parameterShapes(3, object.Query.Views[1:]), "near")
		return shape
	case *sim.Component:
		return &lint.Shape{Name: object.Describe() + ", unlike a view of it,", Keys: keysFor("", schemaShape(&object.Schema))}
	case *sim.Event:
		shape := methodShape(data)
		shape.Keys = keysFor("emit", schemaShape(&object.Schema), &lint.Shape{Name: "the options table of emit", Fields: []string{"delay"}})
		return shape
	case *sim.Arena, *sim.Grid:
		return methodShape(data)
	}
	return nil
}

func methodShape(data *lua.LUserData) *lint.Shape {
	members := data.Metatable.(*lua.LTable).RawGetString("__index").(*lua.LTable)
	return &lint.Shape{Name: plain.Describe(data), Fields: keysOf(members)}
}

func (m *Module) queryShape(views []sim.Parameter) *lint.Shape {
	shape, match := methodShape(userdata(&sim.Query{}, m.metatables.query)), parameterShapes(1, views)
	shape.Results, shape.Callback = shapesFor(match, "iter", "first"), shapesFor(match, "each")
	return shape
}

func shapesFor(shapes []*lint.Shape, methods ...string) func(string, []lua.LValue) []*lint.Shape {
	return func(method string, _ []lua.LValue) []*lint.Shape {
		if slices.Contains(methods, method) {
			return shapes
		}
		return nil
	}
}

func keysFor(method string, arguments ...*lint.Shape) func(string) []*lint.Shape {
	shapes := shapesFor(arguments, method)
	return func(field string) []*lint.Shape { return shapes(field, nil) }
}

func (m *Module) ncsResults(function string, arguments []lua.LValue) []*lint.Shape {
	switch {
	case function == "get" && len(arguments) == 2:
		return parameterShapes(0, listedViews(arguments[1]))
	case function == "query" && len(arguments) == 1:
		return []*lint.Shape{m.queryShape(listedViews(arguments[0]))}
	}
	return nil
}

func initializerShapes(function string, arguments []lua.LValue) []*lint.Shape {
	if function != "spawn_many" || len(arguments) != 3 {
		return nil
	}
	return parameterShapes(2, listedViews(arguments[1]))
}

// listedViews gives the views that a list would pass. It stops at an unknown
// item, which might be a prefab and so shift the rest.
func listedViews(list lua.LValue) (views []sim.Parameter) {
	items := []lua.LValue{list}
	if table, ok := list.(*lua.LTable); ok {
		items = nil
		for i := range table.MaxN() {
			items = append(items, table.RawGetInt(i+1))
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
