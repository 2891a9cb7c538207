package arena

import (
	"math"
	"strings"
	"testing"
)

func TestValidateNamesTheKey(t *testing.T) {
	for want, config := range map[string]Config{
		"hot_capacity must be":     hotCapacity(-1),
		"not 1000000001":           hotCapacity(MaxCapacity + 1),
		"warm_capacity must be":    tuned(func(c *Config) { c.WarmCapacity = -1 }),
		"from 0 to 1, not 1.5":     tuned(func(c *Config) { c.Sweep = 1.5 }),
		"from 0 to 1, not NaN":     tuned(func(c *Config) { c.Sweep = SweepPolicy(math.NaN()) }),
		"enable_fallback is false": fixed(0),
	} {
		if _, err := New(nil, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestSweepPolicyPrintsAsItIsWritten(t *testing.T) {
	for policy, want := range map[SweepPolicy]string{SweepTick: "tick", SweepManual: "manual", 0.25: "0.25"} {
		if policy.String() != want {
			t.Errorf("got %q, want %q", policy, want)
		}
	}
}
