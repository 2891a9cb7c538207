package ecs

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"
)

// Definition describes a component. One without fields is a tag.
type Definition struct {
	Name   string
	Fields []Field
	// Sparse keeps the component in a set of its own instead of the archetype
	// tables. Adding or removing it then moves nothing else, and reaching it
	// from a table takes a lookup.
	Sparse bool
}

func (d *Definition) validate() error {
	if d.Name == "" {
		return errors.New("a component needs a name")
	}
	seen := make(map[string]bool, len(d.Fields))
	for i := range d.Fields {
		field := &d.Fields[i]
		if err := field.validate(); err != nil {
			return fmt.Errorf("component %q: %w", d.Name, err)
		}
		if seen[field.Name] {
			return fmt.Errorf("component %q has two fields named %q", d.Name, field.Name)
		}
		seen[field.Name] = true
	}
	return nil
}

// Component is one world's handle on a kind of data. The handle outlives
// redefinitions, but the numbers of its fields do not.
type Component struct {
	index    *paged[slot] // the world's, or that of the sparse set
	ordinals []uint32     // by table id: a position in links
	links    []link       // the first is blank

	world    *World
	id       int
	name     string
	fields   []Field // the declared ones, then the dormant
	declared int
	dormant  bool
	sparse   bool
	set      *Table // the dense half of the sparse set, if there ever was one

	watched   bool
	changedAt atomic.Uint64
	borrows   atomic.Int32 // read guards held, or exclusive

	// gains and losses count the entities that got or lost it, apart from spawns and despawns.
	gains, losses uint64

	refIndexes  []*refIndex
	removals    *removalLog
	addHooks    hookList
	removeHooks hookList
	bindings    []*binding // Go structs registered under this name
	handles     []*fieldHandle
}

// Define adds a component. Its name must be new; see Plan for changing one.
func (w *World) Define(definition Definition) (*Component, error) {
	if w.Component(definition.Name) != nil {
		return nil, fmt.Errorf("component %q is already defined", definition.Name)
	}
	return w.defineOne(definition)
}

func (w *World) addComponent(name string) *Component {
	c := &Component{world: w, id: len(w.components), name: name, index: &w.index, links: make([]link, 1)}
	w.components = append(w.components, c)
	w.byName[name] = c
	return c
}

// Component returns the component of that name, or nil if there is none or it
// is dormant.
func (w *World) Component(name string) *Component {
	if c := w.byName[name]; c != nil && !c.dormant {
		return c
	}
	return nil
}

// Components lists the components that are not dormant, oldest first.
func (w *World) Components() []*Component {
	return slices.DeleteFunc(slices.Clone(w.components), func(c *Component) bool { return c.dormant })
}

// Dormant gives the fields that are kept but hidden: all those of a dormant
// component, and of another those numbered from len(Fields()). O(components).
func (w *World) Dormant() iter.Seq2[*Component, []Field] {
	return func(yield func(*Component, []Field) bool) {
		for _, c := range w.components {
			hidden := c.fields
			if !c.dormant {
				hidden = hidden[c.declared:]
			}
			if (c.dormant || len(hidden) > 0) && !yield(c, slices.Clone(hidden)) {
				return
			}
		}
	}
}

// Name is the component's identity across redefinitions and saves.
func (c *Component) Name() string { return c.name }

// Sparse tells whether the component is kept in a sparse set.
func (c *Component) Sparse() bool { return c.sparse }

// Fields lists the fields in the order of the definition. A field's position
// here is its number everywhere else. The slice must not be changed.
func (c *Component) Fields() []Field { return c.fields[:c.declared:c.declared] }

// FieldNumber returns the position of a field in Fields. The error suggests
// the nearest name. O(fields).
func (c *Component) FieldNumber(name string) (int, error) {
	if number := findField(c.Fields(), name); number >= 0 {
		return number, nil
	}
	return -1, c.unknownField(name)
}

// At returns the component's store in the table with that id, or nil. O(1).
func (c *Component) At(table TableID) *Store {
	if int(table) < len(c.ordinals) {
		return c.links[c.ordinals[table]].store
	}
	return nil
}

// In returns the component's store in a table, or nil. O(1).
func (c *Component) In(table *Table) *Store { return c.At(table.id) }

// Stores lists the stores that hold at least one row of the component, in
// table order. O(tables that ever had it).
func (c *Component) Stores() []*Store {
	var stores []*Store
	for _, l := range c.links {
		if l.store != nil && l.store.table.Len() > 0 {
			stores = append(stores, l.store)
		}
	}
	slices.SortFunc(stores, func(a, b *Store) int { return int(a.table.id) - int(b.table.id) })
	return stores
}

// allStores is Stores with the empty ones and the removal log, in no order.
func (c *Component) allStores() []*Store {
	var stores []*Store
	for _, l := range c.links {
		if l.store != nil {
			stores = append(stores, l.store)
		}
	}
	if c.removals != nil {
		stores = append(stores, c.removals.rows.stores[0])
	}
	return stores
}

// own returns c after checking that it belongs to w. The result comes from the
// world's own list, which lets the caller's Values stay on its stack.
func (w *World) own(c *Component) *Component {
	if c == nil || c.world != w {
		panic("ecs: the component is nil or belongs to another world")
	}
	return w.components[c.id]
}
