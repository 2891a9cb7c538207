package sim

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
)

// scrubTable is for a table that must stay one.
func scrubTable(scrubber *plain.Scrubber, table *lua.LTable, name string) *lua.LTable {
	if successor, ok := scrubber.Scrub(table, name).(*lua.LTable); ok {
		return successor
	}
	return plain.NewTable(0, 0)
}

// scrubHeld passes on what one table field holds.
func scrubHeld(scrubber *plain.Scrubber, held *any, name string) {
	switch value := (*held).(type) {
	case *lua.LTable:
		*held = scrubTable(scrubber, value, name)
	case frozen:
		scrubber.Scrub(value.table, name) // it is a copy, so it has no successor
	}
}

// scrubTableFields includes defaults, dormant fields and unread removals, any of
// which a script may yet see.
func (w *Simulation) scrubTableFields(scrubber *plain.Scrubber) {
	fields := map[*ecs.Component][]ecs.Field{}
	components := w.Store.Components()
	for _, c := range components {
		fields[c] = c.Fields()
	}
	for c, dormant := range w.Store.Dormant() {
		if _, declared := fields[c]; !declared {
			components = append(components, c)
		}
		fields[c] = slices.Concat(fields[c], dormant)
	}
	for _, c := range components {
		for number, field := range fields[c] {
			if field.Kind == ecs.Any {
				scrubField(scrubber, c, number, field)
			}
		}
	}
}

func scrubField(scrubber *plain.Scrubber, c *ecs.Component, number int, field ecs.Field) {
	name := c.Name() + "." + field.Name
	scrubHeld(scrubber, &field.Default.Any, name)
	stores := slices.Clip(c.Stores())
	reader := c.ReadRemovals()
	defer reader.Close()
	reader.MoveTo(0)
	reader.Drain(func(removal ecs.Removal) bool {
		stores = append(stores, removal.Old)
		return false
	})
	for _, store := range stores {
		var previous frozen
		column := ecs.Column[any](store, number)
		for row := range column {
			if shared, ok := column[row].(frozen); !ok || shared != previous {
				scrubHeld(scrubber, &column[row], name)
				previous = shared
			}
		}
	}
}

func (w *Simulation) scrubEvents(scrubber *plain.Scrubber) {
	for _, name := range sortedKeys(w.events) {
		log := w.events[name]
		batches := []*eventBatch{&log.waiting}
		for _, tick := range sortedKeys(log.delayed) {
			batches = append(batches, log.delayed[tick])
		}
		for _, batch := range batches {
			for i := range batch.boxes {
				scrubHeld(scrubber, &batch.boxes[i].value, name+"."+log.schema.Fields[i%len(log.schema.Fields)].Name)
			}
		}
	}
}
