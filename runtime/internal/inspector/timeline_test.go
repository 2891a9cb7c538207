package inspector

import (
	"testing"
	"time"

	"github.com/ncsrun/ncs/internal/scene"
)

func TestATimelineKeepsItsBeginningAndADenseEndWithinItsBudget(t *testing.T) {
	line := timeline{budget: 200}
	for tick := range uint64(1000) {
		if line.add(tick, make([]byte, 10), Controls{}); line.bytes() > line.budget {
			t.Fatalf("%d bytes at tick %d", line.bytes(), tick)
		}
	}
	if m := line.checkpoints; len(m) != 20 || m[0].tick != 0 || m[19].tick != 999 || m[16].tick < 990 || m[5].tick > 900 {
		t.Errorf("it kept %v", m)
	}
}

func TestDroppingOldCommandsKeepsTheRestInStep(t *testing.T) {
	line := timeline{budget: 1}
	for tick := range uint64(mostCommands + 10) {
		if tick%20_000 == 0 {
			line.add(tick, nil, Controls{})
		}
		line.note(tick, Command{})
	}
	if len(line.commands) > mostCommands || len(line.checkpoints) != 5 {
		t.Fatalf("%d commands, %d checkpoints", len(line.commands), len(line.checkpoints))
	}
	for _, m := range line.checkpoints {
		if next := line.commands[m.cursor].tick; next != m.tick {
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
