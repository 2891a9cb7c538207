package sim

import "github.com/ncsrun/ncs/ecs"

// Component is a declared component.
type Component struct {
	Schema
	Sparse bool
	// Stored is the store's handle, and nil until the script is committed.
	Stored *ecs.Component
}

// Describe names it in messages.
func (c *Component) Describe() string { return "the component " + c.Name }

func (c *Component) definition() ecs.Definition {
	return ecs.Definition{Name: c.Name, Fields: c.definitions(), Sparse: c.Sparse}
}

func (c *Component) bind(store *ecs.World) {
	c.Stored = store.Component(c.Name)
	c.adoptFields()
}

// adoptFields takes on the fields that only a Go struct of that name has.
func (c *Component) adoptFields() {
	fields := c.Stored.Fields()
	for _, field := range fields[min(len(c.Fields), len(fields)):] {
		c.Add(field)
	}
}

// Value is a component with the fields that were given for it.
type Value struct {
	Component *Component
	Fields    []ecs.Assignment
}

// Describe names it in messages.
func (v *Value) Describe() string { return "a value of " + v.Component.Name }

// Prefab is a bundle of values, with those of nested prefabs spelt out.
type Prefab struct{ Values []Value }

// Describe names it in messages.
func (*Prefab) Describe() string { return "a prefab" }

func stored(components []*Component, list []*ecs.Component) []*ecs.Component {
	for _, c := range components {
		list = append(list, c.Stored)
	}
	return list
}
