package sim

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/luabind/internal/plain"
)

// WriteJSON describes the world for people and tools, one entity to a line. It
// streams, so its memory does not follow the number of entities.
func (w *World) WriteJSON(destination io.Writer) error {
	out := bufio.NewWriterSize(destination, 1<<16)
	fmt.Fprintf(out, "{\n\"format\": %d,\n\"tick\": %d,\n\"seed\": %d,\n\"hash\": %q", saveVersion, w.Tick, w.Seed, w.Hash())
	section := func(name string, value any) { fmt.Fprintf(out, ",\n%q: %s", name, appendJSON(nil, value)) }
	section("startups", append([]string{}, sortedKeys(w.started)...))
	section("components", w.componentsJSON())
	section("resources", mapValues(w.resources, func(state *resourceState) any {
		return object{"dormant": !state.declared, "value": json.RawMessage(plain.AppendJSON(nil, state.table))}
	}))
	section("arenas", mapValues(w.arenas, func(state *arenaState) any {
		return object{"dormant": !state.declared, "members": state.members.AppendTo([]ecs.Entity{})}
	}))
	section("grids", mapValues(w.grids, func(state *gridState) any {
		edits := []object{}
		for _, edit := range state.currentEdits() {
			edits = append(edits, object{"x": edit.X, "y": edit.Y, "walkable": edit.Walkable})
		}
		return object{"dormant": !state.declared, "edits": edits}
	}))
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

func (w *World) componentsJSON() object {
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

func (w *World) logJSON(log *eventLog) any {
	list := func(batch *eventBatch, from int) []json.RawMessage {
		events := []json.RawMessage{}
		for i := from; i < batch.count; i++ {
			data := batch.data[i*len(log.schema.Fields):]
			events = append(events, w.appendFields(nil, log.schema, func(field int) ecs.Datum { return data[field] }))
		}
		return events
	}
	delayed := object{}
	for tick, batch := range log.delayed {
		delayed[strconv.FormatUint(tick, 10)] = list(batch, 0)
	}
	return object{"unread": list(&log.waiting, log.passed()), "delayed": delayed}
}

func (w *World) appendFields(text []byte, schema *Schema, datum func(field int) ecs.Datum) []byte {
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

func (w *World) writeEntities(out *bufio.Writer) {
	schemas := map[*ecs.Component]*Schema{}
	for _, c := range w.Store.Components() {
		schemas[c] = &Schema{}
		for _, field := range c.Fields() {
			schemas[c].Add(field)
		}
	}
	separator := ""
	for index := range w.Store.IndexLimit() {
		e := w.Store.EntityAt(uint32(index))
		if e == 0 {
			continue
		}
		text := fmt.Appendf(out.AvailableBuffer(), "%s\n{\"id\":%d,\"components\":{", separator, e)
		for i, c := range w.Store.ComponentsOf(e) {
			if i > 0 {
				text = append(text, ',')
			}
			store, row := c.Locate(e)
			text = append(plain.AppendJSON(text, lua.LString(c.Name())), ':')
			text = w.appendFields(text, schemas[c], func(field int) ecs.Datum { return store.Get(field, row) })
		}
		if _, err := out.Write(append(text, "}}"...)); err != nil {
			return // Flush reports it.
		}
		separator = ","
	}
}
