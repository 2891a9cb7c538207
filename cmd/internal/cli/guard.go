package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/internal/runtools"
	"github.com/ncsrun/ncs/internal/wire"
	"github.com/ncsrun/ncs/runtime"
)

const configName = "config.yaml"

// A flagFile is a path, and what messages call its place on the command line.
type flagFile struct{ flag, path string }

// A fileGuard keeps a run's outputs from taking the place of a file that matters.
type fileGuard struct {
	outputs, inputs []flagFile
	game            *runtime.Runtime // nil until the script has loaded
}

func newFileGuard(options runtime.Options, f runFlags) *fileGuard {
	unused := func(file flagFile) bool { return file.path == "" || file == flagFile{"--report", "-"} }
	return &fileGuard{
		outputs: slices.DeleteFunc([]flagFile{
			{"--save", f.archive.save}, {"--record", f.archive.record}, {"--report", f.report},
			{"--plots", f.plots}, {"--profile", f.profile}, {"--png", f.view.png},
		}, unused),
		inputs: []flagFile{{"the script", options.Script}, {"--config", options.Config}, {"--replay", f.archive.replay}, {"--load", f.archive.load}},
	}
}

// check finds out before a long run, not after it, that an output cannot or must not be written.
func (g *fileGuard) check() error {
	for i, output := range g.outputs {
		for _, other := range slices.Concat(g.outputs[i+1:], g.inputs) {
			if sameFile(output.path, other.path) && (output.flag != "--save" || other.flag != "--load") {
				return usagef("%s %s would overwrite the file of %s", output.flag, output.path, other.flag)
			}
		}
		if err := g.checkContents(output); err != nil {
			return usageError{err}
		}
		if err := output.checkWritable(); err != nil {
			return usagef("%s: %w", output.flag, err)
		}
	}
	return nil
}

// follow checks again now that the top level has read its files, and lets the guard hear of later ones.
func (g *fileGuard) follow(game *runtime.Runtime) error {
	g.game = game
	for _, output := range g.outputs {
		if err := g.checkContents(output); err != nil {
			return usageError{err}
		}
	}
	return nil
}

func (g *fileGuard) checkContents(output flagFile) error {
	var what string
	switch kind := kindOf(output.path); {
	case g.scriptReads(output.path):
		what = "a file that the script reads"
	case kind == wire.SnapshotSignature && output.flag != "--save":
		what = "a snapshot"
	case kind == wire.RecordingSignature && output.flag != "--record":
		what = "a recording"
	default:
		return nil
	}
	return fmt.Errorf("%s %s would overwrite %s", output.flag, output.path, what)
}

// divert returns the path to write an output to. If that is not its own, the
// error says why: the run is over by now, so a refusal would lose its results.
func (g *fileGuard) divert(output flagFile) (string, error) {
	if err := g.checkContents(output); err != nil {
		return atomicfile.Spare(output.path), err
	}
	return output.path, nil
}

func (g *fileGuard) scriptReads(path string) bool {
	return g.game != nil && slices.ContainsFunc(runtools.Of(g.game).FilesRead(), func(read string) bool { return sameFile(path, read) })
}

// uses reports whether the run reads or writes a file.
func (g *fileGuard) uses(path string) bool {
	named := func(file flagFile) bool { return sameFile(path, file.path) }
	return g.scriptReads(path) || slices.ContainsFunc(slices.Concat(g.inputs, g.outputs), named)
}

// holdsData reports whether replacing path would lose anything.
func holdsData(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// holdsOther reports whether path holds data that does not begin as an output's own kind does.
func holdsOther(path, signature string) bool {
	return holdsData(path) && !strings.HasPrefix(kindOf(path), signature)
}

// kindOf returns as much of a file's start as a signature takes.
func kindOf(path string) string {
	if !holdsData(path) { // A look into a pipe would use it up.
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(wire.SnapshotSignature))))
	return string(start)
}

// checkWritable leaves the file as it was.
func (f flagFile) checkWritable() error {
	if f.path == "-" {
		return errors.New("only the report can go to standard output; name a file")
	}
	target := atomicfile.Target(f.path)
	for _, path := range []string{f.path, target} {
		switch {
		case strings.EqualFold(filepath.Ext(path), ".lua"):
			return fmt.Errorf("%s is the name of a script", path)
		case filepath.Base(path) == configName:
			return fmt.Errorf("%s is the name of a config", path)
		}
	}
	if f.flag == "--save" {
		if err := atomicfile.Check(f.path); err != nil {
			return fmt.Errorf("cannot save %s: %w", f.path, atomicfile.Cause(err))
		}
		return nil
	}
	info, absent := os.Stat(f.path)
	if absent == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // Opening a pipe would wait for its reader, and closing it would end it.
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	file.Close()
	if errors.Is(absent, fs.ErrNotExist) {
		return os.Remove(target)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	if first != nil && second != nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	return b != "" && atomicfile.Target(a) == atomicfile.Target(b)
}
