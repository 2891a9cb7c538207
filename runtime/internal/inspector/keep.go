package inspector

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/ncsrun/ncs/internal/quantity"
)

// automaticSnapshots is false for a world so large that each snapshot would be a long pause.
func (i *Inspector) automaticSnapshots() bool {
	return i.game.World().Bytes() < i.runs.budget/2 && !i.game.Replaying()
}

// keepIfDue takes a snapshot each second of game time, or as seldom as it takes
// to spend no more than a fiftieth of the time on them.
func (i *Inspector) keepIfDue() {
	t, tick := &i.run.timeline, i.game.Tick()
	last, found := t.before(tick)
	if (!found || tick-last.tick >= uint64(i.game.TickRate())) && time.Now().After(t.notBefore) && i.automaticSnapshots() {
		_ = i.keep() // The state shows what was kept, and asking for one gives the reason.
	}
}

// keepIfUrgent is for when the game is about to leave the present tick.
func (i *Inspector) keepIfUrgent() {
	if t := &i.run.timeline; t.urgent && !i.rewound() && i.automaticSnapshots() {
		_ = i.keep() // A rewind that misses it gives a warning.
	}
	i.run.timeline.urgent = false
}

func (i *Inspector) keep() error {
	began, t := time.Now(), &i.run.timeline
	defer func() { t.notBefore = time.Now().Add(50 * time.Since(began)) }()
	snapshot := cappedBuffer{most: i.runs.budget}
	if err := i.game.Snapshot(&snapshot); err != nil {
		return err
	}
	// The later ticks did not follow from a world that has been reloaded since the rewind.
	if slices.ContainsFunc(t.pending, func(e event) bool { return e.reload != nil }) {
		i.branch()
	}
	t.add(checkpoint{
		tick: i.game.Tick(), snapshot: bytes.Clone(snapshot.data), source: i.source, extras: i.game.Extras(),
		variables: i.game.Lens().ChangedVariables(), urgent: t.urgent,
	})
	t.urgent = false
	i.runs.fit(i.run)
	return nil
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
