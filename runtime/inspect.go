package runtime

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/runtime/internal/inspector"
)

// An inspection is the state behind the inspector and the drawing calls.
// It outlasts reloads and rewinds.
type inspection struct {
	stage     scene.Stage
	off       []string // the systems that are switched off
	journal   inspector.Journal
	inspector *inspector.Inspector // nil unless serving
	serving   atomic.Bool
	idle      func() // that of the loop under way
	// reloadFailure describes why the files as last saved are not in force, or is "".
	reloadFailure string
}

// Write copies what the script prints to the inspector's console, if there is one.
func (c *inspection) Write(text []byte) (int, error) {
	if !c.serving.Load() {
		return len(text), nil
	}
	return c.journal.Write(text)
}

func (c *inspection) log(message Message) {
	kinds := [...]string{Warning: inspector.Warning, Reloaded: inspector.Reloaded, ReloadFailed: inspector.Failure, Suspended: inspector.Failure}
	c.journal.Add(kinds[message.Kind], message.String())
	if message.Kind == ReloadFailed {
		c.reloadFailure = message.String()
	}
}

// tellInspectorOfReload is for when the live version has just replaced old.
func (r *Runtime) tellInspectorOfReload(old *version) {
	if !r.live.inputs.fromLog {
		r.inspection.reloadFailure = ""
		r.warnOfOverriding(old)
	}
	if r.inspection.inspector != nil {
		r.inspection.inspector.Reloaded()
	}
}

func (c *inspection) close() {
	if c.serving.Swap(false) {
		c.inspector.Close()
	}
}

// Inspect serves the inspector until Close, and returns its address, which holds
// a secret. From then on [Runtime.Run] and [Runtime.Replay] answer it between
// ticks, and go at the pace that it sets.
//
// The address is HOST:PORT. Without a host it is loopback, and without a port
// any that is free. RewindMemory bounds the snapshots kept for rewinding, in bytes.
func (r *Runtime) Inspect(address string, rewindMemory int) (url string, err error) {
	c := &r.inspection
	if c.inspector != nil {
		return "", errors.New("the inspector is already being served")
	}
	c.inspector, err = inspector.Open(inspectorGame{r}, inspector.Options{Address: address, RewindMemory: rewindMemory, Journal: &c.journal})
	if err != nil {
		return "", &InputError{Where: cmp.Or(address, "loopback"), Message: "cannot serve the inspector: " + err.Error()}
	}
	if c.serving.Store(true); c.inspector.Public() {
		r.log(Message{Kind: Warning, Text: "other machines can reach the inspector, unencrypted; whoever has its address can run Lua here"})
	}
	return c.inspector.URL(), nil
}

// awaitInspector waits until a tick is due, unless there is no inspector to say when.
func (r *Runtime) awaitInspector(ctx context.Context, loop Loop) (waited bool) {
	if r.inspection.idle = loop.Idle; r.inspection.inspector != nil {
		r.inspection.inspector.Wait(ctx, loop.Fast)
	}
	return r.inspection.inspector != nil
}
