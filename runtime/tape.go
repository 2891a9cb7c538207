package runtime

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/runtime/internal/config"
	"github.com/ncsrun/ncs/runtime/internal/replay"
)

// A tape stands between one version and its files. It keeps what the version
// was loaded from, so that a recording can hold that, and so that the same
// version can be loaded again whatever has become of the files.
type tape struct {
	source replay.Source
	seeds  *inheritedSeed
	known  map[string]replay.File

	again  bool // the version loads from what is known
	sealed bool // and never reads a file, even later: this is a replay
	loaded bool

	recording bool
	unnoted   []replay.File // read since the recording's last entry
}

// An inheritedSeed makes a top level draw the numbers that it drew when a
// snapshot was saved, for as long as the configured seed stays as it is.
type inheritedSeed struct{ configured, saved uint64 }

// newTape reads the files as they are now. It may be called beside a tick.
func (r *Runtime) newTape() *tape {
	sources := r.options.sources()
	ours := func(variable string) bool { return strings.HasPrefix(strings.ToUpper(variable), "NCS_") }
	t := &tape{known: map[string]replay.File{}, recording: r.options.Record != nil, source: replay.Source{
		Script: sources.Script, Set: sources.Set, Params: sources.Params,
		Environ: slices.DeleteFunc(slices.Clone(sources.Environ), func(variable string) bool { return !ours(variable) }),
	}}
	if live := r.liveTape.Load(); live != nil {
		t.source.Edits, t.seeds = live.source.Edits, live.seeds
	}
	return t
}

// tapeOf loads a source again.
func (r *Runtime) tapeOf(source replay.Source) *tape {
	t := r.newTape()
	t.source, t.again, t.sealed = source, true, r.replaying()
	t.source.Files = nil
	t.learn(source.Files)
	return t
}

func (t *tape) learn(files []replay.File) {
	for _, file := range files {
		t.known[file.Name] = file
	}
}

// loadConfig reads the settings through the tape.
func (t *tape) loadConfig(options *Options) (*config.Config, error) {
	source, sources := &t.source, options.sources()
	sources.Environ, sources.Set, sources.Params, sources.Edits = source.Environ, source.Set, source.Params, source.Edits
	if t.again {
		if sources.File = ""; source.Config != nil {
			sources.File = source.Config.Name
		}
	}
	found := map[string][]byte{}
	sources.ReadFile = func(name string, read func() ([]byte, error)) (data []byte, err error) {
		switch {
		case !t.again:
			data, err = read()
		case source.Config == nil:
			err = fs.ErrNotExist
		default:
			data = source.Config.Data
		}
		found[name] = data
		return data, err
	}
	loaded, err := config.Load(sources)
	if err != nil {
		return nil, err
	}
	if source.Config = nil; loaded.File != "" {
		source.Config = &replay.File{Name: loaded.File, Data: found[loaded.File]}
	}
	if source.Seed = loaded.Seed; t.seeds != nil && t.seeds.configured == loaded.Seed {
		source.Seed = t.seeds.saved
	} else {
		t.seeds = nil
	}
	return loaded, nil
}

// readFile is every reading of a file by the script, itself included.
func (t *tape) readFile(name string, read func() ([]byte, error)) ([]byte, error) {
	file, known := t.known[name]
	switch {
	case t.sealed && !known:
		file = replay.File{Name: name, Error: "cannot open " + name + ": the recorded run did not read it", Missing: true}
	case t.sealed || t.again && known && !t.loaded:
	case t.loaded && !t.recording:
		return read()
	default:
		before := file
		data, err := read()
		if file = (replay.File{Name: name, Data: data}); err != nil {
			file = replay.File{Name: name, Error: err.Error(), Missing: errors.Is(err, fs.ErrNotExist)}
		}
		if t.loaded && (!known || file.Error != before.Error || !bytes.Equal(file.Data, before.Data)) {
			t.unnoted = append(t.unnoted, file)
		}
		t.known[name] = file
	}
	if !t.loaded && !slices.ContainsFunc(t.source.Files, func(other replay.File) bool { return other.Name == name }) {
		t.source.Files = append(t.source.Files, file)
	}
	if file.Error != "" {
		return nil, readError{file.Error, file.Missing}
	}
	return file.Data, nil
}

// A readError is the same to a script whether it is new or comes from a recording.
type readError struct {
	message string
	missing bool
}

func (e readError) Error() string { return e.message }

func (e readError) Is(target error) bool { return e.missing && target == fs.ErrNotExist }
