package sim

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
)

// System is a declared system. It has at most one of Query, Event, Removed and Task.
type System struct {
	Declaration
	Function, When *lua.LFunction
	Query          *Query
	Event          *Event
	Removed        *Component
	Task           *Task
	Before, After  []string
	Every, Offset  uint64
	MustCompile    bool

	state  *systemState
	warned bool // that it is interpreted
}

// systemState is what a system keeps across reloads.
type systemState struct {
	stats Stats
	// reads says what the positions below are in. If it changes, they restart.
	reads    string
	since    ecs.Tick
	events   *eventReader
	removals *ecs.RemovalReader
}

const (
	readsEvents   = "event "
	readsRemovals = "removed "
)

func (s *System) reads() string {
	switch {
	case s.Event != nil:
		return readsEvents + s.Event.Name
	case s.Removed != nil:
		return readsRemovals + s.Removed.Name
	case s.Query == nil:
		return ""
	}
	var names []string
	for _, c := range slices.Concat(s.Query.Added, s.Query.Changed, s.Query.ChangedAny) {
		names = append(names, c.Name)
	}
	slices.Sort(names)
	return "changed " + strings.Join(slices.Compact(names), ",")
}

// open starts reading from now, and reports whether the thing to read exists.
func (p *systemState) open(w *Simulation, reads string) bool {
	p.reads = reads
	if name, ok := strings.CutPrefix(reads, readsEvents); ok {
		if w.events[name] == nil {
			return false
		}
		p.events = w.events[name].newReader()
	} else if name, ok := strings.CutPrefix(reads, readsRemovals); ok {
		if w.Store.Component(name) == nil {
			return false
		}
		p.removals = w.Store.Component(name).ReadRemovals()
	}
	return true
}

func (p *systemState) close() {
	if p.events != nil {
		p.events.close()
	}
	if p.removals != nil {
		p.removals.Close()
	}
	*p = systemState{stats: p.stats}
}

// Kind is "system" or "task".
func (s *System) Kind() string {
	if s.Task != nil {
		return "task"
	}
	return "system"
}

// Stats returns the system's work so far.
func (s *System) Stats() Stats { return s.state.stats }

func (s *System) due(w *Simulation) bool { return w.Tick%s.Every == s.Offset }

// Skip passes over the backlog of events or removals, if the system is due.
func (s *System) Skip(w *Simulation) {
	switch p := s.state; {
	case !s.due(w):
	case p.events != nil:
		p.events.position = p.events.log.end()
	case p.removals != nil:
		p.removals.Skip()
	}
}

// Run runs the system if it is due and its condition holds.
func (s *System) Run(w *Simulation) (ran bool, err error) {
	if !s.due(w) {
		return false, nil
	}
	defer func(outer invocation) { w.call = outer }(w.beginCall(s.Name))
	start := w.startStopwatch()
	if s.When != nil {
		verdict, err := w.script.Interpreter.Call(s.When)
		if err != nil || lua.LVIsFalse(verdict) {
			s.Skip(w)
			return false, err
		}
	}
	stats := &s.state.stats
	w.call.system, stats.hasLoop = s, s.Query != nil || s.Event != nil || s.Removed != nil
	stats.isTask = s.Task != nil
	err = w.measure(stats, start, func() (Outcome, error) { return s.work(w) })
	if s.MustCompile && stats.Recent.Total >= enoughToWarn {
		s.WarnIfInterpreted(w)
	}
	return true, err
}

func (s *System) work(w *Simulation) (Outcome, error) {
	switch {
	case s.Query != nil:
		return s.Query.each(w, s.Function, &s.state.since)
	case s.Event != nil || s.Removed != nil:
		p := w.openPass(Events, s.Function)
		s.describe(p)
		return w.execute(p)
	case s.Task != nil:
		woken, err := s.Task.turn(w)
		w.call.tally.Visits += woken
		return w.call.tally, err
	}
	_, err := w.script.Interpreter.Call(s.Function)
	return w.call.tally, err
}

func (s *System) describe(p *Pass) {
	switch {
	case s.Query != nil:
		s.Query.describe(p)
	case s.Event != nil:
		p.Kind, p.Parameters = Events, append(p.Parameters, Parameter{Role: RecordRole, Schema: &s.Event.Schema})
	case s.Removed != nil:
		p.Kind, p.Parameters = Removals, append(p.Parameters,
			Parameter{Role: EntityRole}, Parameter{Role: RecordRole, Schema: &s.Removed.Schema}, Parameter{Role: DespawnedRole})
	}
}

// Pass describes the system's loop without any matches, or returns nil if it
// has none. The world is nil for a script that is not committed.
func (s *System) Pass(w *Simulation) *Pass {
	p := &Pass{World: w, Function: s.Function, System: s, MustCompile: s.MustCompile}
	if s.describe(p); len(p.Parameters) == 0 {
		return nil
	}
	return p
}

func (s *System) readEvents(item *Item, yield func(*Item) bool) {
	reader, width := s.state.events, len(s.Event.Fields)
	*item = Item{Record: Record{Schema: &s.Event.Schema, Data: slices.Grow(item.Record.Data[:0], width)[:width]}}
	for end := reader.log.end(); reader.position < end; {
		if reader.next(item.Record.Data); !yield(item) {
			return
		}
	}
}

func (s *System) readRemovals(item *Item, yield func(*Item) bool) {
	s.state.removals.Drain(func(removal ecs.Removal) bool {
		data := item.Record.Data[:0]
		for number := range s.Removed.Fields {
			datum := removal.Old.Get(number, removal.Row)
			if table, own := datum.Any.(*lua.LTable); own {
				datum.Any = frozen{table} // other readers must not see this one's edits
			}
			data = append(data, datum)
		}
		*item = Item{Record{&s.Removed.Schema, data, true}, removal.Entity, removal.Despawned}
		return yield(item)
	})
}
