package inspector_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// reload saves a script and waits until it is in force.
func (s *session) reload(source string) {
	s.Helper()
	reloads := func() int { return strings.Count(s.get("log"), `"text":"reloaded `) }
	before := reloads()
	s.save(source)
	s.eventually("the save is taken up", func() bool { return reloads() > before })
}

func (s *session) rewind(tick int, pieces ...string) {
	s.Helper()
	s.post("rewind", fmt.Sprintf(`{"tick": %d}`, tick), pieces...)
}

// A system that fails has done half of its work, so resuming it too early shows in the
// hash. So does a query that has lost its position, or a task its place.
const fragile = `ncs.system("fragile", function()
  tally.presses = tally.presses + SPEED
  if tally.presses % 7 == 0 then error("seven") end
end)
local moved = ncs.query{ Position, changed = Position }
local count = ncs.task("count", function()
  for round = 1, 1000 do
    moved:each(function(_, pos) tally.moved = (tally.moved or 0) + round end)
    ncs.wait()
  end
end)
ncs.startup("counting", function() count:start() end)
`

// Whatever is done, each tick within reach keeps the hash that it was left with, and the recording replays.
func TestEveryTickIsAsItWasLeft(t *testing.T) {
	for seed := range uint64(3) {
		var recording bytes.Buffer
		s := startPaused(t, runtime.Options{Record: &recording, HashEvery: 1})
		s.reload(script + fragile)
		random, hashes, tick := rand.New(rand.NewPCG(seed, 0)), []string{s.get("hash")}, 0
		changed := func() { hashes = append(hashes[:tick], s.get("hash")) }
		for round := range 120 {
			switch random.IntN(10) {
			case 0:
				s.post("set", fmt.Sprintf(`{"set": ["params.speed=%d"]}`, random.IntN(5)))
			case 1:
				s.lua("last = ncs.spawn(Position{ x = math.random() }, Hero)")
				changed()
			case 2:
				if s.lua(fmt.Sprintf("if last then ncs.get(last, Position).y = %d.5 return true end", round)) == "true" {
					changed()
				}
			case 3:
				s.lua("ncs.count(), math.random(), hero:count()")
				s.post("keep", ``)
				hashes = hashes[:s.latest()+1]
			case 4:
				s.post("input", fmt.Sprintf(`{"pressed": ["right"], "x": %d}`, round))
				s.post("switch", fmt.Sprintf(`{"system": "flutter", "on": %t}`, round%2 == 0))
			case 5, 6:
				tick = random.IntN(len(hashes))
				s.rewind(tick, fmt.Sprintf(`"latest":%d`, len(hashes)-1))
				if got := s.get("hash"); got != hashes[tick] {
					t.Fatalf("seed %d, round %d: %s was %s", seed, round, got, hashes[tick])
				}
			default:
				for range 3 {
					s.post("step", ``)
					tick++
					changed()
				}
			}
		}
		s.stop()
		s.must(s.game.EndRecording())
		again := open(t, runtime.Options{Replay: &recording})
		s.must(again.game.Replay(t.Context(), runtime.Loop{Fast: true}))
	}
}

func TestALineThatUsesAConsoleVariableIsPartOfThePast(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.lua("e = ncs.spawn(Moth)")
	s.post("step", `{"ticks": 2}`)
	s.post("keep", ``)
	s.post("step", `{"ticks": 2}`)
	s.lua("ncs.despawn(e)")
	s.post("step", `{"ticks": 2}`)
	s.rewind(5, `"entities":31`)
	s.rewind(3, `"entities":32`)
}

func TestARewindThatCannotBeExactSaysSo(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.reload(script + "local beats = 0 ncs.system('beat', function() beats = beats + 1 end)")
	s.post("step", `{"ticks": 2}`)
	s.post("keep", ``)
	s.post("step", `{"ticks": 2}`)
	if s.rewind(1); strings.Contains(s.get("log"), "snapshots do not hold") {
		t.Error("an exact rewind gave a warning")
	}
	s.rewind(3)
	s.get("log", "snapshots do not hold the Lua variables beats")
}

func TestAPastThatTheScriptCannotTakeIsRefused(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.lua("ncs.get(" + heroID + ", Position).y = 0.5")
	s.post("step", `{"ticks": 2}`)
	s.post("switch", `{"system": "flutter", "on": false}`)
	s.lua("ncs.query{ Position }:each(function(_, pos) pos.y = 1 end)")
	s.reload(strings.Replace(script, "y = 0 }", "y = ncs.i32(0) }", 1))
	s.post("step", ``)
	hash := s.get("hash")
	s.refused("rewind", `{"tick": 1}`, "cannot go to tick 1", "Position")
	s.get("hash", hash)
	s.refused("edit", `{"entity": `+heroID+`, "component": "Position", "path": ["y"], "value": 0.5}`, "whole")
}

func TestAHostsRestartBeginsARun(t *testing.T) {
	s := open(t, runtime.Options{}).inspect(64e6)
	var hash atomic.Value
	restarted := false
	s.run(func(ctx context.Context, _ runtime.Loop) error {
		return s.game.Run(ctx, runtime.Loop{AfterTick: func() error {
			switch {
			case s.game.Tick() == 3 && hash.Load() == nil:
				hash.Store(s.game.Hash())
			case s.game.Tick() == 4 && !restarted:
				restarted = true
				return s.game.Restart()
			}
			return nil
		}})
	})
	s.eventually("the host has restarted", func() bool { return strings.Contains(s.get("state"), `[{"run":1,"tick":3}]`) })
	s.post("rewind", `{"run": 1}`)
	s.get("hash", hash.Load().(string))
}

func TestARewindWritesNoSlot(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.reload(script + "ncs.system('autosave', function() if ncs.tick == 2 then ncs.save('auto') end end)")
	s.post("step", `{"ticks": 4}`)
	s.must(os.Remove(filepath.Join(filepath.Dir(s.path), "saves", "auto.ncs")))
	s.rewind(3)
	s.post("step", ``)
	s.evaluates("#ncs.saves()", "0")
}

func TestRunsCanBeSwapped(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.post("step", `{"ticks": 5}`)
	first, plots := s.get("hash"), s.get("plots")
	s.post("restart", ``, `{"run":2,"tick":5}]`)
	s.post("step", `{"ticks": 2}`)
	s.lua("tally.presses = 4")
	second := s.get("hash")
	s.post("rewind", `{"run": 2}`, `{"run":3,"tick":2}]`)
	s.get("hash", first)
	s.get("plots", plots)
	s.post("rewind", `{"run": 3}`)
	s.get("hash", second)
	s.expect(404, "POST", "rewind", `{"run": 9}`, "run 9")
}
