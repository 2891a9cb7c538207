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
	if m := line.moments; len(m) != 20 || m[0].tick != 0 || m[19].tick != 999 || m[16].tick < 990 || m[5].tick > 900 {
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
	if len(line.commands) > mostCommands || len(line.moments) != 5 {
		t.Fatalf("%d commands, %d moments", len(line.commands), len(line.moments))
	}
	for _, m := range line.moments {
		if next := line.commands[m.cursor].tick; next != m.tick {
			t.Errorf("the moment of tick %d goes on with a command of tick %d", m.tick, next)
		}
	}
}

func TestAPlayerKeepsTapsAndDropsTheKeysOfASilentBrowser(t *testing.T) {
	var p player
	key, none := scene.Keys{1}, scene.Input{}
	p.report(scene.Input{Down: key})
	p.report(none)
	if tapped, after := p.take(), p.take(); tapped != (scene.Input{Down: key, Pressed: key}) || after != none {
		t.Errorf("a tap gave %v, and then %v", tapped, after)
	}
	p.report(scene.Input{Down: key})
	p.take()
	p.heard = time.Now().Add(-2 * lease)
	if input := p.take(); input != none {
		t.Errorf("silence gave %v", input)
	}
}

func TestLooksWaitUntilTicksHavePaidForThem(t *testing.T) {
	i := Inspector{looks: make(chan func(), 1), ration: ration{left: -time.Second}}
	i.looks <- func() {}
	for _, waiting := range []int{1, 0} {
		if i.serveWaiting(); len(i.looks) != waiting {
			t.Errorf("%d looks wait, want %d", len(i.looks), waiting)
		}
		i.ration.earn(time.Second)
	}
}
