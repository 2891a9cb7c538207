package sim

import "github.com/ncsrun/ncs/ecs"

// Scalar runs a pass's function as machine code, one visit after another. In
// its outcomes, a side exit is a visit that the interpreter had to finish.
type Scalar interface {
	// Visit is Pass.Interpret, and VisitItems is Pass.InterpretItems.
	Visit(p *Pass, entities []ecs.Entity, firstIndex int) (Outcome, error)
	VisitItems(p *Pass) (Outcome, error)
}

// VisitRun visits those of some entities that Filter lets through, in order, and
// as machine code if it can. The first has that index in the pass.
func (p *Pass) VisitRun(entities []ecs.Entity, firstIndex int) (total Outcome, err error) {
	const chunk = 1024
	visit := (*Pass).Interpret
	if scalar := p.World.script.Scalar; scalar != nil {
		visit = scalar.Visit
	}
	if p.Filter == nil {
		return visit(p, entities, firstIndex)
	}
	for len(entities) > 0 && err == nil {
		var outcome Outcome
		p.kept = p.kept[:0]
		for _, e := range entities[:min(chunk, len(entities))] {
			if p.Filter.Matches(e, 0) {
				p.kept = append(p.kept, e)
			}
		}
		outcome, err = visit(p, p.kept, firstIndex) // a filtered pass gives no index
		total.add(outcome)
		entities = entities[min(chunk, len(entities)):]
	}
	return total, err
}

func (o *Outcome) add(more Outcome) {
	o.Mode, o.Visits, o.SideExits = more.Mode, o.Visits+more.Visits, o.SideExits+more.SideExits
}

// Interpret visits entities in the interpreter, whatever Filter says.
func (p *Pass) Interpret(entities []ecs.Entity, firstIndex int) (Outcome, error) {
	defer p.World.endInterpreting(p.World.beginInterpreting())
	outcome := Outcome{Mode: Interpreted}
	for i, e := range entities {
		outcome.Visits++
		p.Begin(e)
		if err := p.Call(e, firstIndex+i, nil); err != nil {
			return outcome, Blame(e, err)
		}
	}
	return outcome, nil
}

// InterpretItems goes through the events or removals in the interpreter.
func (p *Pass) InterpretItems() (outcome Outcome, err error) {
	defer p.World.endInterpreting(p.World.beginInterpreting())
	outcome.Mode = Interpreted
	p.Items(func(item *Item) bool {
		outcome.Visits++
		err = Blame(item.Entity, p.Call(item.Entity, 0, item))
		return err == nil
	})
	return outcome, err
}

// beginInterpreting times a loop of calls as one stretch if none can be machine
// code, which spares each call two readings of the clock.
func (w *Simulation) beginInterpreting() (was bool) {
	clock := w.script.State.Clock()
	return clock.Switch(w.script.Scalar == nil || clock.IsInterpreting())
}

func (w *Simulation) endInterpreting(was bool) { w.script.State.Clock().Switch(was) }

// Begin puts an entity's random stream at its start.
func (p *Pass) Begin(e ecs.Entity) { p.World.call.stream = Stream{Key: p.Key.With(uint64(e))} }

// Call has the interpreter call the pass's function once. Item is nil unless it has a record.
func (p *Pass) Call(e ecs.Entity, index int, item *Item) error {
	return p.World.script.Interpreter.Visit(p, e, index, item)
}
