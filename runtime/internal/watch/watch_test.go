package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func watching(t *testing.T, files *Files, paths ...string) *Watcher {
	files.Add(paths, time.Now())
	w := New(files)
	t.Cleanup(w.Close)
	return w
}

func expectChange(t *testing.T, w *Watcher, want ...string) {
	t.Helper()
	limit := time.Minute
	if len(want) == 0 {
		limit = 4 * quiet
	}
	if got := w.Wait(t.Context(), limit); !slices.Equal(got, want) {
		t.Fatalf("changed: %q, want %q", got, want)
	}
}

func TestEveryWayOfSavingAnyNumberOfTimes(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "game")
	path := filepath.Join(folder, "main.lua")
	write(t, path, "first")
	w := watching(t, NewFiles(nil), path)
	for round := range 3 {
		for way, save := range []func(string){
			func(text string) { write(t, path, text) },
			func(text string) { write(t, path+"~", text); must(t, os.Rename(path+"~", path)) },
			func(text string) { must(t, os.Remove(path)); write(t, path, text) },
			func(text string) { must(t, os.RemoveAll(folder)); write(t, path, text) },
		} {
			text := fmt.Sprint(round, way)
			save(text)
			expectChange(t, w, path)
			save(text)
			write(t, filepath.Join(folder, "notes.txt"), text)
			expectChange(t, w)
		}
	}
}

func TestFileThatAppearsInANewFolder(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "lib", "new.lua")
	w := watching(t, NewFiles(nil), path)
	expectChange(t, w)
	write(t, path, "x")
	expectChange(t, w, path)
	w.Keep(nil)
	write(t, path, "y")
	expectChange(t, w)
}

func TestSlowSaveIsSeenOnceWhenItIsWhole(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "main.lua")
	write(t, path, "old")
	w := watching(t, NewFiles(nil), path)
	file, err := os.Create(path)
	must(t, err)
	pieces := []string{"whole"}
	if openForWriting(path) {
		pieces = []string{"wh", "ole"}
	}
	go func() {
		defer file.Close()
		for _, piece := range pieces {
			time.Sleep(5 * quiet)
			_, _ = file.WriteString(piece)
		}
	}()
	expectChange(t, w, path)
	if size := w.known[path].content.size; size != 5 {
		t.Errorf("the change was reported at %d bytes of 5", size)
	}
}

func TestSaveBetweenReadingAndAddingIsNotLost(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "main.lua")
	write(t, path, "saved after the read")
	files := NewFiles(nil)
	files.Add([]string{path}, time.Now().Add(-time.Minute))
	expectChange(t, watching(t, files), path)
}

func TestIdenticalSaveDuringAReadCountsAsAChange(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "main.lua")
	write(t, path, "same")
	w := watching(t, NewFiles(nil), path)
	w.Distrust()
	expectChange(t, w)
	write(t, path, "same")
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute)))
	w.Distrust()
	expectChange(t, w, path)
}

func TestFileSystemsArePolled(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	w := watching(t, NewFiles(os.DirFS(folder)), "a.lua", "b.lua")
	write(t, filepath.Join(folder, "b.lua"), "x")
	expectChange(t, w, "b.lua")
}
