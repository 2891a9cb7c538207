package runtime

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/internal/tooling"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/replay"
	"github.com/ncsrun/ncs/runtime/internal/snapshot"
)

const slotExtension = ".ncs"

// slots is the saved games of ncs.save and ncs.load.
type slots struct {
	pending []tooling.SlotRequest
	// inMemory stands in for the player's folder during a test.
	inMemory map[string][]byte
}

func (h host) Request(request tooling.SlotRequest) error {
	r := h.runtime
	// A recording holds the outcome of each load, and a rewind repeats ticks that have had theirs.
	if r.replaying() || r.inspection.inspector != nil && r.inspection.inspector.Rerunning() {
		return nil
	}
	if pending := r.slots.pending; len(pending) == 0 || pending[len(pending)-1] != request {
		r.slots.pending = append(pending, request)
	}
	return nil
}

// Slots reads the folder as if it were a file of the script's, so that a recording has the answer.
func (h host) Slots() ([]string, error) {
	r := h.runtime
	listing, err := r.live.inputs.readFile("\x00saves", func() ([]byte, error) {
		names, err := r.listSlots()
		return []byte(strings.Join(slices.Sorted(slices.Values(names)), "\n")), err
	})
	return strings.FieldsFunc(string(listing), func(r rune) bool { return r == '\n' }), err
}

func (r *Runtime) listSlots() (names []string, err error) {
	if r.slots.inMemory != nil {
		return slices.Collect(maps.Keys(r.slots.inMemory)), nil
	}
	files, err := listSlotFiles(r.slotFolder())
	for _, file := range files {
		if name, saved := strings.CutSuffix(file, slotExtension); saved && tooling.IsSlot(name) {
			names = append(names, name)
		}
	}
	return names, err
}

func (r *Runtime) slotFolder() string {
	if r.options.Saves == "" && r.options.FS == nil {
		return filepath.Join(filepath.Dir(r.options.Script), "saves")
	}
	return cmp.Or(r.options.Saves, "saves")
}

func (r *Runtime) slotPath(slot string) string {
	return filepath.Join(r.slotFolder(), slot+slotExtension)
}

// serveSlots carries out the script's requests, in order. One that fails is only
// reported. The error is that of a startup in a new world.
func (r *Runtime) serveSlots() error {
	if len(r.slots.pending) == 0 {
		return nil
	}
	requests, world, stopped, exitCode := r.slots.pending, r.world, r.stopped, r.exitCode
	r.slots.pending = nil
	for _, request := range requests {
		if err := r.serveSlot(request); err != nil {
			call := "ncs.restart()"
			if request.Action != tooling.Restart {
				call = fmt.Sprintf("ncs.%s(%q)", request.Action, request.Slot)
			}
			r.log(Message{Kind: Warning, Text: call + " failed, and nothing has changed: " + Describe(err)})
		}
	}
	if r.stopped, r.exitCode = stopped, exitCode; r.world == world || r.slots.inMemory != nil {
		return nil
	}
	return r.runRecorded(replay.Start, r.start)
}

func (r *Runtime) serveSlot(request tooling.SlotRequest) (err error) {
	defer guard(&err)
	if request.Action == tooling.SaveSlot {
		return r.saveSlot(request.Slot)
	}
	var in io.Reader
	switch saved, found := r.slots.inMemory[request.Slot]; {
	case request.Action == tooling.Restart:
	case found:
		in = bytes.NewReader(saved)
	case r.slots.inMemory != nil:
		return errors.New("this test has saved nothing in that slot")
	default:
		file, err := openSlotFile(r.slotPath(request.Slot))
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", r.slotPath(request.Slot), atomicfile.Cause(err))
		}
		defer file.Close()
		in = file
	}
	if r.slots.inMemory != nil {
		return r.restoreInTest(in)
	}
	r.recorder.byScript = true
	defer func() { r.recorder.byScript = false }()
	_, err = r.install(replay.Restore, r.inputLogOf(r.live.inputs.source), in)
	return err
}

func (r *Runtime) saveSlot(slot string) error {
	write := func(out io.Writer) error { return snapshot.Write(out, r.snapshotHeader(), r.world.Save, nil) }
	if r.slots.inMemory != nil {
		var saved bytes.Buffer
		err := write(&saved)
		if err == nil {
			r.slots.inMemory[slot] = saved.Bytes()
		}
		return err
	}
	if err := writeSlotFile(r.slotPath(slot), write); err != nil {
		return fmt.Errorf("cannot write %s: %w", r.slotPath(slot), atomicfile.Cause(err))
	}
	return nil
}

// restoreInTest keeps the Lua state, since the test's own function is running in it.
func (r *Runtime) restoreInTest(in io.Reader) (err error) {
	world := luabind.NewSimulation(ecs.NewWorld(), r.live.config.Seed)
	if in != nil {
		_, world, err = readSnapshot(in, "the slot", r.live.config, nil)
	}
	if err == nil && r.options.Setup != nil {
		err = r.options.Setup(world.World())
	}
	if err == nil {
		err = r.live.tools.Reenter(world)
	}
	if err != nil {
		return err
	}
	if r.world = world; in == nil {
		return r.start()
	}
	return nil
}
