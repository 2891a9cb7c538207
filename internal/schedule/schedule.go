// Package schedule puts systems in the order in which they run: the next is
// always the first declared that waits for no other.
package schedule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/spell"
)

// Entry is one system and the systems that it names.
type Entry struct {
	Name          string
	Before, After []string
}

// Error blames one entry, by its index.
type Error struct {
	Index   int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Order returns the entries' indexes in running order, in O(n² + constraints).
// A repeated name, an unknown name or a cycle is an *Error.
func Order(entries []Entry) ([]int, error) {
	earlier, err := constraints(entries)
	if err != nil {
		return nil, err
	}
	waits, later := make([]int, len(entries)), make([][]int, len(entries))
	for i, others := range earlier {
		waits[i] = len(others)
		for _, other := range others {
			later[other] = append(later[other], i)
		}
	}
	const placed = -1
	order := make([]int, 0, len(entries))
	for len(order) < len(entries) {
		next := slices.Index(waits, 0)
		if next < 0 {
			return nil, cycle(entries, earlier, func(i int) bool { return waits[i] != placed })
		}
		order, waits[next] = append(order, next), placed
		for _, other := range later[next] {
			waits[other]--
		}
	}
	return order, nil
}

// constraints lists for each entry those that must run before it.
func constraints(entries []Entry) ([][]int, error) {
	indexes := map[string]int{}
	for i, entry := range entries {
		if _, taken := indexes[entry.Name]; taken {
			return nil, &Error{indexes[entry.Name], fmt.Sprintf("there are two systems named %q", entry.Name)}
		}
		indexes[entry.Name] = i
	}
	earlier := make([][]int, len(entries))
	for i, entry := range entries {
		for position, name := range slices.Concat(entry.Before, entry.After) {
			other, known := indexes[name]
			word := "after"
			if position < len(entry.Before) {
				word = "before"
			}
			switch {
			case !known:
				var names []string
				for _, candidate := range slices.Concat(entries[:i], entries[i+1:]) {
					names = append(names, candidate.Name)
				}
				return nil, &Error{i, fmt.Sprintf("system %q is to run %s the unknown system %q%s", entry.Name, word, name, spell.Hint(name, names))}
			case word == "before":
				earlier[other] = append(earlier[other], i)
			default:
				earlier[i] = append(earlier[i], other)
			}
		}
	}
	return earlier, nil
}

// cycle follows waiting systems, each of which waits for another, until one repeats.
func cycle(entries []Entry, earlier [][]int, waiting func(int) bool) error {
	current := 0
	for !waiting(current) {
		current++
	}
	var path []int
	for !slices.Contains(path, current) {
		path = append(path, current)
		current = earlier[current][slices.IndexFunc(earlier[current], waiting)]
	}
	var names []string
	for _, i := range append(path[slices.Index(path, current):], current) {
		names = append(names, fmt.Sprintf("%q", entries[i].Name))
	}
	return &Error{current, "before and after form a cycle: " + strings.Join(names, " waits for ")}
}
