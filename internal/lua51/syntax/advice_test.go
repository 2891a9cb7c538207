package syntax

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/ncsrun/ncs/internal/seeded"
)

func TestForeignSyntaxGetsAdvice(t *testing.T) {
	for source, want := range map[string]string{
		"x = a // b": "math.floor(a / b)", "// note": "-- to start a comment", "/* note */": "--[[ ]]",
		"x = a & 1": "no bitwise", "x = a | b": "no bitwise", "x = a ~ b": "no bitwise", "x = ~a": "no bitwise", "x = a << 2": "a * 2^n", "x = a>>2": "a / 2^n",
		"local x <const> = 1": "plain local", "local x<close> = f()": "plain local", "local x < const > = 1": "plain local",
		"if a != b then end": "write ~=", "x = a!=b": "write ~=", "if !a then end": "write not", "if a && b then end": "write and", "x = a || b": "write or",
		"x += 1": "x = x + y", "p.x-=1": "x = x - y", "t[1] *= 2": "x = x * y", "x /= 2": "x = x / y", "s ..= 'a'": "x = x .. y", "x++": "x = x + 1",
		"x = a ** 2": "x ^ y", "if a = b then end": "write ==", "if a === b then end": "write ==", "x = a ? b : c": "and a or b",
		"while a do continue end": "goto continue", "x = “a”": "plain ASCII", "x =\u00a01": "plain ASCII",
		"x = [[\n\n": "it starts at line 2", `x = "\300"`: "too large",
	} {
		_, err := Parse("\n" + source)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want advice with %q", source, err, want)
		}
	}
}

func TestAnyTextParsesOrFailsWithALine(t *testing.T) {
	pieces := append(strings.Fields(`a 1 ( ) { } [ ] [[ ]] [= = , ; . .. ... : :: - -- ' " \ \9 ^ ! é goto local function end if then for in do return`), " ", "\n", "\r", "\x00", "\xff")
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		_, err := Parse(source)
		if mistake, ok := errors.AsType[*Error](err); err != nil && (!ok || mistake.Line < 1) {
			t.Errorf("no line in %v", err)
		}
	})
}
