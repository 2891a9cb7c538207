package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/internal/runtools"
	"github.com/ncsrun/ncs/internal/wire"
	"github.com/ncsrun/ncs/runtime"
)

// A saver writes the snapshots of --save and --save-every.
type saver struct {
	*app
	files *fileGuard
	path  string
	every uint64
	// ours is set once the file at path holds this world: it was loaded, or this run wrote it.
	ours bool
	// diverted is why path is no longer the file that --save named.
	diverted error
	// staged takes the saves while path holds another kind of file, which the script may yet read.
	staged string
	saving atomic.Bool     // a reload logs from another goroutine
	warned map[string]bool // during saves, which would otherwise each repeat the same warnings
}

func (a *app) newSaver(f archive, files *fileGuard) *saver {
	return &saver{app: a, files: files, path: f.save, every: uint64(f.saveEvery), ours: sameFile(f.save, f.load), warned: map[string]bool{}}
}

// log stands in for app.log while the saver may be at work.
func (s *saver) log(message runtime.Message) {
	if s.saving.Load() {
		if s.warned[message.Text] {
			return
		}
		s.warned[message.Text] = true
	}
	s.app.log(message)
}

// afterTick saves if the tick is due, and reports whether it was. A failure is
// only a warning: the world is still in memory, and the next save may succeed.
func (s *saver) afterTick(game *runtime.Runtime) bool {
	if s.every == 0 || game.Tick()%s.every != 0 {
		return false
	}
	diverted := s.diverted != nil
	if err := s.save(game); err != nil && !diverted {
		s.app.log(runtime.Message{Text: fmt.Sprintf("at tick %d: %v", game.Tick(), err)})
	}
	return true
}

// atEnd saves, given how the ticks ended. Call finish after the shutdowns.
func (s *saver) atEnd(game *runtime.Runtime, outcome error) (finish func() error) {
	due, tick := s.path != "" && s.isWhole(game, outcome), game.Tick()
	var err error
	if due {
		err = s.save(game)
	}
	finish = sync.OnceValue(func() error {
		if err = cmp.Or(err, s.unstage()); err != nil {
			return usageError{err}
		}
		if due && !s.flags.quiet {
			s.say(fmt.Sprintf("saved %s at tick %d", s.path, tick), "saved", console.Green)
		}
		return nil
	})
	if s.staged == "" {
		_ = finish() // The later call gives the same error.
	}
	return finish
}

// isWhole reports whether the world is worth saving, and says why not. One that
// an error left halfway must not take the place of a good one.
func (s *saver) isWhole(game *runtime.Runtime, outcome error) bool {
	fault, inScript := errors.AsType[*runtime.ScriptError](outcome)
	cut := errors.Is(outcome, context.Canceled) || inScript && fault.ExitCode != nil
	skip := func(reason string) bool {
		s.log(runtime.Message{Text: s.path + " was not saved: " + reason})
		return false
	}
	switch {
	case cut && inScript && !runtools.Of(game).Started():
		return skip("the startups had not finished")
	case outcome != nil && !cut && !errors.Is(outcome, runtime.ErrOutput):
		return skip("the run failed")
	case cut && inScript:
		s.log(runtime.Message{Text: fmt.Sprintf("%s holds tick %d only as far as it had run", s.path, game.Tick())})
	}
	return true
}

func (s *saver) save(game *runtime.Runtime) error {
	s.saving.Store(true)
	defer s.saving.Store(false)
	if s.staged == "" && holdsOther(s.path, wire.SnapshotSignature) {
		s.staged = atomicfile.Spare(s.path)
	}
	if s.staged != "" {
		return game.SaveFile(s.staged)
	}
	return s.replace(game.SaveFile)
}

// unstage puts the latest save in its place, now that the script has ended.
func (s *saver) unstage() error {
	if !holdsData(s.staged) {
		return nil
	}
	if err := s.files.checkContents(flagFile{"--save", s.path}); err != nil {
		return fmt.Errorf("%w; the world is saved in %s", err, s.staged)
	}
	return s.replace(func(path string) error { return atomicfile.Move(s.staged, path) })
}

// replace goes to a file beside the one that was asked for, from then on, if that
// one cannot or must not be replaced.
func (s *saver) replace(write func(path string) error) error {
	if s.diverted == nil {
		s.path, s.diverted = s.files.divert(flagFile{"--save", s.path})
	}
	backup, err := s.backUp()
	if err != nil {
		s.diverted = fmt.Errorf("cannot keep a copy of %s: %w", s.path, atomicfile.Cause(err))
		s.path = atomicfile.Spare(s.path)
	}
	err = write(s.path)
	if err != nil && backup != "" {
		_ = os.Remove(backup) // The file that it copies is still in place.
	} else if backup != "" {
		s.log(runtime.Message{Text: fmt.Sprintf("%s was not loaded, so what it held is kept as %s", s.path, backup)})
	}
	if kept, ok := errors.AsType[*atomicfile.KeptError](err); ok {
		s.diverted = fmt.Errorf("cannot replace %s: %w", s.path, kept.Err)
		s.path, err = kept.Path, nil
	}
	if s.ours = s.ours || err == nil; err == nil && s.diverted != nil {
		return fmt.Errorf("%w; the world is saved in %s", s.diverted, s.path)
	}
	return err
}

// backUp copies a file that this run did not load, and returns the copy's name
// or "". Earlier copies move down a short line, so that repeating the mistake
// does not cost the world that the first one kept.
func (s *saver) backUp() (string, error) {
	if s.ours || !holdsData(s.path) {
		return "", nil
	}
	names := slices.DeleteFunc([]string{s.path + ".bak", s.path + ".bak2", s.path + ".bak3"}, s.files.uses)
	if len(names) == 0 {
		return "", errors.New("the run uses every name for one")
	}
	if free := slices.IndexFunc(names, func(name string) bool { return !holdsData(name) }); free >= 0 {
		names = names[:free+1]
	}
	for i := len(names) - 1; i > 0; i-- {
		if err := os.Rename(names[i-1], names[i]); err != nil {
			return "", err
		}
	}
	if err := atomicfile.Duplicate(s.path, names[0]); err != nil {
		return "", err
	}
	return names[0], nil
}
