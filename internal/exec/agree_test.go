package exec_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/ncsrun/ncs/internal/exec"
	"github.com/ncsrun/ncs/internal/jit"
	"github.com/ncsrun/ncs/runtime"
)

var (
	programs  = flag.Uint64("programs", 40, "how many generated scripts to compare")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first generated script")
	keep      = flag.String("keep", "", "a folder in which to save the scripts that disagree")
	within    = flag.Duration("within", time.Hour, "start no further script after this long")
)

// A way is how a script can be run. One with a setting changes the whole process, so is not for parallel tests.
type way struct {
	name    string
	options runtime.Options
	setting func() (restore func())
}

var (
	oneThread = runtime.Options{Set: []string{"threads=1"}}
	// ways has the interpreter first.
	ways = []way{
		{name: "interpreted", options: runtime.Options{NoCompile: true}},
		{name: "portable", options: runtime.Options{NoSIMD: true, Set: oneThread.Set}},
		{name: "one thread", options: oneThread},
		{name: "two threads", options: runtime.Options{Set: []string{"threads=2"}}},
	}
	// otherWays also make a script of three ticks reach scalar machine code outside its passes.
	otherWays = []way{{"scalar", oneThread, hotAfter(0, exec.StartScalar)}, {"changing tiers", oneThread, hotAfter(2, exec.SwitchTiers)}}
)

func hotAfter(calls int, setting func() (restore func())) func() (restore func()) {
	return func() func() {
		usual, restore := jit.HotAfter, setting()
		jit.HotAfter = calls
		return func() { restore(); jit.HotAfter = usual }
	}
}

func open(t *testing.T, script string, options runtime.Options) (*runtime.Runtime, *strings.Builder) {
	t.Helper()
	out := &strings.Builder{}
	options.Script, options.FS = "main.lua", fstest.MapFS{"main.lua": {Data: []byte(script)}}
	options.Stdout, options.Log = out, func(m runtime.Message) { fmt.Fprintln(out, m) }
	game, err := runtime.Open(context.Background(), options)
	if err != nil {
		t.Fatalf("%v\n%s", runtime.Describe(err), script)
	}
	return game, out
}

// play returns all that can be observed of a few ticks, which go on after errors.
func play(t *testing.T, script string, options runtime.Options) (string, runtime.Report) {
	t.Helper()
	game, out := open(t, script, options)
	defer game.Close()
	for range 3 {
		if err := game.Step(); err != nil {
			fmt.Fprintln(out, runtime.Describe(err))
		}
		fmt.Fprintln(out, game.Hash())
		if strings.Contains(script, "ncs.spawn(") && game.World().Len() > 2000 { // it may be growing without bound
			break
		}
	}
	fmt.Fprintln(out, game.Shutdown())
	report := game.Report()
	for _, system := range report.Systems {
		fmt.Fprintln(out, system.Name, system.Visits)
	}
	if !options.NoCompile {
		for _, explained := range game.Explain() {
			judge(&report.Systems[slices.IndexFunc(report.Systems, func(s runtime.SystemReport) bool { return s.Name == explained.System })], explained)
		}
	}
	return out.String(), report
}

// judge replaces a system's mode, which goes by the clock, with the tier that took
// most of its visits. Its side exits then include those to scalar code.
func judge(system *runtime.SystemReport, explained runtime.Explanation) {
	var exits uint64
	for _, note := range explained.Notes {
		exits += note.Exits
	}
	switch {
	case system.SideExits > system.Visits/2:
		system.Mode = "interpreted"
	case explained.IR == "" || exits > system.Visits/2:
		system.Mode = "serial"
	default:
		system.Mode, system.SideExits = "vector", exits
	}
}

// agree fails unless every way of running a script looks the same. It returns the last one's report.
func agree(t *testing.T, name, script string, more ...way) (report runtime.Report) {
	t.Helper()
	want, _ := play(t, script, ways[0].options)
	for _, way := range slices.Concat(more, ways[1:]) {
		got, restore := "", func() {}
		if way.setting != nil {
			restore = way.setting()
		}
		got, report = play(t, script, way.options)
		if restore(); got != want {
			if *keep != "" {
				_ = os.WriteFile(filepath.Join(*keep, name+".lua"), []byte(script), 0o600)
			}
			t.Errorf("%s, %s: %s", name, way.name, firstDifference(got, want))
			break
		}
	}
	return report
}

func firstDifference(got, want string) string {
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i+1 < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("line %d is %.200q, and interpreted %.200q", i+1, a[i], b[i])
}

func TestGeneratedSystemsAgreeInEveryMode(t *testing.T) {
	visits, exits := map[string]uint64{}, map[string]uint64{}
	seed, began := *firstSeed, time.Now()
	defer func() {
		t.Logf("%d scripts, up to but not including seed %d; visits %v, of which side exits %v", seed-*firstSeed, seed, visits, exits)
	}()
	for ; seed < *firstSeed+*programs && time.Since(began) < *within; seed++ {
		for _, system := range agree(t, fmt.Sprint("seed-", seed), generate(seed), otherWays...).Systems {
			if strings.HasPrefix(system.Name, "s") {
				visits[system.Mode] += system.Visits
				exits[system.Mode] += system.SideExits
			}
		}
	}
	if done := seed - *firstSeed; done >= 40 && min(visits["vector"], visits["serial"]) == 0 ||
		done >= 500 && (exits["vector"] == 0 || exits["vector"] > visits["vector"]/2 || visits["serial"] < visits["vector"]/4) {
		t.Errorf("one of the paths is hardly tested")
	}
}

// The digest was recorded on amd64. Every processor must give it.
func TestArithmeticGivesTheRecordedHash(t *testing.T) {
	const script = `
local P = ncs.component("P", { x = 0, y = 0, narrow = ncs.f32(0) })
ncs.startup("fill", function()
  ncs.spawn_many(1001, { P }, function(_, i, p) p.x, p.y = math.random() * 20 - 10, i / 7 end)
end)
ncs.system("mix", { P }, function(_, p)
  local d = math.sqrt(p.x * p.x + p.y * p.y)
  p.x, p.y = p.x * 0.1 + p.y / d - p.x % 0.3, p.y * p.x - math.floor(d) * 1.1 + math.random(-5, 5)
  p.narrow = math.sin(d) * math.exp(-p.x) + math.atan2(p.y, p.x) + d ^ 1.5
end)`
	for _, way := range ways {
		if out, _ := play(t, script, way.options); !strings.Contains(out, "1f64678d6e608d1b") {
			t.Errorf("%s: %s", way.name, out)
		}
	}
}
