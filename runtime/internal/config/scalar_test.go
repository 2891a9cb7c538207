package config

import (
	"strings"
	"testing"
	"time"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		parse func(string) (any, error)
		texts string
		want  any
	}{
		{parseCapacity, "1000000|1_000_000|1e6|1E+6|1M|1m|1000k|1000K|1 M|0.001G|1000000.0|+1M|01000000|0xF4240", 1000000},
		{parseCapacity, "1.1M|1100k", 1100000},
		{parseCapacity, "0|none|None|null|NULL|~", 0},
		{parseBool, "true|TRUE|yes|Yes|on|oN", true},
		{parseBool, "false|No|OFF", false},
		{parseNumber, "-0.125|-.125|-125e-3", -0.125},
		{parseNumber, "010|10.|1e1", 10.0},
		{parseBytes, "4GB|4gb|4 GB|4G|4000MB|4e9", uint64(4e9)},
		{parseBytes, "1.5GiB|1536Mi", uint64(3 << 29)},
		{parseTimeout, "90s|90|1m30s|1.5m|1.5 min|90 S|90000ms|90 seconds", 90 * time.Second},
		{parseSweep, "0.25|.25|25%", 0.25},
		{parseSweep, "Manual", "manual"},
	} {
		for text := range strings.SplitSeq(c.texts, "|") {
			if got, err := c.parse(text); err != nil || got != c.want {
				t.Errorf("%q: got %v, %v; want %v", text, got, err, c.want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		parse       func(string) (any, error)
		texts, want string
	}{
		{parseCapacity, "1,000|1.000|100.000|1.000.000|1 000|1'000|1,5M", "ambiguous"},
		{parseCapacity, "1.9|1e-3|1.0005k", "fraction"},
		{parseCapacity, "-1|-1k", "negative"},
		{parseCapacity, "3G", "out of range"},
		{parseCapacity, "1e30", "too large"},
		{parseCapacity, "|many|true|1MB|1__0|_1|1/2|1e999999999|.inf", "not a count"},
		{parseNumber, "1,5|1,000.5", "ambiguous"},
		{parseNumber, "nan|inf|50%", "not a number"},
		{parseNumber, "1e999", "too large"},
		{parseBool, "1|y|maybe", "not true or false"},
		{parseBytes, "500|0.75", "add a unit"},
		{parseTimeout, "-1s|-1", "negative"},
		{parseTimeout, "1,5s|1 000ms", "ambiguous"},
		{parseTimeout, "soon", "not a time"},
		{parseSweep, "0|1.5|25|-0.1", "out of range"},
		{parseSweep, "often", `"manual"`},
	} {
		for text := range strings.SplitSeq(c.texts, "|") {
			if got, err := c.parse(text); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q: got %v, %v; want an error with %q", text, got, err, c.want)
			}
		}
	}
}
