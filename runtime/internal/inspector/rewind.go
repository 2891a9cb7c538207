package inspector

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/internal/scene"
)

// automaticSnapshots is false for a world so large that each snapshot would be a long pause.
func (i *Inspector) automaticSnapshots() bool {
	return i.game.World().Bytes() < i.timeline.budget/2 && !i.game.Replaying()
}

// keepIfDue takes a snapshot each second of game time, or as seldom as it takes
// to spend no more than a fiftieth of the time on them.
func (i *Inspector) keepIfDue() {
	t, tick := &i.timeline, i.game.Tick()
	t.latest = max(t.latest, tick)
	last, found := t.before(tick)
	due := (!found || tick-last.tick >= uint64(i.game.TickRate())) && time.Now().After(t.notBefore)
	if (due || t.urgent) && i.automaticSnapshots() {
		_ = i.keep() // The state shows what was kept, and asking for one gives the reason.
	}
}

func (i *Inspector) keep() error {
	began, t := time.Now(), &i.timeline
	snapshot := cappedBuffer{most: t.budget}
	err := i.game.Snapshot(&snapshot)
	t.urgent, t.notBefore = false, time.Now().Add(50*time.Since(began))
	if err == nil {
		t.add(i.game.Tick(), bytes.Clone(snapshot.data), i.game.Controls())
	}
	return err
}

type cappedBuffer struct {
	data []byte
	most int
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > b.most {
		return 0, fmt.Errorf("the snapshot does not fit into %s; raise --rewind-memory", quantity.Bytes(b.most))
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

func (i *Inspector) keepNow(struct{}) (any, error) {
	if err := i.keep(); err != nil {
		return nil, err
	}
	return i.state(nil)
}

type rewindRequest struct {
	Tick *uint64 `json:"tick"`
}

func (i *Inspector) rewind(request rewindRequest) (any, error) {
	t := &i.timeline
	switch {
	case request.Tick == nil:
		return nil, errors.New("name the tick to go to")
	case len(t.checkpoints) == 0:
		return nil, errors.New("no snapshot has been kept; keep one now to come back to, or raise --rewind-memory")
	}
	from, found := t.before(*request.Tick)
	if !found || *request.Tick > t.latest {
		return nil, fmt.Errorf("tick %d is out of reach; the timeline runs from %d to %d", *request.Tick, t.checkpoints[0].tick, t.latest)
	}
	if err := i.game.Restore(bytes.NewReader(from.snapshot)); err != nil {
		return nil, i.described(err)
	}
	i.clock.setPaused(true)
	i.lens = i.game.Lens()
	if err := i.catchUp(from, *request.Tick); err != nil {
		return nil, i.described(err)
	}
	return i.state(nil)
}

// catchUp lives the ticks after a snapshot again. A command that failed the
// first time fails the same way now, and was reported then.
func (i *Inspector) catchUp(from checkpoint, target uint64) error {
	t := &i.timeline
	t.cursor = from.cursor
	_, _ = i.game.Apply(Command{Controls: &from.controls})
	for i.game.Tick() < target && i.ctx.Err() == nil && !i.game.Ended() {
		for ; t.cursor < len(t.commands) && t.commands[t.cursor].tick <= i.game.Tick(); t.cursor++ {
			_, _ = i.game.Apply(t.commands[t.cursor].Command)
		}
		if err := i.game.Step(); err != nil {
			return err
		}
	}
	return nil
}

func (i *Inspector) restart(struct{}) (any, error) {
	before := i.game.World()
	err := i.game.Restart()
	// A startup may fail after the old world has gone.
	if i.game.World() != before {
		i.timeline, i.history = timeline{budget: i.timeline.budget}, history{}
		i.afterTick()
	}
	if err != nil {
		return nil, i.described(err)
	}
	return i.state(nil)
}

// apply carries out a command that is new.
func (i *Inspector) apply(command Command) ([]string, error) {
	i.timeline.note(i.game.Tick(), command)
	return i.game.Apply(command)
}

func (i *Inspector) edit(edit scene.Edit) (any, error) {
	_, err := i.apply(Command{Edit: &edit})
	return object{}, err
}
