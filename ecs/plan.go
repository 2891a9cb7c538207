package ecs

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/internal/format1"
)

// Plan is a checked change of definitions that has not yet touched the world.
type Plan struct {
	world      *World
	plans      int
	migrations []*migration
	retired    []*Component
	changes    []string
	// oneWayRenames leaves data under its new name when a rename is undone.
	oneWayRenames bool
}

// Plan checks that the components of the world can become exactly these, and
// changes nothing. The world must stay as it is until Commit.
//
//   - A new field takes its default. A changed default is for new rows only.
//   - Data follows Field.RenamedFrom, a change of storage and reordered enum names.
//     If a definition goes back to the former name, the data goes back with it.
//   - A field of another kind is converted if every live value fits. Otherwise
//     the error names the field and a value.
//   - A component or field that is left out goes dormant. It is hidden but keeps
//     its data, is saved, and is back when it is defined again.
//   - What a Go struct has registered stays, and must keep its kind.
//
// O(fields) for a component that is unchanged, and O(rows) for a converted field.
func (w *World) Plan(definitions []Definition) (*Plan, error) { return w.plan(definitions, false) }

func init() {
	format1.Plan = func(world, definitions any) (any, error) {
		return world.(*World).plan(definitions.([]Definition), true)
	}
}

func (w *World) plan(definitions []Definition, oneWayRenames bool) (*Plan, error) {
	plan := &Plan{world: w, plans: w.plans, oneWayRenames: oneWayRenames}
	listed := make(map[string]bool, len(definitions))
	for _, definition := range definitions {
		if listed[definition.Name] {
			return nil, fmt.Errorf("component %q is defined twice", definition.Name)
		}
		listed[definition.Name] = true
		if err := plan.add(definition); err != nil {
			return nil, err
		}
	}
	for _, c := range w.components {
		if !listed[c.name] && !c.dormant && len(c.bindings) == 0 {
			plan.retired = append(plan.retired, c)
			plan.note("component %s is dormant", c.name)
		}
	}
	if err := plan.checkRoom(); err != nil {
		return nil, err
	}
	return plan, nil
}

func (w *World) defineOne(definition Definition) (*Component, error) {
	plan := &Plan{world: w, plans: w.plans}
	if err := plan.add(definition); err != nil {
		return nil, err
	}
	if err := plan.checkRoom(); err != nil {
		return nil, err
	}
	plan.Commit()
	return w.byName[definition.Name], nil
}

// Changes describes each difference in a short phrase. It is empty if Commit
// has nothing to do.
func (p *Plan) Changes() []string { return slices.Clone(p.changes) }

func (p *Plan) note(format string, arguments ...any) {
	p.changes = append(p.changes, fmt.Sprintf(format, arguments...))
}

// checkRoom asks the growth check about new columns, and makes sure that changes
// of storage cannot run out of table ids.
func (p *Plan) checkRoom() error {
	w, needed, bytes := p.world, 0, 0
	for _, m := range p.migrations {
		bytes += m.bytes(w.byName[m.name])
		switch c := w.byName[m.name]; {
		case c != nil && c.sparse != m.sparse:
			// Each occupied archetype can split in two at each change.
			needed += 1 + min(w.count, int(w.occupied.Count())+needed)
		case c == nil && m.sparse:
			needed++
		}
	}
	if len(w.tables)+needed > maxTables {
		return errTooManyTables
	}
	if bytes > 0 {
		return w.allow(0, bytes)
	}
	return nil
}

// Commit carries the plan out, and cannot fail. It is a structural change that
// runs no hooks, logs no removals and marks no row changed. Components and
// queries stay valid, but field numbers must be looked up again. Only the
// components that differ cost anything.
func (p *Plan) Commit() {
	w := p.world
	if p.plans != w.plans {
		panic("ecs: the plan is stale: it was committed before, or components were defined since it was made")
	}
	w.lock()
	defer w.unlock()
	w.plans++
	for _, m := range p.migrations {
		m.commit(w)
	}
	for _, c := range p.retired {
		c.dormant = true
		c.reindexRefs()
	}
	w.orderCascades()
}
