package runtime_test

import (
	"bytes"
	"encoding/json"
	"io"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
	"github.com/ncsrun/ncs/runtime/internal/frames"
)

// contentsOf takes a snapshot or a recording out of its frames.
func contentsOf(t testing.TB, file []byte) []byte {
	t.Helper()
	stream, err := frames.NewReader(bytes.NewReader(file), frames.Snapshot)
	if err != nil {
		stream, err = frames.NewReader(bytes.NewReader(file), frames.Recording)
	}
	must(t, err)
	contents, err := io.ReadAll(stream)
	must(t, err)
	return contents
}

// framed gives contents right checksums, so that they reach what lies beneath.
func framed(format frames.Format, contents []byte) *bytes.Reader {
	var file bytes.Buffer
	stream := frames.NewWriter(&file, format)
	_, _ = stream.Write(contents)
	_ = stream.Close()
	return bytes.NewReader(file.Bytes())
}

func noPanic(t *testing.T, err error) {
	t.Helper()
	if err != nil && strings.Contains(err.Error(), "internal error") {
		t.Fatal(err)
	}
}

// FuzzSnapshot asks that what loads can be dumped, run and saved, and that a small file takes little memory.
func FuzzSnapshot(f *testing.F) {
	f.Add(contentsOf(f, fixture(f, "world.snapshot")))
	for _, ticks := range []int{0, 2} {
		small, _ := io.ReadAll(saved(f, advance(f, open(f, runtime.Options{Script: everything, Params: []string{"bodies=1"}}), ticks)))
		f.Add(contentsOf(f, small))
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		var before, after goruntime.MemStats
		var dump bytes.Buffer
		goruntime.ReadMemStats(&before)
		err := runtime.Dump(&dump, framed(frames.Snapshot, contents))
		goruntime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > uint64(32<<20+2000*len(contents)) {
			t.Fatalf("%d bytes took %d of memory", len(contents), taken)
		}
		if noPanic(t, err); err != nil {
			return
		}
		if !json.Valid(dump.Bytes()) {
			t.Fatalf("the dump is not JSON:\n%s", &dump)
		}
		game, err := runtime.Open(t.Context(), runtime.Options{
			Script: everything, Snapshot: framed(frames.Snapshot, contents), Log: func(runtime.Message) {},
		})
		if noPanic(t, err); err != nil {
			return
		}
		defer game.Close()
		for range 7 {
			noPanic(t, game.Step())
		}
		must(t, game.Restore(saved(t, game)))
	})
}

// FuzzReplay plays whatever the reader lets through.
func FuzzReplay(f *testing.F) {
	f.Add(contentsOf(f, fixture(f, "run.recording")))
	f.Fuzz(func(t *testing.T, contents []byte) {
		game, err := runtime.Open(t.Context(), runtime.Options{
			Replay: framed(frames.Recording, contents), Set: []string{"timeout=20ms", "max_entities=10K", "memory_limit=1GB"},
			Stdout: io.Discard, Log: func(runtime.Message) {},
		})
		if noPanic(t, err); err == nil {
			defer game.Close()
			noPanic(t, game.Replay(t.Context(), runtime.Loop{Fast: true}))
		}
	})
}
