// Package report holds the rows of a run's report, which package runtime
// exports and the inspector serves. docs/cli.md describes each field.
package report

import "time"

// System is one system's or startup's work so far, across reloads.
type System struct {
	Name string `json:"name"`
	// Mode is "vector", "serial", "interpreted" or, for a Go system, "native".
	Mode      string        `json:"mode"`
	Runs      uint64        `json:"runs"`
	Visits    uint64        `json:"visits"`
	SideExits uint64        `json:"side_exits"`
	Total     time.Duration `json:"total_ns"`
	// Interpreted is the part of Total spent in the interpreter, side exits included.
	Interpreted time.Duration `json:"interpreted_ns"`
	P50         time.Duration `json:"p50_ns"`
	Suspended   bool          `json:"suspended,omitempty"`
}

// Arena is one arena's statistics, and its settings by config key.
type Arena struct {
	Name       string         `json:"name"`
	Count      int            `json:"count"`
	Hot        int            `json:"hot"`
	Warm       int            `json:"warm"`
	Fallback   int            `json:"fallback"`
	Tombstones int            `json:"tombstones"`
	Peak       int            `json:"peak"`
	Overflows  int            `json:"overflows"`
	Rejected   int            `json:"rejected"`
	Bytes      int            `json:"bytes"`
	InPlace    int            `json:"in_place"`
	Config     map[string]any `json:"config"`
}
