package ecs

import (
	"fmt"
	"slices"
)

// describe notes every way in which m differs from what c is now.
func (p *Plan) describe(c *Component, m *migration) {
	before := len(p.changes)
	if c.dormant {
		p.note("component %s is back", c.name)
	}
	if c.sparse != m.sparse {
		p.note("component %s changed storage", c.name)
	}
	reordered := false
	for i, source := range m.sources {
		field := &m.fields[i]
		if change := m.fieldChange(c, i); change != "" {
			p.note("field %s.%s %s", c.name, field.Name, change)
		}
		reordered = reordered || source != i || c.fields[source].RenamedFrom != field.RenamedFrom
	}
	if reordered && len(p.changes) == before {
		p.note("component %s lists its fields differently", c.name)
	}
}

func (m *migration) fieldChange(c *Component, number int) string {
	source := m.sources[number]
	if source < 0 {
		return "is new"
	}
	switch old, field := &c.fields[source], &m.fields[number]; {
	case number >= m.declared && source < c.declared:
		return "is dormant"
	case number >= m.declared:
		return ""
	case old.Name != field.Name:
		return "was " + old.Name
	case source >= c.declared:
		return "is back"
	case old.Kind != field.Kind:
		return fmt.Sprintf("changed from %v to %v", old.Kind, field.Kind)
	case !slices.Equal(old.Names, field.Names):
		return "has other names"
	case old.Cascade != field.Cascade:
		return "changed whether it cascades"
	case !c.world.sameDatum(&old.Default, &field.Default):
		return "has another default"
	}
	return ""
}

func (w *World) sameDatum(a, b *Datum) bool {
	if a.Any != nil && b.Any != nil {
		return w.anys.Equal(a.Any, b.Any)
	}
	return *a == *b
}
