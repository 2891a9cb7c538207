package number

import (
	"math"
	"testing"
)

func TestFormat(t *testing.T) {
	for want, x := range map[string]float64{
		"0": math.Copysign(0, -1), "nan": -math.NaN(), "-inf": math.Inf(-1), "0.1": 0.1, "1e-05": 1e-5, "-7": -7,
		"99999999999999": 1e14 - 1, "1e+14": 1e14, "0.33333333333333": 1.0 / 3, "1.2345678901235e+17": 123456789012345678,
	} {
		if got := Format(x); got != want {
			t.Errorf("Format(%v) = %s, want %s", x, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]float64{"010": 10, " 1e3\r\n": 1000, "-0x10": -16, ".5": 0.5, "5.": 5, "1e999": math.Inf(1)} {
		if got, ok := Parse(text); !ok || got != want {
			t.Errorf("Parse(%q) = %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", " ", "1_0", "0b1", "0o7", "0x", "1e", "1 2", "--1"} {
		if got, ok := Parse(text); ok {
			t.Errorf("Parse(%q) = %v, want a refusal", text, got)
		}
	}
}
