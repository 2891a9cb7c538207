package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const walkers = `local N = ncs.param("n", 3)
local Walker = ncs.component("Walker", { x = 0, name = "walker" })
local book = ncs.resource("book", { startups = 0 })
ncs.startup("spawn", function()
  book.startups = book.startups + 1
  ncs.spawn_many(N, { Walker }, function(e, i, walker) walker.x = i end)
end)
ncs.system("walk", { Walker }, function(e, walker) walker.x = walker.x + math.random() end)
ncs.shutdown("close", function() book.closed = (book.closed or 0) + 1 end)
`

func newWalkers(t *testing.T, more string) *project { return newProject(t, "main.lua", walkers+more) }

type dump struct {
	Tick      uint64
	Hash      string
	Resources map[string]struct{ Value map[string]any }
	Entities  []struct{ Components map[string]map[string]any }
}

func (p *project) dump(name string) (d dump) {
	p.Helper()
	p.must(json.Unmarshal([]byte(p.run("dump", name).exits(0).stdout), &d))
	return d
}

func TestSaveThenLoadEqualsOneLongRun(t *testing.T) {
	p := newWalkers(t, "")
	want := p.report("main.lua", "--ticks", "30", "--seed", "9")
	p.run("main.lua", "--ticks", "0", "--seed", "9", "--save", "world").exits(0, "saved world at tick 0").prints("")
	p.run("main.lua", "--ticks", "10", "--load", "world", "--save", "world", "--no-compile").exits(0, "saved world at tick 10")
	if got := p.report("main.lua", "--ticks", "20", "--load", "world"); got.Hash != want.Hash || got.Ticks != 30 {
		t.Errorf("hash %s at tick %d, want %s", got.Hash, got.Ticks, want.Hash)
	}
	d := p.dump("world")
	if d.Tick != 10 || len(d.Entities) != 3 || d.Entities[0].Components["Walker"]["name"] != "walker" || fmt.Sprint(d.Resources["book"].Value) != "map[startups:1]" {
		t.Errorf("%+v", d)
	}
	p.run("main.lua", "--ticks", "1", "--load", "world", "--seed", "4", "-p", "n=5").exits(0, "keeps its own seed, 9", "params.n 3 -> 5")
}

func TestLoadingUnderAnEditedScriptMigrates(t *testing.T) {
	const first = `local A = ncs.component("A", { old = 2.5, mood = ncs.enum("calm", "cross"), spare = 7 })
		local B = ncs.component("B", { v = 8 })
		local r = ncs.resource("r", { kept = 1, reset = 1 })
		local set = ncs.arena("set", {})
		ncs.startup("one", function() set:register_active(ncs.spawn(A{ mood = "cross" }, B{ v = 9 })); r.kept, r.reset = 5, 5 end)
		ncs.system("show", { A, B, arena = set }, function(e, a, b) print(a.spare, b.v) end)`
	const second = `local A = ncs.component("A", { new = ncs.f32(0), mood = ncs.enum("cross", "calm"), added = 4 }, { renamed = { new = "old" }, storage = "sparse" })
		local r = ncs.resource("r", { kept = 1, reset = 2 })
		ncs.startup("one", function() error("ran again") end)
		ncs.startup("two", function() print("two") end)
		ncs.system("show", { A }, function(e, a) print(a.new, a.mood, a.added, r.kept, r.reset) end)`
	p := newProject(t, "first.lua", first, "second.lua", second,
		"misfit.lua", strings.Replace(first, "old = 2.5", "old = ncs.i32(0)", 1),
		"tight.lua", strings.Replace(first, `"set", {}`, `"set", { hot_capacity = 0, warm_capacity = 0, requires = A }`, 1))
	p.run("first.lua", "--ticks", "1", "--save", "world").exits(0).prints("7\t9\n")
	before := p.read("world")
	p.run("misfit.lua", "--ticks", "1", "--load", "world", "--save", "world").exits(1, "misfit.lua:1", "A.old", "2.5")
	if p.read("world") != before {
		t.Error("a refused load changed the snapshot")
	}
	p.run("tight.lua", "--ticks", "1", "--load", "world").exits(0).prints("7\t9\n")
	p.run("second.lua", "--ticks", "1", "--load", "world", "--save", "world").exits(0, "another script", "dormant").prints("two\n2.5\tcross\t4\t5\t2\n")
	// What the second script left dormant has been through its snapshot.
	p.run("first.lua", "--ticks", "1", "--load", "world").exits(0).prints("7\t9\n")
}

