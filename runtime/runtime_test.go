package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/runtime"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(runtime.Describe(err))
	}
}

func open(t testing.TB, options runtime.Options) *runtime.Runtime {
	t.Helper()
	if options.Script == "" {
		options.Script = "main.lua"
	}
	game, err := runtime.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(game.Close)
	return game
}

func TestGoSystemsShareTheSchedule(t *testing.T) {
	var ran []string
	note := func(name string) func(*runtime.Runtime) error {
		return func(game *runtime.Runtime) error {
			ran = append(ran, fmt.Sprint(name, game.Tick()))
			return nil
		}
	}
	game := open(t, runtime.Options{
		FS:        files(`ncs.system("lua", { before = "late" }, function() ncs.host.note() end)`),
		Functions: map[string]runtime.Function{"note": func(...any) (any, error) { ran = append(ran, "lua"); return nil, nil }},
		Systems: []runtime.System{
			{Name: "late", Every: 2, Offset: 1, Run: note("late")},
			{Name: "early", Before: []string{"lua"}, Run: note("early")},
		},
	})
	must(t, game.Run(t.Context(), runtime.Loop{Ticks: 2, Fast: true}))
	if got, want := strings.Join(ran, " "), "early1 lua late1 early2 lua"; got != want {
		t.Errorf("ran %q, want %q", got, want)
	}
	if late := game.Report().Systems[2]; late.Name != "late" || late.Mode != "native" || late.Runs != 1 {
		t.Errorf("%+v", late)
	}
}

func TestBadGoSystemsAreRefused(t *testing.T) {
	idle := func(*runtime.Runtime) error { return nil }
	for want, system := range map[string]runtime.System{
		"needs both":      {Name: "a"},
		"never run":       {Name: "a", Offset: 1, Run: idle},
		"two systems":     {Name: "lua", Run: idle},
		`did you mean "l`: {Name: "a", After: []string{"lau"}, Run: idle},
	} {
		_, err := runtime.Open(t.Context(), runtime.Options{Script: "main.lua", FS: files(`ncs.system("lua", print)`), Systems: []runtime.System{system}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnErrorEndsTheTickButNotTheRuntime(t *testing.T) {
	var printed strings.Builder
	game := open(t, runtime.Options{Stdout: &printed, FS: files(`ncs.system("a", function() assert(ncs.tick ~= 1, "oops") end)
ncs.system("b", function() print(ncs.tick) end)`)})
	var fault *runtime.ScriptError
	if err := game.Step(); !errors.As(err, &fault) || fault.Position.Line != 1 || fault.System != `system "a"` {
		t.Errorf("got %#v", err)
	}
	must(t, game.Step())
	if printed.String() != "2\n" {
		t.Errorf("printed %q", printed.String())
	}
}

func TestMisuseIsAnError(t *testing.T) {
	game := open(t, runtime.Options{FS: files(""), Systems: []runtime.System{{Name: "nested", Run: (*runtime.Runtime).Step}}})
	if err := game.Step(); err == nil || !strings.Contains(err.Error(), `system "nested": a system or function cannot`) {
		t.Errorf("got %v", err)
	}
	game.Close()
	if err := game.Step(); err == nil || !strings.Contains(err.Error(), "closed") {
		t.Errorf("got %v", err)
	}
}

func TestCancellingInterruptsLuaButNotTheShutdown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var printed strings.Builder
	game, err := runtime.Open(ctx, runtime.Options{
		Script: "main.lua", Stdout: &printed, Watch: true,
		FS:        files(`ncs.system("a", function() ncs.host.cancel() while true do end end) ncs.shutdown("b", function() print("bye") end)`),
		Functions: map[string]runtime.Function{"cancel": func(...any) (any, error) { cancel(); return nil, nil }},
	})
	must(t, err)
	defer game.Close()
	if err := game.Step(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if must(t, game.Shutdown()); printed.String() != "bye\n" {
		t.Errorf("printed %q", printed.String())
	}
}

func TestAnUntunedArenaHasThePackageDefaults(t *testing.T) {
	game := open(t, runtime.Options{FS: files(`ncs.arena("a", {})`)})
	if got := game.Arena("a").Config(); got != arena.DefaultConfig() || game.Arena("b") != nil {
		t.Errorf("got %+v", got)
	}
}

func TestATickAllocatesNothingOfItsOwn(t *testing.T) {
	game := open(t, runtime.Options{FS: files(""), Systems: []runtime.System{{Name: "idle", Run: func(*runtime.Runtime) error { return nil }}}})
	if allocations := testing.AllocsPerRun(1000, func() { must(t, game.Step()) }); allocations > 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func TestOnlyWhoAsksPaysForTheHash(t *testing.T) {
	game := open(t, runtime.Options{FS: files("")})
	must(t, game.Step())
	if report := game.Report(); report.Hash != "" || game.Hash() == "" {
		t.Errorf("the report's hash is %q, and the world's %q", report.Hash, game.Hash())
	}
}

func TestAWatchedScriptIsCheckedAsItLoads(t *testing.T) {
	const systems = 300
	script := ""
	for i := range systems {
		script += fmt.Sprintf("ncs.system('s%d', function() print(nowhere) end)\n", i)
	}
	warnings := 0
	open(t, runtime.Options{FS: files(script), Watch: true, Log: func(runtime.Message) { warnings++ }})
	if warnings != systems {
		t.Errorf("%d warnings of %d mistakes", warnings, systems)
	}
}
