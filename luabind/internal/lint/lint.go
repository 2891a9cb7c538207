// Package lint finds likely mistakes in scripts without running them. It reads
// the original trees of the loaded files, and stays silent when it is not sure.
package lint

import "fmt"

// Finding is one likely mistake.
type Finding struct {
	File    string
	Line    int
	Message string
}

// String returns "file:line: message".
func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

// Shape describes a value whose fields are all known, such as a view.
type Shape struct {
	Name   string   // as in `Position has no field "z"`
	Fields []string // methods included
}
