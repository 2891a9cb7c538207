package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(content string) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := io.WriteString(out, content)
		return err
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %.20q, want %.20q: %v", path, got, want, err)
	}
}

func TestTheOldFileStaysWholeUntilTheNewOneIs(t *testing.T) {
	folder := t.TempDir()
	path, large := filepath.Join(folder, "world"), strings.Repeat("new", 4<<20)
	must(t, Write(path, text("old")))
	errFull := errors.New("no space left")
	err := Write(path, func(out io.Writer) error {
		must(t, text(large)(out))
		holds(t, path, "old")
		return errFull
	})
	if !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
	holds(t, path, "old")
	must(t, Check(path))
	must(t, Write(path, text(large)))
	holds(t, path, large)
	if left, _ := os.ReadDir(folder); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither for an ordinary user")
	}
	folder := t.TempDir()
	link, target := filepath.Join(folder, "link"), filepath.Join(folder, "target")
	must(t, os.Symlink("target", link))
	must(t, Write(link, text("first")))
	must(t, os.Chmod(target, 0o600))
	must(t, Write(link, text("second")))
	holds(t, target, "second")
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestPathsThatCannotBeWrittenAreRefused(t *testing.T) {
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "kept"), nil, 0o444))
	for name, want := range map[string]string{".": "it is a folder", "absent/world": "there is no folder", "kept": "read-only"} {
		path := filepath.Join(folder, name)
		for _, err := range []error{Check(path), Write(path, text("new"))} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
	}
}

func TestAFinishedFileOutlivesAFailedRename(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world")
	must(t, os.WriteFile(path+".new", []byte("taken"), 0o600))
	err := Write(path, func(out io.Writer) error {
		must(t, os.Mkdir(path, 0o700))
		return text("finished")(out)
	})
	if kept, ok := errors.AsType[*KeptError](err); !ok || kept.Path != path+".new2" || !strings.Contains(Cause(err).Error(), kept.Path) {
		t.Fatal(err)
	}
	holds(t, path+".new", "taken")
	holds(t, path+".new2", "finished")
}
