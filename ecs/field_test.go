package ecs

import (
	"math"
	"testing"
)

func TestFromNumber(t *testing.T) {
	for _, c := range []struct {
		kind         Kind
		number, want float64
		fits         bool
	}{
		{Float64, 0.1, 0.1, true}, {Float32, 0.1, float64(float32(0.1)), true},
		{Int32, math.MinInt32, math.MinInt32, true}, {Int32, 1 << 31, 0, false}, {Int32, 0.5, 0, false},
		{Int32, math.NaN(), 0, false}, {Uint8, 255, 255, true}, {Uint8, 256, 0, false}, {Uint8, -1, 0, false},
		{Bool, 1, 0, false},
	} {
		datum, fits := c.kind.FromNumber(c.number)
		if fits != c.fits || c.kind.Number(datum) != c.want {
			t.Errorf("%v of %v: got %v, %v", c.kind, c.number, c.kind.Number(datum), fits)
		}
	}
}

func TestBadDefinitionsNameTheCause(t *testing.T) {
	w := NewWorld()
	for want, fields := range map[string][]Field{
		"needs a name":       {{}},
		"two fields named":   {{Name: "x"}, {Name: "x"}},
		"unknown type":       {{Name: "x", Kind: 99}},
		"only a ref":         {{Name: "x", Cascade: true}},
		"needs 1 to 256":     {{Name: "x", Kind: Enum}},
		"only an enum":       {{Name: "x", Names: []string{"a"}}},
		`"a" twice`:          {{Name: "x", Kind: Enum, Names: []string{"a", "a"}}},
		"have the default 2": {{Name: "x", Kind: Bool, Default: Datum{Bits: 2}}},
	} {
		errorWith(t, second(w.Define(Definition{Name: "c", Fields: fields})), want, `"c"`)
	}
	errorWith(t, second(w.Define(Definition{})), "needs a name")
	c := define(w, "c", false, Field{Name: "speed"})
	errorWith(t, second(w.Define(Definition{Name: "c"})), "already defined")
	errorWith(t, second(c.FieldNumber("sped")), `did you mean "speed"`)
}
