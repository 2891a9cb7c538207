// Package lint finds likely mistakes in scripts without running them. It reads
// the original trees of the loaded files, and stays silent when it is not sure.
//
// Use it after a script's top level has run: what the globals and upvalues hold
// by then tells it what names mean.
//
// One walk (walk.go) gathers every function's reads, stores and calls into a
// program. The checks query that: [UndefinedGlobals], [NilsAtTheTopLevel],
// [Fields] and [ChangedVariables]. [MayUse] and [NeverReading] answer a host's
// questions about what a script can do. [NilWatch] alone works while the top level runs.
package lint

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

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

	// Call, if set, describes a call of a field, or with "" of the value itself.
	//
	// The arguments leave out a method's receiver. An unknown one is lua.LNil,
	// a constructor is a list of its items, and an item such as Position{ x = 1 }
	// is the value called.
	Call func(field string, arguments []lua.LValue) Call
}

// Call is what is known of one call. Any shape in it may be nil.
type Call struct {
	// Results are what it returns, or what a for loop over it receives.
	Results []*Shape
	// Callback is the parameters of the function that is its last argument.
	Callback []*Shape
	// Keys is, for each argument, the shape that a constructor written there must keep to.
	Keys []*Shape
	// TooMany, unless it is "", is the message for more than Most arguments.
	Most    int
	TooMany string
}

// Tidy sorts findings by place and drops repeats, as when two systems share a helper.
func Tidy(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings)
}
