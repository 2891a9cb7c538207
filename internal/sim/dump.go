package sim

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
)

// WriteJSON describes the world for people and tools, one entity to a line. It
// streams, so its memory does not follow the number of entities.
func (w *Simulation) WriteJSON(destination io.Writer) error {
	out := bufio.NewWriterSize(destination, 1<<16)
	fmt.Fprintf(out, "{\n\"format\": %d,\n\"tick\": %d,\n\"seed\": %d,\n\"hash\": %q", w.format, w.Tick, w.Seed, w.Hash())
	section := func(name string, value any) { fmt.Fprintf(out, ",\n%q: %s", name, appendJSON(nil, value)) }
	section("startups", append([]string{}, sortedKeys(w.started)...))
	section("components", w.componentsJSON())
	section("resources", mapValues(w.resources, func(state *resourceState) any {
		return object{"dormant": !state.declared, "value": json.RawMessage(plain.AppendJSON(nil, state.table))}
	}))
	section("arenas", mapValues(w.arenas, func(state *arenaState) any {
		return object{"dormant": !state.declared, "members": state.members.AppendTo([]ecs.Entity{})}
	}))
	section("grids", mapValues(w.grids, (*gridState).json))
	w.writeCellsJSON(out)
	if len(w.tasks) > 0 {
		tasks := object{}
		for name := range w.tasks {
			tasks[name] = w.taskJSON(name)
		}
		section("tasks", tasks)
	}
	section("events", mapValues(w.events, w.logJSON))
	_, _ = out.WriteString(",\n\"entities\": [")
	w.writeEntities(out)
	_, _ = out.WriteString("\n]\n}\n")
	return out.Flush()
}

type object = map[string]any

// appendJSON is given only values that can be marshalled.
func appendJSON(text []byte, value any) []byte {
	data, _ := json.Marshal(value)
	return append(text, data...)
}

func mapValues[T any](byName map[string]T, convert func(T) any) object {
	result := object{}
	for name, value := range byName {
		result[name] = convert(value)
	}
	return result
}

func (w *Simulation) componentsJSON() object {
	components := object{}
	for _, c := range w.Store.Components() {
		fields, storage, count := object{}, "table", 0
		for _, field := range c.Fields() {
			fields[field.Name] = field.Kind.String()
		}
		if c.Sparse() {
			storage = "sparse"
		}
		for _, store := range c.Stores() {
			count += store.Table().Len()
		}
		components[c.Name()] = object{"storage": storage, "fields": fields, "count": count}
	}
	return components
}

func (w *Simulation) logJSON(log *eventLog) any {
	list := func(batch *eventBatch, from int) []json.RawMessage {
		events := []json.RawMessage{}
		for i := from; i < batch.count; i++ {
			start := i * len(log.schema.Fields)
			events = append(events, w.appendFields(nil, log.schema, func(field int) ecs.Datum { return batch.get(start + field) }))
		}
		return events
	}
	delayed := object{}
	for tick, batch := range log.delayed {
		delayed[strconv.FormatUint(tick, 10)] = list(batch, 0)
	}
	return object{"unread": list(&log.waiting, log.passed()), "delayed": delayed}
}

func (w *Simulation) appendFields(text []byte, schema *Schema, datum func(field int) ecs.Datum) []byte {
	text = append(text, '{')
	for i, field := range schema.Fields {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(plain.AppendJSON(text, lua.LString(field.Name)), ':')
		text = plain.AppendJSON(text, field.Decode(w, datum(i)))
	}
	return append(text, '}')
}

// A fieldRun is consecutive fields of a component.
type fieldRun struct {
	component *ecs.Component
	first     int
	schema    Schema
}

func newFieldRun(c *ecs.Component, first int, fields []ecs.Field) *fieldRun {
	run := &fieldRun{component: c, first: first}
	for _, field := range fields {
		run.schema.Add(field)
	}
	return run
}

// appendRun adds a member to the JSON object that text leaves open.
func (w *Simulation) appendRun(text []byte, run *fieldRun, e ecs.Entity) []byte {
	store, row := run.component.Locate(e)
	if text[len(text)-1] != '{' {
		text = append(text, ',')
	}
	text = append(plain.AppendJSON(text, lua.LString(run.component.Name())), ':')
	return w.appendFields(text, &run.schema, func(field int) ecs.Datum { return store.Get(run.first+field, row) })
}

func (w *Simulation) writeEntities(out *bufio.Writer) {
	declared, dormant := map[*ecs.Component]*fieldRun{}, []*fieldRun{}
	for _, c := range w.Store.Components() {
		declared[c] = newFieldRun(c, 0, c.Fields())
	}
	for c, fields := range w.Store.Dormant() {
		first := 0
		if declared[c] != nil {
			first = len(c.Fields())
		}
		dormant = append(dormant, newFieldRun(c, first, fields))
	}
	separator := ""
	for index := range w.Store.IndexLimit() {
		e := w.Store.EntityAt(uint32(index))
		if e == 0 {
			continue
		}
		text := fmt.Appendf(out.AvailableBuffer(), "%s\n{\"id\":%d,\"components\":{", separator, e)
		for _, c := range w.Store.ComponentsOf(e) {
			text = w.appendRun(text, declared[c], e)
		}
		opening := `},"dormant":{`
		for _, run := range dormant {
			if store, _ := run.component.Locate(e); store != nil {
				text, opening = w.appendRun(append(text, opening...), run, e), ""
			}
		}
		if _, err := out.Write(append(text, "}}"...)); err != nil {
			return // Flush reports it.
		}
		separator = ","
	}
}
