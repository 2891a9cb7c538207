package replay

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ncsrun/ncs/runtime/internal/frames"
)

var story = []Entry{
	{Action: Open, Snapshot: 5, Watch: true, Source: &Source{Script: "a.lua", Seed: 1<<63 + 1, Files: []File{{Data: []byte("\xff\x00\n")}}}},
	{Action: Tick, Tick: 1, Hash: "00ff", Files: []File{{Name: "b", Error: "gone", Missing: true}}},
	{Action: Command, Tick: 1, Name: "emit", Value: []byte(`{"a":1}`)},
	{Action: Restore, Snapshot: 5, Source: &Source{}},
	{Action: Shutdown},
}

const picture = "a\nb\nc"

func readAll(file []byte) (entries []Entry, err error) {
	r, err := NewReader(bytes.NewReader(file))
	for err == nil {
		var entry Entry
		if entry, err = r.Next(); err == nil {
			entries = append(entries, entry)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return entries, err
}

func writeAll(t testing.TB, w *Writer, entries []Entry) {
	t.Helper()
	for _, entry := range entries {
		if err := w.Write(entry, []byte(picture)[:entry.Snapshot]); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEntriesAreOnDiskSoonAndComeBackTheSame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file bytes.Buffer
		w := NewWriter(&file)
		writeAll(t, w, story)
		time.Sleep(flushDelay)
		synctest.Wait()
		if got, err := readAll(file.Bytes()); !errors.Is(err, frames.ErrCut) || !reflect.DeepEqual(got, story) {
			t.Errorf("before Close: %+v, %v", got, err)
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		if got, err := readAll(file.Bytes()); err != nil || !reflect.DeepEqual(got, story) {
			t.Errorf("after Close: %+v, %v", got, err)
		}
		r, _ := NewReader(&file)
		_, _ = r.Next()
		if got, _ := io.ReadAll(r.Snapshot()); string(got) != picture || r.Snapshot() != nil {
			t.Errorf("the snapshot is %q", got)
		}
	})
}

func wrap(contents string) []byte {
	var file bytes.Buffer
	w := frames.NewWriter(&file, frames.Recording)
	_, _ = io.WriteString(w, contents)
	_ = w.Close()
	return file.Bytes()
}

const opening = `{"do":"open","source":{}}` + "\n"

var nonsense = map[string]string{
	"":                                 "holds nothing",
	`{"do":"tick"}` + "\n":             "entry 1 is out of place",
	opening + opening:                  "entry 2 is out of place",
	opening + `{"do":"dance"}` + "\n":  "unknown action",
	opening + `{"do":"reload"}` + "\n": "lacks its source",
	opening + `{"do":"tick"}`:          "no end",
	opening + "[\n":                    "damaged",
	opening + `{"do":"tick","snapshot":1}` + "\nx":                           "snapshot for nothing",
	opening + `{"do":"restore","source":{},"snapshot":999999999999}` + "\nx": "ends inside a snapshot",
	opening + `{"do":"shutdown"}` + "\n" + `{"do":"tick"}` + "\n":            "after the shutdown",
}

func TestSoundFramesWithWrongContentsAreRefused(t *testing.T) {
	for contents, want := range nonsense {
		if _, err := readAll(wrap(contents)); !errors.Is(err, frames.ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", contents, err, want)
		}
	}
}

// FuzzReader takes its input as a file, and as the contents of sound frames.
func FuzzReader(f *testing.F) {
	var file bytes.Buffer
	w := NewWriter(&file)
	writeAll(f, w, story)
	_ = w.Close()
	f.Add(file.Bytes())
	stream, _ := frames.NewReader(bytes.NewReader(file.Bytes()), frames.Recording)
	contents, _ := io.ReadAll(stream)
	f.Add(contents)
	for contents := range nonsense {
		f.Add([]byte(contents))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, file := range [][]byte{input, wrap(string(input))} {
			entries, err := readAll(file)
			if len(entries) == 0 && err == nil || len(entries) > 0 && entries[0].Source == nil {
				t.Fatalf("accepted a recording that does not open: %+v", entries)
			}
		}
	})
}
