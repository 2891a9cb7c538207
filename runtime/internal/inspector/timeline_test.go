package inspector

import (
	"testing"
	"time"

	"github.com/ncsrun/ncs/internal/scene"
)

func TestATimelineKeepsItsBeginningAndADenseEndWithinItsBudget(t *testing.T) {
	all, present := runs{budget: 200}, &run{}
	line := &present.timeline
	for tick := range uint64(1000) {
		line.add(checkpoint{tick: tick, snapshot: make([]byte, 10)})
		if all.fit(present); line.bytes() > all.budget {
			t.Fatalf("%d bytes at tick %d", line.bytes(), tick)
		}
	}
	if m := line.checkpoints; len(m) != 20 || m[0].tick != 0 || m[19].tick != 999 || m[16].tick < 990 || m[5].tick > 900 {
		t.Errorf("it kept %v", m)
	}
}

func TestEarlierRunsShareTheBudget(t *testing.T) {
	all := runs{budget: 55}
	present := all.begin()
	for range 7 {
		all.shelve(present, 0, scene.Chart{})
		present = all.begin()
		for tick := range uint64(10) {
			present.timeline.add(checkpoint{tick: tick, snapshot: make([]byte, 10)})
			all.fit(present)
		}
	}
	if all.bytes(present) != 50 || len(all.earlier) != 4 || all.earlier[3].number != present.number-1 {
		t.Errorf("%d bytes, %d earlier runs", all.bytes(present), len(all.earlier))
	}
}

func TestDroppingOldCommandsKeepsTheRestInStep(t *testing.T) {
	var line timeline
	for tick := range uint64(mostEvents + 10) {
		if tick%20_000 == 0 {
			line.add(checkpoint{tick: tick})
		}
		line.record(event{tick: tick})
	}
	if len(line.events) > mostEvents || len(line.checkpoints) != 5 {
		t.Fatalf("%d commands, %d checkpoints", len(line.events), len(line.checkpoints))
	}
	for _, m := range line.checkpoints {
		if next := line.events[m.cursor].tick; next != m.tick {
			t.Errorf("the checkpoint of tick %d goes on with a command of tick %d", m.tick, next)
		}
	}
}

func TestInputKeepsTapsAndDropsTheKeysOfASilentBrowser(t *testing.T) {
	var p inputBuffer
	key, none := scene.Keys{1}, scene.Input{}
	p.report(scene.Input{Down: key})
	p.report(none)
	if tapped, after := p.take(), p.take(); tapped != (scene.Input{Down: key, Pressed: key}) || after != none {
		t.Errorf("a tap gave %v, and then %v", tapped, after)
	}
	p.report(scene.Input{Down: key})
	p.take()
	p.heard = time.Now().Add(-2 * keyTimeout)
	if input := p.take(); input != none {
		t.Errorf("silence gave %v", input)
	}
}

func TestReadsWaitUntilTicksHavePaidForThem(t *testing.T) {
	i := Inspector{reads: make(chan func(), 1), readBudget: timeBudget{left: -time.Second}}
	i.reads <- func() {}
	for _, waiting := range []int{1, 0} {
		if i.serveWaiting(); len(i.reads) != waiting {
			t.Errorf("%d reads wait, want %d", len(i.reads), waiting)
		}
		i.readBudget.earn(time.Second)
	}
}
