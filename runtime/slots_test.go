package runtime_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// slotGame writes a script that does one thing at each step, which it counts through ncs.host.
func slotGame(t *testing.T) (options runtime.Options, output *strings.Builder) {
	script := filepath.Join(t.TempDir(), "game.lua")
	must(t, os.WriteFile(script, []byte(`local R = ncs.resource("R", { n = 0 })
		local count = ncs.task("count", function() for n = 1, 99 do R.n = n ncs.wait() end end)
		ncs.startup("s", function() count:start() end)
		ncs.system("menu", function()
			print(ncs.tick .. ":" .. R.n .. table.concat(ncs.saves()))
			local step = ncs.host.step()
			if step == 2 then ncs.save("b") ncs.save("a") end
			if step == 3 then ncs.load("missing") end
			if step == 4 then ncs.load("a") end
			if step == 5 or step == 7 then ncs.restart() end
		end)
		ncs.shutdown("z", function() print(ncs.tick) ncs.save("last") end)
		ncs.test("saves", function() ncs.save("test") ncs.step() end)`), 0o600))
	output, steps := &strings.Builder{}, 0
	return runtime.Options{
		Script: script, Stdout: output, Log: func(m runtime.Message) { fmt.Fprintln(output, strings.Join(strings.Fields(m.Text)[:2], "_")) },
		Functions: map[string]runtime.Function{"step": func(...any) (any, error) { steps++; return steps, nil }},
	}, output
}

func slotsIn(folder string) string {
	names, _ := fs.Glob(os.DirFS(folder), "*")
	return strings.Join(names, " ")
}

func TestAScriptSavesLoadsAndRestartsAndThatReplays(t *testing.T) {
	const want = `1:1 2:2 3:3ab ncs.load("missing")_failed, 4:4ab 3:3ab 1:1ab 2:2ab 0`
	var recording bytes.Buffer
	options, output := slotGame(t)
	options.Record = &recording
	game, loop := open(t, options), runtime.Loop{Ticks: 7, Fast: true}
	must(t, game.Run(t.Context(), loop))
	must(t, game.Shutdown())
	if got := strings.Join(strings.Fields(output.String()), " "); got != want {
		t.Errorf("printed %s, want %s", got, want)
	}
	if got := slotsIn(filepath.Join(filepath.Dir(options.Script), "saves")); got != "a.ncs b.ncs last.ncs" {
		t.Errorf("the slots are %s", got)
	}

	options, output = slotGame(t)
	options.Replay, options.Saves = &recording, t.TempDir()
	game = open(t, options)
	must(t, game.Replay(t.Context(), loop))
	must(t, game.Shutdown())
	if got := strings.Join(strings.Fields(output.String()), " "); got != strings.Replace(want, `ncs.load("missing")_failed, `, "", 1) {
		t.Errorf("the replay printed %s", got)
	}
	options.Replay = nil
	results, err := runtime.Test(t.Context(), options, nil)
	must(t, err)
	for result := range results {
		must(t, result.Err)
	}
	if got := slotsIn(options.Saves); got != "" {
		t.Errorf("a replay or a test wrote %s", got)
	}
}

func TestASaveThatFailsIsOnlyReported(t *testing.T) {
	options, output := slotGame(t)
	options.Saves = filepath.Join(t.TempDir(), "saves")
	must(t, os.MkdirAll(filepath.Join(options.Saves, "a.ncs", "in the way"), 0o700))
	advance(t, open(t, options), 3)
	if got := output.String(); !strings.Contains(got, `ncs.save("a")_failed`) || !strings.Contains(got, "3:3b\n") {
		t.Error(got)
	}
}
