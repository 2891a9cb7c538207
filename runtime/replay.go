package runtime

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/runtime/internal/replay"
)

// A replayer reads Options.Replay.
type replayer struct {
	name string
	log  *replay.Reader
	held *replay.Entry // read, and left for the next call of Replay
	// set and params are the caller's, laid over each recorded source.
	set, params []string
	agreed      uint64 // the tick of the last hash that matched
	failure     error  // of the latest tick, if it failed as it had when recorded
}

// DivergenceError reports that a replay has departed from its recording.
type DivergenceError struct {
	// Tick is where the difference showed. Since is the earliest tick in which it
	// can have begun: the same, unless the recording has ticks without a hash.
	Tick, Since uint64
	Reason      string
}

func (e *DivergenceError) Error() string {
	text := fmt.Sprintf("the replay differs from the recording at tick %d: %s", e.Tick, e.Reason)
	if e.Since < e.Tick {
		text += fmt.Sprintf("\nit may have begun as early as tick %d, since the ticks between were not hashed; record with --hash-every 1 to find it", e.Since)
	}
	return text
}

func (r *Runtime) replaying() bool { return r.replayer != nil }

func (p *replayer) refuse(err error) error {
	return &InputError{Where: p.name, Message: "cannot replay the recording: " + atomicfile.Cause(err).Error()}
}

func (r *Runtime) beginReplay() (err error) {
	options := &r.options
	if options.Snapshot != nil || options.Record != nil {
		return errors.New("a replay can neither start from another snapshot nor be recorded")
	}
	p := &replayer{name: nameOf(options.Replay, "the recording")}
	if p.log, err = replay.NewReader(options.Replay); err != nil {
		return p.refuse(err)
	}
	first, err := p.log.Next()
	if err != nil {
		return p.refuse(err)
	}
	// A recording is code, and must not be able to grant itself the machine.
	if first.AllowIO && !options.AllowIO {
		return p.refuse(errors.New("its script ran with --allow-io; give that again if you trust the file"))
	}
	r.warnIfEdited(first.Source)
	p.set, p.params = options.Set, options.Params
	options.Script, options.FS, options.Watch, options.AllowIO = first.Source.Script, nil, first.Watch, first.AllowIO
	r.replayer, p.agreed = p, first.Tick
	_, err = r.install(replay.Open, r.inputLogOf(p.sourceOf(first)), p.log.Snapshot())
	return err
}

func (p *replayer) sourceOf(entry replay.Entry) replay.Source {
	source := *entry.Source
	if len(p.set) > 0 {
		// As Params, the recorded ones would beat the caller's Set.
		source.Set, source.Params = slices.Clone(source.Set), nil
		for _, param := range entry.Source.Params {
			source.Set = append(source.Set, "params."+strings.TrimLeftFunc(param, unicode.IsSpace))
		}
	}
	source.Set, source.Params = slices.Concat(source.Set, p.set), slices.Concat(source.Params, p.params)
	return source
}

// warnIfEdited keeps someone who has named a script from thinking that it is what runs.
func (r *Runtime) warnIfEdited(recorded *replay.Source) {
	read := os.ReadFile
	if r.options.FS != nil {
		read = func(name string) ([]byte, error) { return fs.ReadFile(r.options.FS, name) }
	}
	now, err := read(r.options.Script)
	if err == nil && len(recorded.Files) > 0 && !bytes.Equal(now, recorded.Files[0].Data) {
		r.log(Message{Kind: Warning, Text: r.options.Script + " is not the script that the recording began with; the replay runs the recorded source"})
	}
}

