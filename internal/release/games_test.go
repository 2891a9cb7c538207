package release_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// A game is one line of testdata/cases.txt. What the released program gave for
// it is in testdata/format1, written by testdata/record.sh and never edited.
type game struct {
	name    string
	half    uint64 // the tick of the snapshot; a whole run is twice as long
	options runtime.Options
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(runtime.Describe(err))
	}
}

func eachGame(t *testing.T, test func(*testing.T, game)) {
	cases, err := os.ReadFile("testdata/cases.txt")
	must(t, err)
	for line := range strings.Lines(string(cases)) {
		words := strings.Fields(line)
		t.Run(words[0], func(t *testing.T) {
			t.Parallel()
			half, err := strconv.ParseUint(words[2], 10, 64)
			must(t, err)
			test(t, game{words[0], half, runtime.Options{
				Script: filepath.Join("testdata", "scripts", words[1]),
				Params: words[3:],
				Log:    func(message runtime.Message) { t.Errorf("unexpected message: %s", message) },
			}})
		})
	}
}

func (g game) released(t *testing.T, extension string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "format1", g.name+extension))
	must(t, err)
	return data
}

// play runs the game to its end, checks its hash, and returns what it printed.
func (g game) play(t *testing.T) string {
	t.Helper()
	var printed strings.Builder
	g.options.Stdout = &printed
	r, err := runtime.Open(t.Context(), g.options)
	must(t, err)
	defer r.Close()
	if g.options.Replay != nil {
		must(t, r.Replay(t.Context(), runtime.Loop{Fast: true}))
	} else {
		must(t, r.Run(t.Context(), runtime.Loop{Ticks: 2*g.half - r.Tick(), Fast: true}))
	}
	if want := strings.TrimSpace(string(g.released(t, ".hash"))); r.Hash() != want {
		t.Errorf("the hash at tick %d is %s, and the release gave %s", r.Tick(), r.Hash(), want)
	}
	must(t, r.Shutdown())
	return printed.String()
}

func TestGamesGiveTheReleasedOutputAndHash(t *testing.T) {
	eachGame(t, func(t *testing.T, g game) {
		if got, want := g.play(t), string(g.released(t, ".txt")); got != want {
			t.Errorf("printed:\n%s\nthe release printed:\n%s", got, want)
		}
	})
}

func TestReleasedSnapshotsGoOnToTheSameEnd(t *testing.T) {
	eachGame(t, func(t *testing.T, g game) {
		g.options.Snapshot = bytes.NewReader(g.released(t, ".ncs"))
		if got, want := g.play(t), string(g.released(t, ".txt")); !strings.HasSuffix(want, got) || got == "" && want != "" {
			t.Errorf("printed:\n%s\nwhich is not the end of the release's output:\n%s", got, want)
		}
	})
}

func TestReleasedRecordingsReplay(t *testing.T) {
	eachGame(t, func(t *testing.T, g game) {
		g.options.Params, g.options.Replay = nil, bytes.NewReader(g.released(t, ".ncr"))
		if got, want := g.play(t), string(g.released(t, ".txt")); got != want {
			t.Errorf("printed:\n%s\nthe release printed:\n%s", got, want)
		}
	})
}
