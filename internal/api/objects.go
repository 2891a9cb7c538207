package api

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/paths"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

// indexObjects gives a path to all that the top level has left within reach.
//
// An old instance follows its path, so the path should be where the thing is
// defined. An alias such as `local current = WEAPONS.wand` may be edited to mean
// something else, and is used only for what nothing else leads to.
func (m *Module) indexObjects(script string, locals []lua51.Local) {
	globals, loaded := m.State.L.G.Global, m.State.Loaded()
	var defined, stored, aliases, running []paths.Root
	add := func(name string, value lua.LValue, isAlias bool) {
		if isAlias {
			aliases = append(aliases, paths.Root{Name: name, Value: value})
		} else {
			defined = append(defined, paths.Root{Name: name, Value: value})
		}
	}
	for _, local := range locals {
		// The script may be run by another path, or copied to another name.
		if local.File == script {
			local.File = "(script)"
		}
		add(local.File+":"+local.Name, local.Value, isAlias(local.Declared))
	}
	aliased := m.aliasedGlobals()
	for key, value := range plain.Entries(globals) {
		if value != globals && value != m.ncs && key != lua.LString("package") {
			add("_G"+paths.Step(key), value, aliased[key])
		}
	}
	for key, value := range plain.Entries(loaded) {
		if value != globals && value != m.ncs && key != lua.LString("package") {
			add("package.loaded"+paths.Step(key), value, false)
		}
	}
	for _, resource := range m.Resources {
		stored = append(stored, paths.Root{Name: fmt.Sprintf("resource(%q)", resource.Name), Value: resource.Table, Data: true})
	}
	for _, s := range m.Systems {
		running = append(running, paths.Root{Name: fmt.Sprintf("%s(%q)", s.Kind(), s.Name), Value: s.Function})
	}
	for _, routine := range m.Startups {
		running = append(running, paths.Root{Name: fmt.Sprintf("startup(%q)", routine.Name), Value: routine.Function})
	}
	running = append(running, m.defaultTables()...)
	libraries := []paths.Root{{Name: "ncs", Value: m.ncs, Library: true}, {Name: "_G", Value: globals, Library: true}}
	m.Paths = paths.New(defined, stored, aliases, running, libraries)
}

// isAlias reports whether an expression only refers to what was made elsewhere.
func isAlias(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.IdentExpr, *ast.AttrGetExpr:
		return true
	case *ast.LogicalOpExpr:
		return isAlias(e.Rhs) // `Class = Class or {}` defines it
	case *ast.FuncCallExpr:
		callee, _ := e.Func.(*ast.IdentExpr)
		return callee != nil && callee.Value == "require"
	}
	return false
}

func (m *Module) aliasedGlobals() map[lua.LValue]bool {
	aliased := map[lua.LValue]bool{}
	for _, file := range m.State.Files() {
		for _, statement := range file.Stmts {
			s, ok := statement.(*ast.AssignStmt)
			for i := 0; ok && i < min(len(s.Lhs), len(s.Rhs)); i++ {
				if name, ok := s.Lhs[i].(*ast.IdentExpr); ok {
					aliased[lua.LString(name.Value)] = isAlias(s.Rhs[i])
				}
			}
		}
	}
	return aliased
}

// defaultTables lead to the functions and metatables that only a field's default holds.
func (m *Module) defaultTables() (roots []paths.Root) {
	add := func(kind string, schema *sim.Schema) {
		for _, field := range schema.Fields {
			if field.Kind == ecs.Any {
				roots = append(roots, paths.Root{Name: fmt.Sprintf("%s(%q)", kind, field), Value: field.Decode(nil, field.Default), Data: true})
			}
		}
	}
	for _, component := range m.Components {
		add("component", &component.Schema)
	}
	for _, event := range m.Events {
		add("event", &event.Schema)
	}
	return roots
}
