package runtime

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	goruntime "runtime"
	"slices"

	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/internal/tooling"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/config"
	"github.com/ncsrun/ncs/runtime/internal/frames"
	"github.com/ncsrun/ncs/runtime/internal/machine"
	"github.com/ncsrun/ncs/runtime/internal/timing"
)

// A version is one loading of the script and its config. Until it is committed
// it has touched nothing, so it can be dropped without a trace.
type version struct {
	inputs   *inputLog
	config   *config.Config
	script   *luabind.Script
	tools    tooling.Script // the same script
	files    []string       // that it has read or looked for so far
	schedule []*scheduledSystem
	settings []config.Setting
	warnings []string

	startupFailure string // of one that failed after a reload, and is not tried again until the next
	closed         bool
}

// load makes a version from the files as they are now. It reads nothing of the
// running one, so it may run beside a tick. Files lists all that it read or
// looked for, even on failure.
func (r *Runtime) load() (*version, []string, error) { return r.loadFrom(r.newInputLog()) }

func (r *Runtime) loadFrom(inputs *inputLog) (_ *version, files []string, err error) {
	defer guard(&err)
	options := &r.options
	files = append(options.sources().Candidates(), options.Script)
	if err := checkReadable(options.FS, options.Script); err != nil && !inputs.fromLog {
		return nil, files, err
	}
	v := &version{inputs: inputs}
	if v.config, err = inputs.loadConfig(options); err != nil {
		return nil, files, err
	}
	if r.liveInputs.Load() == nil { // A later version sets its limit when it is committed.
		r.limitCollector(v.config)
	}
	script, err := luabind.Load(luabind.Options{
		Path: options.Script, FS: options.FS, Paths: options.Paths, AllowIO: options.AllowIO,
		Stdout: r.output, Warn: host{r}.Warn, Param: v.config.Param, Functions: options.functions(), Modules: options.Modules,
		TickRate: float64(v.config.TickRate), Seed: inputs.source.Seed, ReadFile: inputs.readFile,
		Timeout: v.config.Timeout, MemoryLimit: int64(v.memoryLimit()), MaxEntities: v.config.MaxEntities,
		NoCompile: options.NoCompile, NoSIMD: options.NoSIMD, Threads: v.threads(),
		Context: r.ctx, OnFile: func(path string) { v.files = append(v.files, path) },
	})
	files = append(files, v.files...)
	if err != nil {
		return nil, files, err
	}
	v.script, v.tools, inputs.loaded = script, tooling.Of(script), true
	v.tools.SetHost(host{r})
	if r.replaying() && r.replayer.log.Version == 1 {
		v.tools.FollowFormat1()
	}
	v.tools.Lens().Attach(&r.inspection.stage)
	if err := v.check(options.Systems); err != nil {
		script.Close()
		return nil, files, err
	}
	if options.Watch {
		v.warnings = append(v.warnings, v.mistakes()...)
	}
	return v, files, nil
}

func (r *Runtime) filesRead() []string {
	if r.live == nil {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.pathsRead, r.live.tools.PathsRead()))))
}

// check compares the config with the script's declarations, and orders the systems.
func (v *version) check(native []System) (err error) {
	if err := v.tools.TuneArenas(scriptSettings{v.config}.Arena); err != nil {
		return err
	}
	declared := declarationsOf(v.tools)
	if v.warnings, err = v.config.Verify(declared); err != nil {
		return err
	}
	if v.settings, err = v.config.Effective(declared); err != nil {
		return err
	}
	v.schedule, err = newSchedule(v.script, native)
	return err
}

func (v *version) threads() int { return cmp.Or(v.config.Threads, goruntime.GOMAXPROCS(0)) }

func (v *version) memoryLimit() uint64 { return cmp.Or(v.config.MemoryLimit, machine.Memory()/4*3) }

// checkReadable tells a wrong path, which is the caller's mistake, from a wrong script.
func checkReadable(fsys fs.FS, script string) error {
	stat, open := os.Stat, func(name string) (fs.File, error) { return os.Open(name) }
	if fsys != nil {
		stat = func(name string) (fs.FileInfo, error) { return fs.Stat(fsys, name) }
		open = fsys.Open
	}
	info, err := stat(script)
	switch {
	case err != nil:
		err = atomicfile.Cause(err)
	case info.IsDir():
		err = errors.New("it is a folder; name a .lua file")
	case info.Mode().IsRegular(): // A look into a pipe would use it up.
		err = checkNotSaved(open, script)
	}
	if err != nil {
		return &InputError{Where: cmp.Or(script, `""`), Message: "cannot read the script: " + err.Error()}
	}
	return nil
}

// checkNotSaved refuses a snapshot or recording given as the script. A file that
// cannot be read passes, since loading it will say why.
func checkNotSaved(open func(string) (fs.File, error), script string) error {
	var start []byte
	if file, err := open(script); err == nil {
		start, _ = io.ReadAll(io.LimitReader(file, 64))
		file.Close()
	}
	switch {
	case frames.Snapshot.Begins(start):
		return errors.New("it is a snapshot; name a script, and give this file to --load")
	case frames.Recording.Begins(start):
		return errors.New("it is a recording; give it to --replay")
	}
	return nil
}

// commit makes next the running version and returns what that changed in the
// world. On an error it has changed nothing, and has closed next.
func (r *Runtime) commit(next *version) (changes []string, err error) {
	plan, err := r.prepare(next)
	if err != nil {
		next.script.Close()
		return nil, err
	}
	for _, warning := range next.warnings {
		if r.live == nil || !slices.Contains(r.live.warnings, warning) {
			r.log(Message{Kind: Warning, Text: warning})
		}
	}
	if r.live != nil && r.live.config.Seed != next.config.Seed {
		tooling.WorldOf(r.world).Seed = next.config.Seed
	}
	changes = plan.Commit()
	times := make(map[string]*timing.Histogram, len(next.schedule))
	for _, system := range next.schedule {
		if system.times = r.systemTimes[system.name]; system.times == nil {
			system.times = new(timing.Histogram)
		}
		times[system.name] = system.times
	}
	r.pathsRead = r.filesRead()
	r.limitCollector(next.config)
	r.live, r.systemTimes = next, times
	if r.profiling {
		r.startProfile()
	}
	r.liveInputs.Store(next.inputs)
	return changes, nil
}

func (r *Runtime) prepare(next *version) (plan *luabind.Migration, err error) {
	defer guard(&err)
	if r.live != nil && len(r.live.script.Systems()) > 0 && len(next.script.Systems()) == 0 {
		return nil, errors.New(r.options.Script + ": the new version has no systems, so it looks half saved")
	}
	return next.script.Prepare(r.world)
}
