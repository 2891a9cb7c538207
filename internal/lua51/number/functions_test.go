package number

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/lua51/reference"
)

// samples returns special values, then numbers of many sizes.
func samples(stream uint64) []float64 {
	values := []float64{0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 10, 1e15, 1e22, 1e300, -1e300, 1e-300, 5e-324, 709.7, 710.4, -745,
		math.Pi, math.Pi / 2, math.Pi / 4, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	key := keyed.Key(stream)
	for i := range uint64(1500) {
		exponent := []int{0, 1, 2, 4, 8, -3, -20, 25, 50, 300}[i%10]
		values = append(values, math.Ldexp(key.Float(i)-0.5, exponent+1))
	}
	return values
}

// calls visits every function of the library with every sample.
func calls(visit func(name string, result float64, arguments ...float64)) {
	for _, name := range slices.Sorted(maps.Keys(Unary)) {
		for _, x := range samples(1) {
			visit(name, Unary[name](x), x)
		}
	}
	firsts, seconds := samples(2), samples(3)
	for _, name := range []string{"atan2", "fmod", "max", "min", "pow"} {
		for i, a := range firsts {
			partners := []float64{seconds[i], seconds[i*7%len(seconds)], float64(i%41 - 20)}
			if i < 26 {
				partners = seconds[:26]
			}
			for _, b := range partners {
				visit(name, Binary[name](a, b), a, b)
			}
		}
	}
}

func TestFunctionsAgreeWithC(t *testing.T) {
	var input strings.Builder
	calls(func(name string, _ float64, arguments ...float64) {
		fmt.Fprintln(&input, name, arguments[0], arguments[len(arguments)-1])
	})
	lines := strings.Fields(reference.Run(t, `for name, a, b in ([[`+input.String()+`]]):gmatch("(%S+) (%S+) (%S+)") do
		print((("%.17g"):format(math[name](tonumber(a), tonumber(b))):gsub("-nan", "nan"))) end`))
	calls(func(name string, got float64, arguments ...float64) {
		want, _ := Parse(lines[0])
		lines = lines[1:]
		// C's own hyperbolic functions and log10 may be two units off.
		allowed := int64(1)
		if strings.HasSuffix(name, "h") || name == "log10" {
			allowed = 2
		}
		apart := int64(math.Float64bits(got) - math.Float64bits(want))
		if math.IsNaN(got) != math.IsNaN(want) || !math.IsNaN(got) && max(apart, -apart) > allowed {
			t.Errorf("%s%v = %v, want %v", name, arguments, got, want)
		}
	})
}

func TestFunctionsGiveTheSameBitsOnEveryMachine(t *testing.T) {
	digest := fnv.New64a()
	calls(func(_ string, result float64, _ ...float64) { fmt.Fprintln(digest, result) })
	if got, want := digest.Sum64(), uint64(0x8f333bdead72bd0c); got != want {
		t.Errorf("digest of all results is %#x, want %#x", got, want)
	}
}

func TestExactResults(t *testing.T) {
	for n := -300; n <= 300; n++ {
		power, _ := Parse(fmt.Sprint("1e", n))
		if got := log10(power); got != float64(n) {
			t.Errorf("log10(%v) = %v", power, got)
		}
		if got := Pow(10, float64(n)); got != power && n >= -22 && n <= 22 {
			t.Errorf("10^%d = %v", n, got)
		}
		if got := Pow(2, float64(3*n)); got != math.Ldexp(1, 3*n) {
			t.Errorf("2^%d = %v", 3*n, got)
		}
	}
	for base := -30.0; base <= 30; base++ {
		for power, n := 1.0, 0.0; math.Abs(power) < 1<<53 && n < 60; power, n = power*base, n+1 {
			if got := Pow(base, n); got != power {
				t.Errorf("%v^%v = %v, want %v", base, n, got, power)
			}
		}
	}
}

func TestNoFunctionShowsTheSignOfZero(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	same := func(a, b float64) bool {
		return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
	}
	calls(func(name string, result float64, arguments ...float64) {
		if same(result, minusZero) {
			t.Errorf("%s%v is -0", name, arguments)
		}
	})
	for name, f := range Unary {
		if !same(f(minusZero), f(0)) {
			t.Errorf("%s tells -0 from 0", name)
		}
	}
	for _, functions := range []map[string]func(a, b float64) float64{Binary, Operators} {
		for name, f := range functions {
			for _, x := range samples(1)[:26] {
				if !same(f(minusZero, x), f(0, x)) || !same(f(x, minusZero), f(x, 0)) {
					t.Errorf("%s tells -0 from 0 beside %v", name, x)
				}
			}
		}
	}
}

func BenchmarkUnary(b *testing.B) {
	for _, name := range []string{"atan", "exp", "log", "sin"} {
		b.Run(name, func(b *testing.B) {
			for f, x := Unary[name], 0.1; b.Loop(); x += 1e-7 {
				f(x)
			}
		})
	}
}

func TestRemainderIsExact(t *testing.T) {
	for _, a := range samples(4) {
		for _, b := range samples(5)[:200] {
			// Near a multiple, the quotient may round up.
			for _, a := range []float64{a, math.Nextafter(b*math.Floor(a), 0)} {
				if got, want := remainder(a, b), Canonical(math.Mod(a, b)); math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Fatalf("remainder(%v, %v) = %v, want %v", a, b, got, want)
				}
			}
		}
	}
}