func TestBadSnapshotsAreRefused(t *testing.T) {
	p := newWalkers(t, "")
	p.run("main.lua", "--ticks", "1", "--save", "world", "--record", "run").exits(0)
	p.run("world").exits(2, "it is a snapshot", "--load")
	p.run("run").exits(2, "it is a recording", "--replay")
	good := p.read("world")
	for want, content := range map[string]string{
		"it is empty": "", "cut short": good[:len(good)/2], "fails its checksum": good[:50] + string([]byte{good[50] ^ 1}) + good[51:],
		"not an ncsrun snapshot": walkers, "use a newer ncsrun": good[:12] + "\x03" + good[13:], "it is a recording": p.read("run"),
	} {
		p.write("bad", content)
		p.run("main.lua", "--ticks", "1", "--load", "bad").exits(2, "bad: ", want).prints("")
		p.run("dump", "bad").exits(2, "bad: ", want).prints("")
	}
	p.run("main.lua", "--load", "absent").exits(2, "--load absent")
	p.run("main.lua", "--load", ".").exits(2, "cannot load")
	p.run("main.lua", "--load", "world", "--set", "max_entities=2").exits(2, "max_entities")
	p.run("dump").exits(2, "name one snapshot")
}

func TestBadOutputsAreRefusedBeforeTheRun(t *testing.T) {
	p := newWalkers(t, `print("ran")`)
	p.write("world", "kept")
	for want, flags := range map[string][]string{
		"there is no folder": {"--save", "absent/world"}, "it is a folder": {"--save", "."}, "name a file": {"--save", ""},
		"the file of the script": {"--save", "./main.lua"}, "the name of a script": {"--record", "other.lua"},
		"the file of --load": {"--load", "world", "--record", "world"}, "the file of --record": {"--save", "x", "--record", "x"},
		"--record: ": {"--record", "absent/run"}, "cannot go with --load": {"--replay", "x", "--load", "world"},
	} {
		p.run(append(flags, "main.lua", "--ticks", "1")...).exits(2, want).prints("")
	}
}

