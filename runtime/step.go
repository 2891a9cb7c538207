package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ncsrun/ncs/internal/tooling"
	"github.com/ncsrun/ncs/runtime/internal/replay"
)

// Start runs the startups that have not yet run in this world. [Runtime.Step]
// does so too; call Start to see the world before its first tick.
func (r *Runtime) Start() error {
	return r.exclusively(func() error {
		if err := r.runRecorded(replay.Start, r.start); err != nil {
			return err
		}
		return r.serveSlots()
	})
}

// Step runs one tick. Before it, it applies a saved change if watching, and
// runs any new startups. After an error, what ran before it stands and no later
// system has run; the next Step begins a new tick.
func (r *Runtime) Step() error {
	return r.exclusively(func() error {
		if r.reloader != nil {
			r.reloader.poll()
		}
		r.applyHostInput()
		if err := r.step(); err != nil {
			return err
		}
		return r.serveSlots()
	})
}

func (r *Runtime) step() error {
	return r.runRecorded(replay.Tick, func() error {
		if err := r.start(); err != nil {
			return err
		}
		return r.tick()
	})
}

// Shutdown runs the script's ncs.shutdown functions, even after Open's context has ended.
func (r *Runtime) Shutdown() error {
	return r.exclusively(func() (err error) {
		defer guard(&err)
		r.slots.pending = nil // of a tick that failed halfway
		err = r.runRecorded(replay.Shutdown, r.live.script.Shutdown)
		r.slots.pending = slices.DeleteFunc(r.slots.pending, func(request tooling.SlotRequest) bool { return request.Action != tooling.SaveSlot })
		return cmp.Or(err, r.serveSlots())
	})
}

// exclusively runs work that must not nest, and passes on what it printed.
func (r *Runtime) exclusively(work func() error) error {
	switch {
	case r.live.closed:
		return errors.New("the runtime is closed")
	case r.busy:
		return errors.New("a system or function cannot start, step, reload or shut down its own runtime; do it between ticks")
	}
	r.busy = true
	defer func() { r.busy = false }()
	return r.flush(work())
}

// betweenTicks is exclusively for work that a closed standard output must not fail.
func (r *Runtime) betweenTicks(work func() error) (err error) {
	refusal := r.exclusively(func() error {
		defer guard(&err)
		err = work()
		return nil
	})
	if refusal != nil && !errors.Is(refusal, ErrOutput) {
		return refusal
	}
	return err
}

// ErrOutput is wrapped by the error of a call whose printing could not be
// written. The call itself has done all its work.
var ErrOutput = errors.New("cannot write the script's output")

func (r *Runtime) flush(err error) error {
	if failure := r.output.Flush(); failure != nil && err == nil {
		return fmt.Errorf("%w: %w", ErrOutput, failure)
	}
	return err
}

func (r *Runtime) start() error {
	if r.live.startupFailure != "" {
		return nil
	}
	err := r.runStartups()
	// A first start that fails leaves no world worth keeping; a later one does.
	if err != nil && r.started && r.survives(err) {
		r.live.startupFailure = r.suspend("the startup", err)
		return nil
	}
	r.started, r.midStartup = r.started || err == nil, err != nil
	return err
}

func (r *Runtime) runStartups() (err error) {
	defer guard(&err)
	return r.live.script.Start()
}

// survives reports whether a failure in Lua waits for the next save, rather than ending the run.
func (r *Runtime) survives(err error) bool {
	fault, inScript := errors.AsType[*ScriptError](err)
	exiting := inScript && fault.ExitCode != nil
	return r.options.Watch && r.ctx.Err() == nil && !exiting
}

// suspend reports a failure that the run survives, and returns the report.
func (r *Runtime) suspend(what string, err error) string {
	message := Message{Kind: Suspended, Text: what, Err: err}
	r.log(message)
	return message.String()
}

func (r *Runtime) tick() error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	began := time.Now()
	r.world.BeginTick()
	err := r.runSystems()
	r.world.EndTick()
	r.tickTimes.Record(time.Since(began))
	return err
}

func (r *Runtime) runSystems() error {
	for _, system := range r.live.schedule {
		began := time.Now()
		ran, err := system.run(r)
		if ran {
			system.times.Record(time.Since(began))
		}
		if err == nil {
			if ran && system.formerMode != "" {
				system.warnIfSlower(r)
			}
			continue
		}
		if system.native != nil || !r.survives(err) {
			return err
		}
		system.failure = r.suspend(fmt.Sprintf("system %q", system.name), err)
	}
	return nil
}
