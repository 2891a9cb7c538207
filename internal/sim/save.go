package sim

import (
	"io"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/wire"
)

// Save writes all that the world's future depends on, dormant data included. It
// warns of what is not plain data. It must not be called during a tick.
func (w *Simulation) Save(destination io.Writer, warn func(string)) error {
	warnings := leftOutWarnings{warn: warn, occasion: "the snapshot"}
	w.tables.encoder = &plain.Encoder{Rules: plain.Rules{Paths: w.script.Paths}, LeftOut: warnings.add}
	defer func() { w.tables.encoder = nil }()
	out := wire.NewWriter(destination)
	out.Uint(wire.Version)
	out.Uint(w.Tick)
	out.Uint(w.Seed)
	if out.Bool(w.scriptSeed != nil); w.scriptSeed != nil {
		out.Uint(*w.scriptSeed)
	}
	writeByName(out, w.started, func(string, bool) {})
	writeByName(out, w.resources, func(name string, state *resourceState) {
		out.Bool(state.declared)
		w.tables.encoder.Encode(out, state.table, name)
		w.tables.encoder.LeftOut = func(string) {} // the script has its defaults
		w.tables.encoder.Encode(out, state.defaults, name)
		w.tables.encoder.LeftOut = warnings.add
	})
	out.Fail(w.Store.Save(out))
	writeByName(out, w.arenas, func(_ string, state *arenaState) {
		out.Bool(state.declared)
		out.Text(state.requires)
		out.Fail(state.members.Save(out))
	})
	writeByName(out, w.grids, func(_ string, state *gridState) { state.write(out) })
	writeByName(out, w.events, func(_ string, log *eventLog) { w.writeLog(out, log) })
	writeByName(out, w.systems, func(_ string, p *systemState) {
		out.Text(p.reads)
		out.Uint(p.position())
	})
	w.writeSections(out)
	return out.Flush()
}

func writeByName[T any](out *wire.Writer, byName map[string]T, write func(string, T)) {
	out.Count(len(byName))
	for _, name := range sortedKeys(byName) {
		out.Text(name)
		write(name, byName[name])
	}
}

// position is the system's place in whatever it reads.
func (p *systemState) position() uint64 {
	switch {
	case p.events != nil:
		return p.events.position
	case p.removals != nil:
		return p.removals.Position()
	}
	return uint64(p.since)
}

func (w *Simulation) writeLog(out *wire.Writer, log *eventLog) {
	out.Count(len(log.schema.Fields))
	for _, field := range log.schema.Fields {
		out.Text(field.Name)
		out.Count(int(field.Kind))
		out.Texts(field.Names)
	}
	out.Uint(log.first)
	w.writeBatch(out, log.schema, &log.waiting)
	out.Count(len(log.delayed))
	for _, tick := range sortedKeys(log.delayed) {
		out.Uint(tick)
		w.writeBatch(out, log.schema, log.delayed[tick])
	}
}

func (w *Simulation) writeBatch(out *wire.Writer, schema *Schema, batch *eventBatch) {
	out.Count(batch.count)
	// Every event takes a byte at least, so that a reader need not believe the count.
	for i := 0; i < batch.count && len(schema.Fields) == 0; i++ {
		out.Uint(0)
	}
	for i := range batch.words {
		switch datum := batch.get(i); schema.Fields[i%len(schema.Fields)].Kind {
		case ecs.String:
			out.Text(datum.Text)
		case ecs.Any:
			_ = w.tables.write(out, datum.Any) // an event's table is always frozen, which cannot fail
		default:
			out.Uint(datum.Bits)
		}
	}
}
