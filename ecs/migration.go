package ecs

import (
	"fmt"
	"slices"
)

// migration takes one component to a new definition.
type migration struct {
	name     string
	sparse   bool
	fields   []Field // the declared ones, then the dormant
	declared int
	sources  []int // for each field, its number until now, or -1
}

// add plans the definition of one component.
func (p *Plan) add(definition Definition) error {
	if err := definition.validate(); err != nil {
		return err
	}
	m := &migration{name: definition.Name, sparse: definition.Sparse, fields: slices.Clone(definition.Fields)}
	for i := range m.fields {
		m.fields[i].Names = slices.Clone(m.fields[i].Names)
	}
	c := p.world.byName[m.name]
	if c == nil {
		m.declared, m.sources = len(m.fields), slices.Repeat([]int{-1}, len(m.fields))
		p.migrations = append(p.migrations, m)
		p.note("component %s is new", m.name)
		return nil
	}
	if err := m.keepRegistered(c); err != nil {
		return err
	}
	if err := m.match(c, !p.oneWayRenames); err != nil {
		return err
	}
	for i, source := range m.sources[:m.declared] {
		if source >= 0 {
			if err := c.checkConversion(source, &m.fields[i]); err != nil {
				return err
			}
		}
	}
	before := len(p.changes)
	p.describe(c, m)
	if len(p.changes) > before {
		p.migrations = append(p.migrations, m)
	}
	return nil
}

// keepRegistered holds on to the fields that Go structs rely on.
func (m *migration) keepRegistered(c *Component) error {
	for _, b := range c.bindings {
		for i := range b.fields {
			registered := &b.fields[i]
			if number := findField(m.fields, registered.Name); number < 0 {
				m.fields = append(m.fields, c.fields[b.members[i].field])
			} else if err := registered.accepts(&m.fields[number]); err != nil {
				return fmt.Errorf("component %q: %w", c.name, err)
			}
		}
	}
	return nil
}

// accepts tells whether a member of a Go struct can stand for a field.
func (f *Field) accepts(field *Field) error {
	if f.Kind != field.Kind {
		return fmt.Errorf("field %q is a %v in Go and cannot also be a %v", f.Name, f.Kind, field.Kind)
	}
	if len(field.Names) < len(f.Names) || !slices.Equal(f.Names, field.Names[:len(f.Names)]) {
		return fmt.Errorf("enum field %q has the names %q in Go, and %q does not start with those", f.Name, f.Names, field.Names)
	}
	return nil
}

// match finds the column that each field takes over, and keeps the rest dormant.
func (m *migration) match(c *Component, undoRenames bool) error {
	m.declared, m.sources = len(m.fields), slices.Repeat([]int{-1}, len(m.fields))
	taken := make([]bool, len(c.fields))
	for i := range m.fields {
		if source := c.renameSource(&m.fields[i], m.fields); source >= 0 {
			if taken[source] {
				return fmt.Errorf("component %q: two fields are renamed from %q", c.name, c.fields[source].Name)
			}
			m.sources[i], taken[source] = source, true
		}
	}
	for i := range m.fields {
		if undoRenames && findField(c.fields, m.fields[i].Name) < 0 {
			m.undoRename(c, i, taken)
		}
	}
	for i := range m.fields {
		if source := findField(c.fields, m.fields[i].Name); m.sources[i] < 0 && source >= 0 && !taken[source] {
			m.sources[i], taken[source] = source, true
		}
	}
	for source, field := range c.fields {
		if !taken[source] {
			// A rename may have claimed the name; the data is kept all the same.
			for findField(m.fields, field.Name) >= 0 {
				field.Name += "~"
			}
			m.fields, m.sources = append(m.fields, field), append(m.sources, source)
		}
	}
	return nil
}

// undoRename gives a field the column that was once renamed from it, if the
// definition no longer wants that column under its new name. In a chain of
// renames, that is when the field of the new name takes back a column too.
func (m *migration) undoRename(c *Component, field int, taken []bool) bool {
	source := slices.IndexFunc(c.fields, func(old Field) bool { return old.RenamedFrom == m.fields[field].Name })
	if m.sources[field] >= 0 || source < 0 || taken[source] {
		return false
	}
	taken[source] = true
	if next := findField(m.fields, c.fields[source].Name); next >= 0 && (m.fields[next].RenamedFrom != "" || !m.undoRename(c, next, taken)) {
		taken[source] = false
		return false
	}
	m.sources[field] = source
	return true
}

// renameSource returns the column that a field is renamed from, or -1. A
// definition keeps saying RenamedFrom long after the rename, which must happen
// only once.
func (c *Component) renameSource(field *Field, fields []Field) int {
	source, namesake := findField(c.fields, field.RenamedFrom), findField(c.fields, field.Name)
	if source < 0 || namesake < 0 {
		return source
	}
	// Both names hold data.
	done, oldNameStays := c.fields[namesake].RenamedFrom == field.RenamedFrom, findField(fields, field.RenamedFrom) >= 0
	if done && (namesake < c.declared || source >= c.declared || oldNameStays) {
		return -1
	}
	// In a swap or a chain, the namesake's data moves on to another field.
	movesOn := slices.ContainsFunc(fields, func(other Field) bool { return other.RenamedFrom == field.Name })
	if oldNameStays && !movesOn && namesake < c.declared {
		return -1
	}
	return source
}

// bytes estimates what commit will allocate for c, which is nil if it is new.
func (m *migration) bytes(c *Component) (bytes int) {
	if c == nil {
		return 0
	}
	for _, s := range c.Stores() {
		if c.sparse != m.sparse {
			bytes += s.table.bytes
		}
		for i, source := range m.sources {
			if source < 0 || !sameEncoding(&c.fields[source], &m.fields[i]) {
				bytes += cap(s.table.entities) * int(kinds[m.fields[i].Kind].size)
			}
		}
	}
	return bytes
}

func (m *migration) commit(w *World) {
	c := w.byName[m.name]
	if c == nil {
		c = w.addComponent(m.name)
	}
	stores := c.allStores()
	for _, s := range stores {
		columns := make([]column, len(m.fields))
		for i, source := range m.sources {
			columns[i] = s.migratedColumn(source, &m.fields[i])
		}
		s.columns = columns
	}
	c.fields, c.declared, c.dormant = m.fields, m.declared, false
	for _, s := range stores {
		s.table.account()
	}
	for _, b := range c.bindings {
		b.resolve(c)
	}
	for _, handle := range c.handles {
		handle.resolve()
	}
	c.publishAll()
	if m.sparse && !c.sparse {
		c.moveToSet()
	} else if c.sparse && !m.sparse {
		c.moveToTables()
	}
	c.reindexRefs()
	c.touch(w.now())
}
