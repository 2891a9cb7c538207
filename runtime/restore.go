package runtime

import (
	"bytes"
	"errors"
	"io"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/replay"
	"github.com/ncsrun/ncs/runtime/internal/snapshot"
)

// Restore replaces the world with a snapshot's, between ticks. The running
// version of the script starts afresh in it, as after a reload, and data that
// was saved under another version migrates as in one. It is all or nothing.
//
// [Runtime.World] and [Runtime.Arena] give new values afterwards, and
// [Options.Setup] is called again. O(size of the world).
func (r *Runtime) Restore(in io.Reader) error {
	if in == nil {
		return errors.New("there is no snapshot to restore")
	}
	return r.restore(r.live.inputs.source, in)
}

// Restart is [Runtime.Restore] with an empty world at tick 0, whose startups are yet to run.
func (r *Runtime) Restart() error { return r.restore(r.live.inputs.source, nil) }

func (r *Runtime) restore(source replay.Source, in io.Reader) error {
	return r.betweenTicks(func() error {
		_, err := r.install(replay.Restore, r.inputLogOf(source), in)
		return err
	})
}

// begin gives a new runtime its first version and its world.
func (r *Runtime) begin() (files []string, err error) {
	if r.options.Replay != nil {
		return nil, r.beginReplay()
	}
	return r.install(replay.Open, r.newInputLog(), r.options.Snapshot)
}

// install loads a version into a new world, which is empty if in is nil. Files
// lists what the version read.
func (r *Runtime) install(action replay.Action, inputs *inputLog, in io.Reader) (files []string, err error) {
	var header snapshot.Header
	var world *luabind.Simulation
	var copied bytes.Buffer
	name := nameOf(in, "the snapshot")
	if inputs.seeds = nil; in != nil {
		settings, err := inputs.loadConfig(&r.options)
		if err != nil {
			return nil, err
		}
		r.limitCollector(settings)
		progress := r.progress(false, sizeOf(in))
		if inputs.recording {
			in = io.TeeReader(in, &copied)
		}
		if header, world, err = readSnapshot(in, name, settings, progress); err != nil {
			return nil, err
		}
		inputs.seeds = &inheritedSeed{configured: settings.Seed, saved: header.Seed}
	}
	next, files, err := r.loadFrom(inputs)
	if err != nil {
		return files, err
	}
	if world == nil {
		world = luabind.NewSimulation(ecs.NewWorld(), next.config.Seed)
	}
	show := &r.inspection.stage.Show
	before := *show
	*show = header.Show
	changes, err := r.enter(world, next)
	if err != nil {
		*show = before
		return files, err
	}
	if in != nil && action == replay.Open {
		r.warnOfDifferences(name, header, changes)
	}
	r.record(replay.Entry{Action: action, Source: &inputs.source}, copied.Bytes())
	return files, nil
}

// enter commits a version to another world. On an error the old world and the
// old version stay, and next is closed.
func (r *Runtime) enter(world *luabind.Simulation, next *version) (changes []string, err error) {
	oldWorld, old := r.world, r.live
	r.world = world
	// Setup hands the host its handles on this world, so first see that the world will be used.
	if r.options.Setup != nil && old != nil {
		_, err = r.prepare(next)
	}
	if r.options.Setup != nil && err == nil {
		err = r.options.Setup(world.World())
	}
	if err == nil {
		changes, err = r.commit(next)
	}
	if err != nil {
		next.script.Close()
		r.world = oldWorld
		return nil, err
	}
	if old != nil {
		old.script.Close()
	}
	r.stopped, r.exitCode = false, 0
	return changes, nil
}