func TestAFailedRunLeavesTheLastSnapshot(t *testing.T) {
	p := newWalkers(t, `ncs.system("fail", function() assert(ncs.tick < 3, "boom") end)`)
	p.run("main.lua", "--ticks", "2", "--save", "world").exits(0)
	p.run("main.lua", "--ticks", "2", "--load", "world", "--save", "world").exits(1, "boom", "world was not saved")
	if d := p.dump("world"); d.Tick != 2 {
		t.Errorf("the snapshot is at tick %d", d.Tick)
	}
	if left, _ := filepath.Glob(p.path("*.tmp")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSavingWarnsOfWhatItLeavesOut(t *testing.T) {
	p := newWalkers(t, `ncs.startup("hook", function() book.hooks = { function() end } end)`)
	p.run("main.lua", "--ticks", "1", "--save", "world").exits(0, "book.hooks[1]", "left out")
}

func TestFlagsOfAReplayBeatTheRecordedOnes(t *testing.T) {
	t.Parallel()
	p := newProject(t, "main.lua", `print(ncs.param("a", 1), ncs.param("b", 1))`)
	p.run("main.lua", "-p", "a=2", "-p", "a=3", "--set", "params.b=4", "-p", "b=5", "--record", "run").exits(0).prints("3\t5\n")
	for flags, want := range map[string]string{
		"-p a=2": "2\t5\n", "-p a=7 -p a=3": "3\t5\n", "--set params.a=8": "8\t5\n", "--threads 1": "3\t5\n",
	} {
		p.run(append(strings.Fields(flags), "--replay", "run")...).exits(0).prints(want)
	}
}

func TestReplayNeedsNoFilesAndFindsDifferences(t *testing.T) {
	p := newWalkers(t, `ncs.system("say", function() print(ncs.hash()) end)`)
	p.write("config.yaml", "seed: 3")
	p.run("main.lua", "--ticks", "5", "--save", "world").exits(0)
	run := p.run("main.lua", "--ticks", "20", "--load", "world", "--record", "run").exits(0)
	p.run("main.lua", "--ticks", "20", "-p", "n=4", "--record", "fresh").exits(0)

	p.write("main.lua", "broken(")
	p.run("main.lua", "--record", "run").exits(1)
	p.run("main.lua", "--replay", "run").exits(0, "not the script that the recording began with").prints(run.stdout)
	for _, name := range []string{"main.lua", "config.yaml", "world"} {
		p.must(os.Remove(p.path(name)))
	}
	p.run("--replay", "run", "--no-compile", "--threads", "1").exits(0, "to tick 25", "no difference").prints(run.stdout)
	p.run("--replay", "run", "--ticks", "7", "--save", "moment").exits(0)
	if got, want := p.dump("moment").Hash, strings.Fields(run.stdout)[6]; got != want {
		t.Errorf("the hash after 7 ticks is %s, want %s", got, want)
	}
	p.run("--replay", "fresh", "-p", "n=4").exits(0)
	p.run("--replay", "fresh", "--seed", "4").exits(1, "differs from the recording at tick 1:")
	p.run("--replay", "fresh", "-p", "n=5").exits(1, "differs from the recording at tick 0:")

	whole := p.read("run")
	p.write("cut", whole[:len(whole)-1])
	p.run("--replay", "cut").exits(2, "cut short", "as far as tick 25").prints(run.stdout)
	p.run("--replay", "moment").exits(2, "it is a snapshot, not a recording")
}

func TestReplayRepeatsHowARunEnded(t *testing.T) {
	p := newWalkers(t, `local how = ncs.param("how", "")
		ncs.system("end", function() if ncs.tick == 4 then if how == "stop" then ncs.stop(7) else error("boom") end end end)`)
	p.run("main.lua", "--record", "stopped", "-p", "how=stop").exits(7)
	p.run("--replay", "stopped").exits(7, "no difference")
	p.run("main.lua", "--ticks", "9", "--record", "failed").exits(1, "boom")
	p.run("--replay", "failed").exits(1, "main.lua:11: boom")
}

func TestARecordingCannotGrantItselfIO(t *testing.T) {
	p := newProject(t, "luck", "1", "main.lua", `local r = ncs.resource("r", {})
		ncs.system("s", function() if ncs.tick == 6 then r.luck = io.open("luck"):read("*a") end end)`)
	p.run("main.lua", "--ticks", "9", "--allow-io", "--record", "run").exits(0)
	p.run("--replay", "run").exits(2, "--allow-io")
	p.run("--replay", "run", "--allow-io").exits(0)
	p.write("luck", "2")
	p.run("--replay", "run", "--allow-io").exits(1, "at tick 6:")
}

func TestDumpShowsDormantData(t *testing.T) {
	t.Parallel()
	p := newProject(t, "main.lua", `local A, B = ncs.component("A", { kept = 1, gone = "here" }), ncs.component("B", { v = 2 }, { storage = "sparse" })
		local Tag = ncs.component("Tag")
		ncs.startup("s", function() ncs.spawn(A, B, Tag) ncs.spawn(Tag) ncs.spawn() end)`)
	p.run("main.lua", "--save", "world").exits(0)
	p.write("main.lua", `ncs.component("A", { kept = 1 })`)
	p.run("main.lua", "--load", "world", "--save", "world").exits(0)
	contains(t, p.run("dump", "world").exits(0).stdout,
		`"components":{"A":{"kept":1}},"dormant":{"A":{"gone":"here"},"B":{"v":2},"Tag":{}}},`,
		`"components":{},"dormant":{"Tag":{}}},`, `"components":{}}`+"\n]")
}
