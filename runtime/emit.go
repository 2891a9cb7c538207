package runtime

import "encoding/json"

// Emit sends one of the script's events, as Event:emit(fields) does.
func (r *Runtime) Emit(event string, fields map[string]any) error {
	err := r.world.Emit(event, fields, 0)
	// What a Go system or function emits, it will emit again.
	if err == nil && !r.busy {
		r.recordCommand(emitCommand, emission{event, fields})
	}
	return err
}

const emitCommand = "emit"

// An emission is how a recording holds an event that the host sent between ticks.
type emission struct {
	Event  string         `json:"event"`
	Fields map[string]any `json:"fields"`
}

func (r *Runtime) replayEmit(value json.RawMessage) error {
	var e emission
	if err := json.Unmarshal(value, &e); err != nil {
		return err
	}
	return r.Emit(e.Event, e.Fields)
}
