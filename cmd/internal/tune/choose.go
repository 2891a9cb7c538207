package tune

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/quantity"
)

// String lists the keys as a YAML flow mapping does, without its braces.
func (k Keys) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(k)) {
		pairs = append(pairs, key+": "+k[key])
	}
	return cmp.Or(strings.Join(pairs, ", "), "current settings")
}

// candidatesFor proposes settings that suit an arena's figures, the current ones first.
func candidatesFor(arena *Arena) []*Candidate {
	other := func(key, usual, alternative string) string {
		if arena.Current[key] == usual {
			return alternative
		}
		return usual
	}
	fitted := Keys{"hot_capacity": quantity.Short(roomFor(arena.Peak))}
	// The other keys are tried on a hot tier that holds the peak: the present one if it does.
	roomy := fitted
	if hot, _ := quantity.ParseCount(arena.Current["hot_capacity"]); int(hot) >= arena.Peak && hot > 0 {
		roomy = Keys{}
	}
	with := func(base Keys, key, value string) Keys {
		keys := maps.Clone(base)
		keys[key] = value
		return keys
	}
	// Sorted wins over clustered, so each is tried without the other.
	sorted, clustered := with(roomy, "sorted", other("sorted", "true", "false")), with(roomy, "clustered", other("clustered", "true", "false"))
	if sorted["sorted"] == "true" {
		sorted["clustered"] = "false"
	}
	if clustered["clustered"] == "true" {
		clustered["sorted"] = "false"
	}
	proposals := []Keys{
		{},
		fitted,
		sorted,
		clustered,
		with(roomy, "enable_reverse_lookup", other("enable_reverse_lookup", "true", "false")),
		with(roomy, "sweep", other("sweep", "tick", "0.25")),
		{"hot_capacity": "0", "warm_capacity": "0", "enable_fallback": "true"},
	}
	if arena.Median < arena.Peak/2 {
		proposals = append(proposals, Keys{"hot_capacity": quantity.Short(roomFor(arena.Median)), "warm_capacity": fitted["hot_capacity"]})
	}
	var candidates []*Candidate
	for _, changes := range proposals {
		maps.DeleteFunc(changes, func(key, value string) bool { return arena.Current[key] == value })
		if !slices.ContainsFunc(candidates, func(c *Candidate) bool { return maps.Equal(c.Changes, changes) }) {
			candidates = append(candidates, &Candidate{Changes: changes})
		}
	}
	return candidates
}

// roomFor adds a quarter to a count and rounds up to two leading digits.
func roomFor(count int) int {
	count, unit := max(count+count/4, 100), 1
	for count > 100*unit {
		unit *= 10
	}
	return (count + unit - 1) / unit * unit
}

// leastGain is the share of a tick below which a change is not worth making.
const leastGain = 0.05

// choose picks among candidates that leave the world's hash as it is. The
// current settings, which come first, stay unless they break the budget or
// every run of another beat every one of theirs.
func choose(candidates []*Candidate) *Candidate {
	current := candidates[0]
	sound := slices.DeleteFunc(slices.Clone(candidates), func(c *Candidate) bool { return c.Err != nil || c.HashDiffers })
	affordable := slices.DeleteFunc(slices.Clone(sound), func(c *Candidate) bool { return c.OverBudget })
	if len(affordable) == 0 {
		return slices.MinFunc(sound, func(a, b *Candidate) int { return cmp.Compare(a.Bytes, b.Bytes) })
	}
	if !current.OverBudget {
		affordable = slices.DeleteFunc(affordable, func(c *Candidate) bool {
			beyondNoise := c.Times[len(c.Times)-1] < current.Times[0] && float64(c.Time()) <= float64(current.Time())*(1-leastGain)
			return c != current && !beyondNoise
		})
	} else if inOrder := slices.DeleteFunc(slices.Clone(affordable), (*Candidate).Clusters); len(inOrder) > 0 {
		// Saving memory is no reason to give up the stated order of visits.
		affordable = inOrder
	}
	return slices.MinFunc(affordable, func(a, b *Candidate) int { return cmp.Compare(a.Time(), b.Time()) })
}
