package arena

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
)

// MaxCapacity is the largest capacity of one packed tier.
const MaxCapacity = 1_000_000_000

// Config tunes an arena. Short of a refusal, it never changes who is a member.
// Start from [DefaultConfig]: the zero Config has no room and is not valid.
type Config struct {
	// HotCapacity is the size of the packed tier; 0 means none.
	HotCapacity int
	// WarmCapacity is the size of a second packed tier, which holds memory
	// only while the hot tier overflows.
	WarmCapacity int
	// EnableFallback sends overflow to a bitset. Without it a full arena refuses.
	EnableFallback bool
	// EnableReverseLookup finds a member's slot in O(1), for more memory.
	EnableReverseLookup bool
	// Sorted visits members in ascending order across all tiers. Otherwise the
	// hot and then the warm tier go in order of arrival, then the bitset ascending.
	Sorted bool
	// Migrate lets a sweep move overflow back into freed packed slots.
	Migrate bool
	// Sweep says when [Arena.EndTick] sweeps.
	Sweep SweepPolicy
	// Clustered keeps the members' rows side by side in each archetype table, in
	// place of the tiers, and leaves the order of visits unstated; see [Arena.Arrange].
	// It has no effect with Sorted, or over a Directory that is not a world.
	Clustered bool
}

// DefaultConfig is a hot tier of 100,000 with a fallback, swept every tick.
func DefaultConfig() Config {
	return Config{HotCapacity: 100_000, EnableFallback: true, EnableReverseLookup: true, Migrate: true, Sweep: SweepTick}
}

// Validate reports the first setting that makes no sense, by its key name.
func (c Config) Validate() error {
	switch {
	case c.HotCapacity < 0 || c.HotCapacity > MaxCapacity:
		return fmt.Errorf("hot_capacity must be from 0 to %d, not %d", MaxCapacity, c.HotCapacity)
	case c.WarmCapacity < 0 || c.WarmCapacity > MaxCapacity:
		return fmt.Errorf("warm_capacity must be from 0 to %d, not %d", MaxCapacity, c.WarmCapacity)
	case c.Sweep != SweepManual && !(c.Sweep >= 0 && c.Sweep <= 1):
		return fmt.Errorf(`sweep must be "tick", "manual" or a share from 0 to 1, not %v`, c.Sweep)
	case c.packedCapacity() == 0 && !c.EnableFallback:
		return errors.New("hot_capacity is 0 and enable_fallback is false, so the arena could hold nothing")
	}
	return nil
}

func (c Config) packedCapacity() int { return c.HotCapacity + c.WarmCapacity }

// firstCapacity is that of the first packed tier that there is, or 0.
func (c Config) firstCapacity() int { return cmp.Or(c.HotCapacity, c.WarmCapacity) }

func (c Config) clusters() bool { return c.Clustered && !c.Sorted }

// sameLayout reports whether both configs store members in the same way.
func (c Config) sameLayout(other Config) bool {
	c.Sweep, c.Migrate = other.Sweep, other.Migrate
	return c == other
}

// SweepPolicy is [SweepTick], [SweepManual], or the share of the used packed
// slots that must be tombstones, such as SweepPolicy(0.25).
type SweepPolicy float64

const (
	// SweepTick sweeps at the end of every tick.
	SweepTick SweepPolicy = 0
	// SweepManual leaves sweeping to [Arena.Sweep].
	SweepManual SweepPolicy = -1
)

// String gives "tick", "manual" or the share.
func (p SweepPolicy) String() string {
	switch p {
	case SweepTick:
		return "tick"
	case SweepManual:
		return "manual"
	}
	return strconv.FormatFloat(float64(p), 'g', -1, 64)
}
