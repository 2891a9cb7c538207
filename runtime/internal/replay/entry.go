// Package replay writes and reads a recording: all that was done to a runtime,
// in order, with all that reached it from outside. It is lines of JSON inside
// checked frames, described in docs/snapshots.md.
package replay

import (
	"encoding/json"
	"slices"
)

// Action is what an entry does.
type Action string

// The actions. A recording has one Open, at its start, and nothing after a Shutdown.
const (
	Open     Action = "open"     // load Source, into a new world or the snapshot's
	Start    Action = "start"    // run the startups
	Tick     Action = "tick"     // run new startups and one tick
	Reload   Action = "reload"   // put Source in force
	Restore  Action = "restore"  // load Source, and replace the world with a new one or the snapshot's
	Command  Action = "command"  // do what Name and Value say: input, an edit, an event
	Check    Action = "check"    // only compare the hash
	Shutdown Action = "shutdown" // run the shutdowns
)

// Entry is one thing that was done, and how it came out.
type Entry struct {
	Action Action `json:"do"`
	// Tick is the world's tick afterwards, and Hash its hash if that was taken.
	Tick uint64 `json:"tick"`
	Hash string `json:"hash,omitempty"`
	// Failed is set if a Start or a Tick ended in an error.
	Failed bool `json:"failed,omitempty"`
	// Files are those that functions read meanwhile, if they were new or had changed.
	Files []File `json:"files,omitempty"`

	Source *Source `json:"source,omitempty"`
	// Snapshot is the size of the snapshot file that follows this line, or 0.
	Snapshot int64 `json:"snapshot,omitempty"`
	// ByScript is set on a Restore that ncs.load or ncs.restart asked for.
	ByScript bool `json:"by_script,omitempty"`
	// Watch is set on an Open if a failing system is suspended and the run goes on.
	Watch bool `json:"watch,omitempty"`
	// AllowIO is set on an Open if the script had all of io and os.
	AllowIO bool `json:"allow_io,omitempty"`

	Name  string          `json:"name,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
}

// Source is all that one loading of a script depends on.
type Source struct {
	Script string `json:"script"`
	// Config is the config file, if there is one.
	Config  *File    `json:"config,omitempty"`
	Environ []string `json:"environ,omitempty"`
	Set     []string `json:"set,omitempty"`
	Params  []string `json:"params,omitempty"`
	// Edits were made while running. They are written as Set is, and beat Params.
	Edits []string `json:"edits,omitempty"`
	// Seed is for math.random at the top level.
	Seed uint64 `json:"seed"`
	// Files are what the top level read. The script itself has the name "".
	Files []File `json:"files"`
}

// File is the outcome of reading a file.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"data,omitempty"`
	// Error is the message of a read that failed, and Missing says that there was no such file.
	Error   string `json:"error,omitempty"`
	Missing bool   `json:"missing,omitempty"`
}

// fault says what makes an entry unfit to be the first, or a later one.
func (e *Entry) fault(first bool) string {
	loads := e.Action == Open || e.Action == Restore
	switch {
	case !slices.Contains([]Action{Open, Start, Tick, Reload, Restore, Command, Check, Shutdown}, e.Action):
		return "has an unknown action"
	case first != (e.Action == Open):
		return "is out of place"
	case (e.Source != nil) != (loads || e.Action == Reload):
		return "lacks its source, or has one for nothing"
	case e.Snapshot < 0 || e.Snapshot > 0 && !loads:
		return "has a snapshot for nothing"
	}
	return ""
}
