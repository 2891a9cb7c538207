package runtime

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/runtime/internal/replay"
)

// A recorder writes Options.Record.
type recorder struct {
	log      *replay.Writer // nil before the first entry and after the last
	err      error
	last     replay.Entry
	unhashed uint64 // ticks since the last hash
	byScript bool   // a restore is the script's own, and so part of the tick before it
}

const (
	// alwaysHashed is the largest world whose replay can name the very tick that differs.
	alwaysHashed = 250_000
	// entitiesPerTick is how much hashing a larger one adds to a tick, on average.
	entitiesPerTick = 20_000
	longestUnhashed = 600
)

func ticksBetweenHashes(entities int) uint64 {
	if entities <= alwaysHashed {
		return 1
	}
	return uint64(min(entities/entitiesPerTick, longestUnhashed))
}

// runRecorded does a Start, a Step or a Shutdown, and records how it ended.
func (r *Runtime) runRecorded(action replay.Action, work func() error) error {
	if r.recorder.log == nil {
		return work()
	}
	if action == replay.Shutdown {
		r.recordFinalHash()
	}
	err := work()
	entry := replay.Entry{Action: action, Failed: err != nil}
	switch last := r.recorder.last; {
	case err != nil && r.ctx.Err() != nil:
		// Where an interrupt struck cannot be repeated, so the recording ends before it.
		r.closeRecording()
	case action == replay.Shutdown:
		r.record(entry, nil)
		r.closeRecording()
	case action == replay.Tick:
		every := cmp.Or(r.options.HashEvery, ticksBetweenHashes(r.World().Len()))
		if r.recorder.unhashed++; r.recorder.unhashed >= every {
			entry.Hash = r.Hash()
		}
		r.record(entry, nil)
	case last.Action != replay.Start || last.Failed:
		entry.Hash = r.Hash()
		r.record(entry, nil)
	}
	return err
}

// recordCommand records something that has just been done to the world from
// outside. In a replay, replayCommand gets value as JSON and does it again.
func (r *Runtime) recordCommand(name string, value any) {
	if r.recorder.log == nil {
		return
	}
	text, err := json.Marshal(value)
	if err != nil {
		r.abandonRecording(fmt.Errorf("%s: %w", name, err))
		return
	}
	r.record(replay.Entry{Action: replay.Command, Name: name, Value: text}, nil)
}

func (r *Runtime) record(entry replay.Entry, snapshot []byte) {
	if entry.Action == replay.Open && r.options.Record != nil {
		r.recorder.log = replay.NewWriter(r.options.Record)
		entry.Watch, entry.AllowIO = r.options.Watch, r.options.AllowIO
	}
	if r.recorder.log == nil {
		return
	}
	entry.ByScript = r.recorder.byScript
	entry.Tick, entry.Files, r.live.inputs.unrecorded = r.Tick(), r.live.inputs.unrecorded, nil
	r.recorder.last = replay.Entry{Action: entry.Action, Hash: entry.Hash, Failed: entry.Failed}
	if entry.Hash != "" {
		r.recorder.unhashed = 0
	}
	if err := r.recorder.log.Write(entry, snapshot); err != nil {
		r.abandonRecording(err)
	}
}

func (r *Runtime) recordFinalHash() {
	if r.recorder.log != nil && r.recorder.last.Hash == "" {
		r.record(replay.Entry{Action: replay.Check, Hash: r.Hash()}, nil)
	}
}

// abandonRecording lets the run go on: a full disk is no reason to lose the world too.
func (r *Runtime) abandonRecording(err error) {
	r.recorder.err = err
	r.closeRecording()
	r.log(Message{Kind: Warning, Text: fmt.Sprintf("the recording stops at tick %d: %v", r.Tick(), atomicfile.Cause(err))})
}

func (r *Runtime) closeRecording() {
	if log := r.recorder.log; log != nil {
		r.recorder.log, r.recorder.err = nil, cmp.Or(r.recorder.err, log.Close())
	}
}

// EndRecording completes [Options.Record], between ticks, and reports whether
// all of it could be written. Shutdown and Close complete it too, but do not tell.
func (r *Runtime) EndRecording() error {
	if r.recorder.log != nil {
		err := r.betweenTicks(func() error {
			r.recordFinalHash()
			r.closeRecording()
			return nil
		})
		if err != nil {
			return err
		}
	}
	if r.recorder.err != nil {
		return fmt.Errorf("cannot write the recording: %w", atomicfile.Cause(r.recorder.err))
	}
	return nil
}