// Replay does again what [Options.Replay] recorded, up to its shutdown, and
// compares each hash in it. It stops early when ctx ends or the loop's ticks are
// done, and can then be called again.
//
// The error is a *[DivergenceError] at the first difference, an *[InputError]
// where the recording is cut or damaged, or the one that ended the recorded run.
func (r *Runtime) Replay(ctx context.Context, loop Loop) error {
	p := r.replayer
	if p == nil {
		return errors.New("there is nothing to replay: give Options.Replay to Open")
	}
	due := time.Now()
	for done := uint64(0); ctx.Err() == nil; {
		entry, err := p.next()
		switch {
		case errors.Is(err, io.EOF):
			return p.failure
		case err != nil:
			return p.refuse(fmt.Errorf("%w; it was played as far as tick %d", err, r.Tick()))
		case loop.Ticks > 0 && done == loop.Ticks && entry.Action != replay.Check && entry.Action != replay.Shutdown && !entry.ByScript && entry.Action != replay.Start:
			p.held = &entry
			return nil
		case entry.Action == replay.Tick && !r.awaitInspector(ctx, loop) && !loop.Fast:
			due = r.keepTime(ctx, due)
		}
		if err := r.play(entry); err != nil {
			return err
		}
		if entry.Action != replay.Tick {
			continue
		}
		if done++; loop.AfterTick != nil {
			if err := loop.AfterTick(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *replayer) next() (replay.Entry, error) {
	if held := p.held; held != nil {
		p.held = nil
		return *held, nil
	}
	return p.log.Next()
}

// play does what an entry says, and compares the outcome.
func (r *Runtime) play(entry replay.Entry) error {
	p := r.replayer
	r.live.inputs.learn(entry.Files)
	err := r.perform(entry)
	_, unreadable := errors.AsType[*InputError](err)
	switch {
	case errors.Is(err, context.Canceled) || errors.Is(err, ErrOutput) || unreadable:
		return err
	case entry.Action == replay.Shutdown:
		return nil
	case err != nil && !entry.Failed:
		return p.differs(r, "it met an error that the recorded run did not\n"+Describe(err))
	case err == nil && entry.Failed:
		return p.differs(r, "the recorded run met an error here, and the replay did not")
	case r.Tick() != entry.Tick:
		return p.differs(r, fmt.Sprintf("the recorded run was at tick %d", entry.Tick))
	case entry.Action == replay.Start || entry.Action == replay.Tick:
		p.failure = err
	case entry.Action == replay.Restore:
		p.agreed = entry.Tick
	}
	if entry.Hash == "" {
		return nil
	}
	if hash := r.Hash(); hash != entry.Hash {
		return p.differs(r, fmt.Sprintf("the hash is %s, and was %s", hash, entry.Hash))
	}
	p.agreed = entry.Tick
	return nil
}

func (p *replayer) differs(r *Runtime, reason string) error {
	return &DivergenceError{Tick: r.Tick(), Since: min(p.agreed+1, r.Tick()), Reason: reason}
}

func (r *Runtime) perform(entry replay.Entry) error {
	switch p := r.replayer; entry.Action {
	case replay.Start:
		return r.Start()
	case replay.Tick:
		return r.Step()
	case replay.Restore:
		return r.restore(p.sourceOf(entry), p.log.Snapshot())
	case replay.Reload:
		return r.exclusively(func() error { return r.replayReload(p.sourceOf(entry)) })
	case replay.Command:
		return r.replayCommand(entry.Name, entry.Value)
	default:
		return nil
	}
}

// replayCommand does again what recordCommand recorded.
func (r *Runtime) replayCommand(name string, value json.RawMessage) error {
	switch name {
	case emitCommand:
		return r.replayEmit(value)
	case inspectorCommand:
		return r.replayInspectorCommand(value)
	}
	return r.replayer.refuse(fmt.Errorf("this release does not know the command %q; use a newer ncsrun", name))
}

func (r *Runtime) replayReload(source replay.Source) error {
	next, _, err := r.loadFrom(r.inputLogOf(source))
	if err != nil {
		return err
	}
	changes, err := r.replace(next)
	if err == nil {
		text := strings.Join(slices.Insert(changes, 0, fmt.Sprintf("as recorded after tick %d", r.Tick())), "; ")
		r.log(Message{Kind: Reloaded, Text: strings.ReplaceAll(text, "\n", " ")})
	}
	return err
}
