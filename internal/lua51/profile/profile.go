// Package profile adds up the time that a script spends under each call stack.
package profile

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Frame is a line of a function.
type Frame struct {
	Function, File string
	Line           int
}

// Weighted is a stack, innermost first, and its part in some whole.
type Weighted struct {
	Stack  []Frame
	Weight float64
}

// Tree is the time under one stack, and the stacks that go on from it. The zero value is empty.
type Tree struct {
	own     time.Duration
	callees map[Frame]*Tree
}

// Under returns the tree for a further stack, innermost first.
func (t *Tree) Under(stack []Frame) *Tree {
	for _, frame := range slices.Backward(stack) {
		if t.callees == nil {
			t.callees = map[Frame]*Tree{}
		}
		if t.callees[frame] == nil {
			t.callees[frame] = &Tree{}
		}
		t = t.callees[frame]
	}
	return t
}

// Add counts time at the tree's root.
func (t *Tree) Add(spent time.Duration) { t.own += spent }

// Divide shares time among stacks that go on from the root.
func (t *Tree) Divide(spent time.Duration, among []Weighted) {
	var whole float64
	for _, part := range among {
		whole += part.Weight
	}
	if whole <= 0 {
		t.Add(spent)
		return
	}
	for _, part := range among {
		t.Under(part.Stack).Add(time.Duration(float64(spent) * part.Weight / whole))
	}
}

// Shares lists each stack that has time, with weights that add up to 1. The
// root's own time has an empty stack.
func (t *Tree) Shares() []Weighted {
	all := t.list(nil, nil)
	var whole float64
	for _, part := range all {
		whole += part.Weight
	}
	for i := range all {
		all[i].Weight /= whole
	}
	return all
}

func (t *Tree) list(all []Weighted, stack []Frame) []Weighted {
	if t.own > 0 {
		all = append(all, Weighted{stack, float64(t.own)})
	}
	for _, frame := range slices.SortedFunc(maps.Keys(t.callees), compare) {
		all = t.callees[frame].list(all, append([]Frame{frame}, stack...))
	}
	return all
}

func compare(a, b Frame) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Function, b.Function))
}
