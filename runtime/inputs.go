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

// An inputLog keeps all that one version of the script has read: its files,
// config, environment and flags. A recording stores it, and a rewind loads the
// same version again from it, whatever has become of the files.
type inputLog struct {
	source replay.Source
	seeds  *inheritedSeed
	known  map[string]replay.File
	// newEdits is how many of the last source.Edits are being made by this load.
	newEdits int

	fromLog   bool // the top level reads the known files, not the disk
	replaying bool // so do the functions, later
	loaded    bool // the top level has finished

	recording  bool
	unrecorded []replay.File // read since the recording's last entry
}

// An inheritedSeed makes a top level draw the numbers that it drew when a
// snapshot was saved, for as long as the configured seed stays as it is.
type inheritedSeed struct{ configured, saved uint64 }

// newInputLog starts a log that reads from the disk. It may be called beside a tick.
func (r *Runtime) newInputLog() *inputLog {
	sources := r.options.sources()
	ours := func(variable string) bool { return strings.HasPrefix(strings.ToUpper(variable), "NCS_") }
	inputs := &inputLog{known: map[string]replay.File{}, recording: r.options.Record != nil, source: replay.Source{
		Script: sources.Script, Set: sources.Set, Params: sources.Params,
		Environ: slices.DeleteFunc(slices.Clone(sources.Environ), func(variable string) bool { return !ours(variable) }),
	}}
	if live := r.liveInputs.Load(); live != nil {
		inputs.source.Edits, inputs.seeds = live.source.Edits, live.seeds
	}
	return inputs
}

// inputLogOf starts a log that serves what an earlier one read.
func (r *Runtime) inputLogOf(source replay.Source) *inputLog {
	inputs := r.newInputLog()
	inputs.source, inputs.fromLog, inputs.replaying = source, true, r.replaying()
	inputs.source.Files = nil
	inputs.learn(source.Files)
	return inputs
}

func (l *inputLog) learn(files []replay.File) {
	for _, file := range files {
		l.known[file.Name] = file
	}
}

// loadConfig reads the settings through the log.
func (l *inputLog) loadConfig(options *Options) (*config.Config, error) {
	source, sources := &l.source, options.sources()
	sources.Environ, sources.Set, sources.Params, sources.Edits = source.Environ, source.Set, source.Params, source.Edits
	sources.NewEdits = l.newEdits
	if l.fromLog {
		if sources.File = ""; source.Config != nil {
			sources.File = source.Config.Name
		}
	}
	found := map[string][]byte{}
	sources.ReadFile = func(name string, read func() ([]byte, error)) (data []byte, err error) {
		switch {
		case !l.fromLog:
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
	if source.Seed = loaded.Seed; l.seeds != nil && l.seeds.configured == loaded.Seed {
		source.Seed = l.seeds.saved
	} else {
		l.seeds = nil
	}
	return loaded, nil
}

// readFile serves every file that the script reads, and the script itself.
func (l *inputLog) readFile(name string, read func() ([]byte, error)) ([]byte, error) {
	file, known := l.known[name]
	switch {
	case l.replaying && !known:
		file = replay.File{Name: name, Error: "cannot open " + name + ": the recorded run did not read it", Missing: true}
	case l.replaying || l.fromLog && known && !l.loaded:
	case l.loaded && !l.recording:
		return read()
	default:
		before := file
		data, err := read()
		if file = (replay.File{Name: name, Data: data}); err != nil {
			file = replay.File{Name: name, Error: err.Error(), Missing: errors.Is(err, fs.ErrNotExist)}
		}
		if l.loaded && (!known || file.Error != before.Error || !bytes.Equal(file.Data, before.Data)) {
			l.unrecorded = append(l.unrecorded, file)
		}
		l.known[name] = file
	}
	if !l.loaded && !slices.ContainsFunc(l.source.Files, func(other replay.File) bool { return other.Name == name }) {
		l.source.Files = append(l.source.Files, file)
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
