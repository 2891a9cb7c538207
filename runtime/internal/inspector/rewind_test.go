package inspector_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// meddle plays 150 ticks with every kind of command, and returns the hashes that ticks were left with.
func meddle(s *session) map[int]string {
	hashes := map[int]string{}
	for round, command := range [][2]string{
		{"input", `{"down": ["right"], "x": 3}`}, {"edit", editHero(`["level"]`, "9")},
		{"switch", `{"system": "flutter", "on": false}`}, {"console", `{"code": "ncs.spawn(Position{ x = math.random() }, Moth)"}`},
		{"input", `{}`}, {"switch", `{"system": "flutter", "on": true}`},
	} {
		s.post(command[0], command[1])
		hashes[25*round] = s.get("hash")
		s.post("step", `{"ticks": 25}`)
	}
	hashes[150] = s.get("hash")
	return hashes
}

func TestRewindReachesAnyTickInEitherDirection(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	hashes := meddle(s)
	for _, tick := range []int{125, 25, 150, 0, 75, 100, 50} {
		s.post("rewind", fmt.Sprintf(`{"tick": %d}`, tick), `"latest":150`)
		s.get("hash", hashes[tick])
	}
	s.post("step", ``, `"latest":51`)
	s.refused("rewind", `{"tick": 75}`, "out of reach")
	s.get("plots", `,50,51],`)
	s.post("restart", ``, `"latest":0`)
	s.get("hash", hashes[0])
}

func TestAMomentCanBePlayedAgainUnderAnEditedScript(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.post("step", `{"ticks": 10}`)
	s.post("rewind", `{"tick": 4}`)
	s.save(strings.Replace(script, `ncs.plot("x", pos.x)`, "pos.x = pos.x + 100", 1))
	s.eventually("the save is taken up", func() bool { return strings.Contains(s.get("log"), "reloaded") })
	s.post("step", `{"ticks": 3}`)
	s.evaluates("ncs.tick, "+heroX, "7 320")
	s.post("rewind", `{"tick": 6}`)
	s.evaluates(heroX, "220")
}

func TestAWorldBeyondTheBudgetSaysSo(t *testing.T) {
	s := open(t, runtime.Options{}).inspect(100)
	s.run(s.game.Run).get("state", `"automatic":false`, `"kept":[]`)
	s.refused("keep", ``, "--rewind-memory")
	s.refused("rewind", `{"tick": 0}`, "no snapshot")
}

func TestARecordingHoldsAllThatWasDone(t *testing.T) {
	var recording bytes.Buffer
	s := startPaused(t, runtime.Options{Record: &recording, HashEvery: 1})
	meddle(s)
	s.post("rewind", `{"tick": 40}`)
	s.post("set", `{"set": ["params.speed=3"]}`)
	s.refused("console", `{"code": "tally.presses = 50 error('half')"}`)
	s.post("input", `{"pressed": ["right"]}`)
	s.post("step", `{"ticks": 5}`)
	s.stop()
	s.must(s.game.EndRecording())

	again := open(t, runtime.Options{Replay: bytes.NewReader(recording.Bytes())})
	s.must(again.game.Replay(t.Context(), runtime.Loop{Fast: true}))
	if got, want := again.game.Hash(), s.game.Hash(); got != want {
		t.Errorf("the replay ends in %s, the run in %s", got, want)
	}
}

func TestAReplayCanBeWatchedButNotChanged(t *testing.T) {
	var recording bytes.Buffer
	s := open(t, runtime.Options{Record: &recording})
	s.must(s.game.Run(t.Context(), runtime.Loop{Ticks: 3000, Fast: true}))
	s.must(s.game.EndRecording())

	s = open(t, runtime.Options{Replay: &recording}).inspect(64e6)
	s.run(s.game.Replay).post("input", `{"down": ["right"]}`)
	s.post("step", `{"ticks": 2}`, `"replaying":true`)
	s.expect(409, "POST", "edit", editHero(`["level"]`, "9"), "replay")
	s.get("entity?id="+heroID, `{"path":["x"],"kind":"number","value":20}`)
}
