package sim

import (
	"bufio"
	"io"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/paths"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/wire"
)

// ReadSimulation reads what Save wrote. The world has no script until one is committed.
func ReadSimulation(source io.Reader) (*Simulation, error) {
	in := wire.NewReader(bufio.NewReader(source))
	in.ReadVersion(in.Uint())
	w := NewSimulation(ecs.NewWorld(), 0)
	w.format = in.Version
	w.script.Paths = paths.New()
	w.tables.decoder = &plain.Decoder{Paths: w.script.Paths}
	defer func() { w.tables.decoder = nil }()
	w.Tick, w.Seed = in.Uint(), in.Uint()
	if in.Bool() {
		w.scriptSeed = new(in.Uint())
	}
	readByName(in, w.started, func(string) bool { return true })
	readByName(in, w.resources, func(string) *resourceState {
		return &resourceState{declared: in.Bool(), table: w.readTable(in), defaults: w.readTable(in)}
	})
	if in.Err() != nil {
		return nil, in.Err()
	}
	store, err := ecs.Load(in, w.tables)
	if err != nil {
		return nil, err
	}
	w.adopt(store)
	readByName(in, w.arenas, func(name string) *arenaState { return w.readArena(in, name) })
	readByName(in, w.grids, func(string) *gridState { return readGrid(in) })
	readByName(in, w.events, func(name string) *eventLog { return w.readLog(in, name) })
	readByName(in, w.systems, func(string) *systemState { return w.readSystemState(in) })
	w.readSections(in)
	if in.Err() != nil {
		return nil, in.Err()
	}
	return w, nil
}

func readByName[T any](in *wire.Reader, byName map[string]T, read func(string) T) {
	for range in.Times {
		name := in.Text()
		if _, twice := byName[name]; in.Require(!twice, "a name appears twice") {
			byName[name] = read(name)
		}
	}
}

func (w *Simulation) readTable(in *wire.Reader) *lua.LTable {
	table, ok := w.tables.decoder.Decode(in).(*lua.LTable)
	in.Require(ok, "a resource is not a table")
	return table
}

func (w *Simulation) readArena(in *wire.Reader, name string) *arenaState {
	state := w.addArena(name, arena.DefaultConfig())
	state.declared, state.requires = in.Bool(), in.Text()
	state.enforce(w.Store)
	if in.Err() == nil {
		in.Fail(state.members.Load(in))
	}
	return state
}

func (w *Simulation) readLog(in *wire.Reader, name string) *eventLog {
	log := &eventLog{schema: &Schema{Declaration: Declaration{Name: name}}, delayed: map[uint64]*eventBatch{}}
	for range in.Times {
		field, kind := ecs.Field{Name: in.Text()}, in.Count()
		field.Names = in.Texts()
		if field.Kind = ecs.Kind(kind); in.Require(field.Name != "" && kind < len(FieldKinds), "an event has a bad field") {
			log.schema.Add(field)
		}
	}
	log.first, log.waiting = in.Uint(), w.readBatch(in, log.schema)
	for range in.Times {
		tick := in.Uint()
		log.delayed[tick] = new(w.readBatch(in, log.schema))
	}
	return log
}

func (w *Simulation) readBatch(in *wire.Reader, schema *Schema) eventBatch {
	batch := eventBatch{count: in.Count()}
	for i := 0; i < batch.count && len(schema.Fields) == 0 && in.Err() == nil; i++ {
		in.Uint()
	}
	for i := 0; i < batch.count*len(schema.Fields) && in.Err() == nil; i++ {
		var datum ecs.Datum
		switch field := schema.Fields[i%len(schema.Fields)]; field.Kind {
		case ecs.String:
			datum.Text = in.Text()
		case ecs.Any:
			datum.Any = w.tables.read(in)
		default:
			datum.Bits = in.Uint()
			in.Require(field.Kind != ecs.Enum || datum.Bits < uint64(len(field.Names)), "an event holds no name of its enum")
		}
		batch.add(&datum)
	}
	return batch
}

func (w *Simulation) readSystemState(in *wire.Reader) *systemState {
	p, reads, position := &systemState{}, in.Text(), in.Uint()
	switch {
	case in.Err() != nil || !in.Require(p.open(w, reads), "a system reads something that is not there"):
	case p.events != nil:
		in.Require(position >= p.events.log.first && position <= p.events.log.end(), "a system is outside its event log")
		p.events.position = position
	case p.removals != nil:
		p.removals.MoveTo(position)
	default:
		p.since = ecs.Tick(position)
	}
	return p
}
