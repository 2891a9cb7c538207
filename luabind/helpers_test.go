package luabind

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/tooling"
)

// game is the least host: it runs systems in the order of their declarations.
type game struct {
	plainHost
	t        testing.TB
	options  Options
	world    *Simulation
	script   *Script
	output   strings.Builder
	warnings []string
	changes  []string
}

func (g *game) Warn(message string) { g.warnings = append(g.warnings, message) }

func (g *game) Start() error { return g.script.Start() }

func (g *game) Step(ticks int) (err error) {
	for ; ticks > 0 && err == nil; ticks-- {
		err = g.tick()
	}
	return err
}

func newGame(t testing.TB) *game {
	g := &game{t: t, world: NewSimulation(ecs.NewWorld(), 1)}
	g.options = Options{Path: "game.lua", Stdout: &g.output, Warn: g.Warn}
	return g
}

// play starts a script in a new world.
func play(t testing.TB, source string) *game {
	t.Helper()
	return newGame(t).reload(source)
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) commit(source string) error {
	g.options.FS = fstest.MapFS{"game.lua": {Data: []byte(source)}}
	script, err := Load(g.options)
	if err != nil {
		return err
	}
	tooling.Of(script).SetHost(g)
	plan, err := script.Prepare(g.world)
	if err != nil {
		script.Close()
		return err
	}
	if g.script == nil {
		g.t.Cleanup(func() { g.script.Close() })
	}
	g.script, g.changes = script, plan.Commit()
	return nil
}

func (g *game) reload(source string) *game {
	g.t.Helper()
	g.must(g.commit(source))
	g.must(g.script.Start())
	return g
}

func (g *game) tick() error {
	g.world.BeginTick()
	defer g.world.EndTick()
	for _, system := range g.script.systems {
		if _, err := system.Run(); err != nil {
			return err
		}
	}
	return nil
}

func (g *game) step(ticks int) *game {
	g.t.Helper()
	g.must(g.Step(ticks))
	return g
}

func (g *game) save() []byte {
	g.t.Helper()
	var snapshot bytes.Buffer
	g.must(g.world.Save(&snapshot))
	return snapshot.Bytes()
}

// restore returns a game with no script, from a snapshot.
func restore(t testing.TB, snapshot []byte) *game {
	t.Helper()
	g := newGame(t)
	world, err := ReadSimulation(bytes.NewReader(snapshot))
	g.must(err)
	g.world = world
	return g
}

// printed checks the output since the last call, with spaces between words and lines.
func (g *game) printed(want string) *game {
	g.t.Helper()
	if got := strings.Join(strings.Fields(g.output.String()), " "); got != want {
		g.t.Errorf("printed %q, want %q", got, want)
	}
	g.output.Reset()
	return g
}

func wantText(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", parts)
	}
	wantText(t, err.Error(), parts...)
}
