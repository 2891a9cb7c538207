package scripts_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

func survivors(t *testing.T, params ...string) runtime.Options {
	t.Helper()
	return runtime.Options{
		Script: "survivors/main.lua", Params: params, Saves: t.TempDir(),
		Log: func(message runtime.Message) { t.Errorf("unexpected message: %s", message) },
	}
}

// A player knows a game only by its keys, its screen and its sounds.
type player struct {
	*testing.T
	game  *runtime.Runtime
	heard []string
}

func (p *player) hold(ticks int, keys ...string) {
	p.Helper()
	must(p.T, p.game.SetInput(0, 0, keys...))
	must(p.T, p.game.Run(p.Context(), runtime.Loop{Ticks: uint64(ticks), Fast: true}))
}

func (p *player) tap(keys ...string) {
	p.Helper()
	for _, key := range keys {
		p.hold(1, key)
		p.hold(1)
	}
}

func (p *player) screen() string {
	list, text := p.game.Display(1024, 576), ""
	for _, label := range list.Texts {
		text += string(label.Line) + "\n"
	}
	for _, sound := range list.Sounds {
		p.heard = append(p.heard, sound.Path)
	}
	return text
}

func (p *player) sees(text string) {
	p.Helper()
	if screen := p.screen(); !strings.Contains(screen, text) {
		p.Fatalf("at tick %d the screen lacks %q:\n%s", p.game.Tick(), text, screen)
	}
}

func TestSurvivorsIsPlayedSavedAndContinuedAnotherDay(t *testing.T) {
	t.Parallel()
	var recording bytes.Buffer
	options := survivors(t)
	recorded := options
	recorded.Record = &recording
	p := &player{T: t, game: open(t, recorded)}
	p.hold(1)
	p.sees("Graveyard Shift")
	for leg := 0; leg < 100 && !strings.Contains(p.screen(), "Click a card"); leg++ {
		p.hold(30, []string{"d", "s", "a", "a", "w", "w", "d", "d", "s", "a"}[leg%10])
	}
	p.sees("Level 2")
	p.hold(1)
	p.tap("1", "escape")
	p.sees("Paused")
	p.tap("down", "enter")
	p.sees("Saved")
	p.hold(200, "d")
	for _, sound := range []string{"night.ogg", "bolt.wav", "hit.wav", "gem.wav", "level.wav"} {
		if !slices.Contains(p.heard, "sounds/"+sound) {
			t.Errorf("%s was not heard", sound)
		}
	}

	later := &player{T: t, game: open(t, options)}
	later.tap("escape", "down", "down", "enter")
	later.sees("Level 2")
	later.hold(200, "d")
	if got, want := later.game.Hash(), p.game.Hash(); got != want {
		t.Errorf("the loaded night reached %s, and the first %s", got, want)
	}

	must(t, p.game.Shutdown())
	options.Replay = &recording
	replay := open(t, options)
	must(t, replay.Replay(t.Context(), runtime.Loop{Fast: true}))
	if got, want := replay.Hash(), p.game.Hash(); got != want {
		t.Errorf("the replay reached %s, and the game %s", got, want)
	}
}

func TestSurvivorsIsTheSameInterpretedAndCompiled(t *testing.T) {
	t.Parallel()
	var hashes []string
	for _, interpreted := range []bool{true, false} {
		options := survivors(t, "autopilot=true", "crowd=3")
		options.NoCompile = interpreted
		p := &player{T: t, game: open(t, options)}
		p.hold(1200)
		if screen := p.screen(); strings.Contains(screen, "Level 1\n") {
			t.Errorf("the autopilot gained no level:\n%s", screen)
		}
		hashes = append(hashes, p.game.Hash())
	}
	if hashes[0] != hashes[1] {
		t.Errorf("interpreted hash %s, compiled %s", hashes[0], hashes[1])
	}
}
