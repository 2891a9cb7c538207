// Package calls describes each function and method of the ncs module, once.
//
// Package api takes from a description the checks that come before its wrapper,
// and what the linter knows of the call. The compilers bind their intrinsics to
// the same names, and ask [Call.Accepts] and [Call.MissingIsNil] about a call
// site. It imports nothing of the project, so any layer may read it.
package calls

import (
	"maps"
	"slices"
	"strings"
)

// Call describes one function or method.
type Call struct {
	// Signature is the call as a script writes it, such as "ncs.get(e, Component)"
	// or "arena:contains(e)". The name and the arity come from it.
	Signature string
	// Declares marks a call that belongs at the top level and takes a name first.
	Declares bool
	Surplus  Surplus
	// CountsNil marks a call to which a last argument of nil is not the same as none.
	CountsNil bool
	// Advice replaces the usual message about surplus arguments.
	Advice string

	// Results and Callback tell the linter which views the call returns or yields
	// to a for loop, and which it passes to the function that is its last argument.
	Results, Callback *Views
	// Tables gives the keys that each argument may have, or nil for any.
	Tables []*Table

	// The rest is derived from Signature.

	// Name is the owner and the member with a dot between, as in "arena.contains".
	Name string
	// Parameters counts a method's receiver, and does not count "...".
	Parameters       int
	Method, Variadic bool
}

// Surplus says what becomes of arguments beyond the parameters.
type Surplus uint8

const (
	// Refused makes them an error unless they are nil. A call without parameters refuses nil too.
	Refused Surplus = iota
	// Ignored is for calls that have always taken them, which scripts may rely on.
	Ignored
	// NoSecondEntity lets views or a distance follow, as they do from q:first().
	NoSecondEntity
)

// Views is some numbers and then a view of each component in a list.
type Views struct {
	Numbers int
	// Argument is the list's position, from 1, or 0 for the views of the receiver.
	Argument int
	// Query means one query that passes these, and not the values themselves.
	Query bool
}

// Table is a table argument whose keys are all known.
type Table struct {
	Name string // as in `the spec of a query has no field "wth"`
	Keys []string
}

// The keys of these two are not listed here: package api knows them.
var (
	ReceiverFields = &Table{}
	QuerySpec      = &Table{Name: "the spec of a query"}
)

// Accepts reports whether so many arguments, a receiver included, pass the arity
// check whatever their values. A compiler leaves other calls to the wrapper.
func (c *Call) Accepts(arguments int) bool {
	return c.Variadic || c.Surplus == Ignored || arguments <= c.Parameters
}

// MissingIsNil reports whether leaving out a last argument is the same as passing nil.
func (c *Call) MissingIsNil() bool { return !c.Variadic && !c.CountsNil }

var byName, byOwner = map[string]*Call{}, map[string][]*Call{}

// Find returns the call with that Name, or nil.
func Find(name string) *Call { return byName[name] }

// All lists the calls by name.
func All() []*Call {
	return slices.SortedFunc(maps.Values(byName), func(a, b *Call) int { return strings.Compare(a.Name, b.Name) })
}

// Of lists the members of one owner, such as "ncs.input" or "arena".
func Of(owner string) []*Call { return byOwner[owner] }

// define enters descriptions. Each file of this package calls it for one topic.
func define(list []Call) bool {
	for i := range list {
		c := &list[i]
		c.parse()
		if byName[c.Name] != nil {
			panic(c.Name + " is described twice")
		}
		owner := c.Name[:strings.LastIndexByte(c.Name, '.')]
		byName[c.Name], byOwner[owner] = c, append(byOwner[owner], c)
	}
	return true
}

func (c *Call) parse() {
	start := strings.IndexAny(c.Signature, "({")
	name, parameters := c.Signature[:start], c.Signature[start:]
	if c.Name = strings.Replace(name, ":", ".", 1); c.Name != name {
		c.Method, c.Parameters = true, 1
	}
	if parameters != "()" {
		c.Parameters++
	}
	depth := 0 // of braces, inside which a comma separates no parameters
	for _, char := range parameters {
		switch {
		case char == '{':
			depth++
		case char == '}':
			depth--
		case char == ',' && depth == 0:
			c.Parameters++
		}
	}
	if c.Variadic = strings.HasSuffix(parameters, "...)"); c.Variadic {
		c.Parameters--
	}
}
