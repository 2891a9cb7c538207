package runtime

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/internal/tooling"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/config"
	"github.com/ncsrun/ncs/runtime/internal/snapshot"
)

// Progress is how far the saving or loading of a snapshot has come.
type Progress struct {
	Saving bool
	// Done and Total are bytes. Total is an estimate when saving, and 0 if it is unknown.
	Done, Total int64
}

// Save writes a snapshot: all that the world's future depends on, compressed
// and checksummed. Call it between ticks. [Options.Snapshot] and
// [Runtime.Restore] read it. O(size of the world).
func (r *Runtime) Save(out io.Writer) error { return r.save(out, false) }

// SaveFile is [Runtime.Save] into a temporary file, which is synced and renamed
// to path. After an error or a kill, what was at path is still whole. If only the
// rename fails, the snapshot is kept beside path, and the error names it.
func (r *Runtime) SaveFile(path string) error {
	if err := atomicfile.Write(path, r.Save); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, atomicfile.Cause(err))
	}
	return nil
}

// save writes a snapshot. With quiet it reports neither progress nor values left out.
func (r *Runtime) save(out io.Writer, quiet bool) error {
	return r.betweenTicks(func() error {
		header := r.snapshotHeader()
		if quiet {
			return snapshot.Write(out, header, func(out io.Writer) error { return tooling.WorldOf(r.world).Save(out, func(string) {}) }, nil)
		}
		return snapshot.Write(out, header, r.world.Save, r.progress(true, int64(r.World().Bytes())))
	})
}

func (r *Runtime) snapshotHeader() snapshot.Header {
	return snapshot.Header{
		Script: r.options.Script, Tick: r.Tick(), Entities: r.World().Len(),
		Seed: r.live.inputs.source.Seed, Settings: r.live.simulationSettings(), Show: r.inspection.stage.Show.Saved(),
	}
}

func (r *Runtime) progress(saving bool, total int64) func(done int64) {
	if r.options.Progress == nil {
		return nil
	}
	return func(done int64) { r.options.Progress(Progress{saving, done, total}) }
}

// simulationSettings is the settings that decide a world's future and are not part of it.
func (v *version) simulationSettings() map[string]string {
	values := map[string]string{}
	for _, setting := range v.settings {
		if setting.Key == "tick_rate" || strings.HasPrefix(setting.Key, "params.") {
			values[setting.Key] = formatSetting(setting.Value)
		}
	}
	return values
}

// readSnapshot reads a world that must fit the limits of a config.
func readSnapshot(in io.Reader, name string, settings *config.Config, progress func(int64)) (header snapshot.Header, world *luabind.Simulation, err error) {
	defer guard(&err)
	if err := tooling.CheckInterpreter(); err != nil {
		return header, nil, err
	}
	limits := snapshot.Limits{Memory: (&version{config: settings}).memoryLimit(), Entities: settings.MaxEntities}
	if header, world, err = snapshot.Read(in, limits, progress); err != nil {
		err = &InputError{Where: name, Message: "cannot load the snapshot: " + atomicfile.Cause(err).Error()}
	}
	return header, world, err
}

// sizeOf is the size of a file, or 0 for any other reader.
func sizeOf(in io.Reader) int64 {
	if file, ok := in.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// nameOf is what messages call a reader.
func nameOf(in io.Reader, fallback string) string {
	if file, ok := in.(interface{ Name() string }); ok {
		return file.Name()
	}
	return fallback
}

// warnOfDifferences says why a loaded world will not go on as the saved one would have.
func (r *Runtime) warnOfDifferences(name string, saved snapshot.Header, changes []string) {
	now := r.live.simulationSettings()
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if was, known := saved.Settings[key]; known && was != now[key] {
			changes = append(changes, fmt.Sprintf("%s %s -> %s", key, was, now[key]))
		}
	}
	if len(changes) > 0 {
		r.log(Message{Kind: Warning, Text: name + " was saved under another script or other settings: " + strings.Join(changes, "; ")})
	}
	if r.live.config.SetByFlag("seed") && r.live.config.Seed != saved.Seed {
		r.log(Message{Kind: Warning, Text: fmt.Sprintf("%s keeps its own seed, %d; the seed %d is not used", name, saved.Seed, r.live.config.Seed)})
	}
}

// Dump describes a snapshot as JSON, one entity to a line. It needs no script.
// A snapshot that cannot be read is an *[InputError], and nothing is written.
func Dump(out io.Writer, in io.Reader) (err error) {
	_, world, err := readSnapshot(in, nameOf(in, "snapshot"), &config.Config{}, nil)
	if err != nil {
		return err
	}
	defer guard(&err)
	return tooling.WorldOf(world).WriteJSON(out)
}
