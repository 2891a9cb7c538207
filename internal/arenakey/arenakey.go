// Package arenakey describes each key that tunes an arena, once. Scripts, the
// config and the report all take their keys from here.
//
// A key's value is an int for a count, a bool for a switch, and for a sweep
// policy "tick", "manual" or a float64.
package arenakey

import (
	"fmt"

	"github.com/ncsrun/ncs/arena"
)

// Key is one setting of an [arena.Config].
type Key struct {
	Name string
	// field returns an *int, a *bool or an *arena.SweepPolicy.
	field func(*arena.Config) any
}

// All lists the keys in the order in which they are shown.
var All = []Key{
	{"hot_capacity", func(c *arena.Config) any { return &c.HotCapacity }},
	{"warm_capacity", func(c *arena.Config) any { return &c.WarmCapacity }},
	{"enable_fallback", func(c *arena.Config) any { return &c.EnableFallback }},
	{"enable_reverse_lookup", func(c *arena.Config) any { return &c.EnableReverseLookup }},
	{"sorted", func(c *arena.Config) any { return &c.Sorted }},
	{"clustered", func(c *arena.Config) any { return &c.Clustered }},
	{"migrate", func(c *arena.Config) any { return &c.Migrate }},
	{"sweep", func(c *arena.Config) any { return &c.Sweep }},
}

// Type says what values a key takes.
type Type uint8

// The types.
const (
	Count Type = iota
	Switch
	Sweep
)

// Type follows from the key's field.
func (k Key) Type() Type {
	switch k.field(&arena.Config{}).(type) {
	case *int:
		return Count
	case *bool:
		return Switch
	}
	return Sweep
}

// Get returns the key's value in config.
func (k Key) Get(config arena.Config) any {
	switch field := k.field(&config).(type) {
	case *int:
		return *field
	case *bool:
		return *field
	case *arena.SweepPolicy:
		if *field <= 0 {
			return field.String()
		}
		return float64(*field)
	}
	return nil
}

func (k Key) set(config *arena.Config, value any) {
	switch field := k.field(config).(type) {
	case *int:
		*field = value.(int)
	case *bool:
		*field = value.(bool)
	case *arena.SweepPolicy:
		switch value {
		case "tick":
			*field = arena.SweepTick
		case "manual":
			*field = arena.SweepManual
		default:
			*field = arena.SweepPolicy(value.(float64))
		}
	}
}

// Values returns every key of config, by name.
func Values(config arena.Config) map[string]any {
	values := make(map[string]any, len(All))
	for _, key := range All {
		values[key.Name] = key.Get(config)
	}
	return values
}

// Apply lays values, each of its key's type, over config.
func Apply(values map[string]any, config *arena.Config) {
	for _, key := range All {
		if value, given := values[key.Name]; given {
			key.set(config, value)
		}
	}
}

// SortedWins is the warning for an arena that is both sorted and clustered,
// given where each key was set.
func SortedWins(name, sortedAt, clusteredAt string) string {
	return fmt.Sprintf("arena %q is not clustered, because sorted wins: sorted comes from %s, and clustered from %s", name, sortedAt, clusteredAt)
}
