package syntax

import (
	"strings"
	"unicode/utf8"
)

// foreign lists other languages' syntax, longest spelling first, and what to
// write instead.
var foreign = []struct{ spelling, advice string }{
	{"..=", "Lua has no ..=; write x = x .. y"},
	{"===", "Lua has no ===; write =="},
	{"!=", "Lua has no !=; write ~="},
	{"<>", "Lua has no <>; write ~="},
	{"+=", "Lua has no +=; write x = x + y"},
	{"-=", "Lua has no -=; write x = x - y"},
	{"*=", "Lua has no *=; write x = x * y"},
	{"/=", "Lua has no /=; write x = x / y"},
	{"%=", "Lua has no %=; write x = x % y"},
	{"^=", "Lua has no ^=; write x = x ^ y"},
	{"++", "Lua has no ++; write x = x + 1"},
	{"**", "Lua has no **; write x ^ y"},
	{"&&", "Lua has no &&; write and"},
	{"||", "Lua has no ||; write or"},
	{"//", "Lua 5.1 has no //; write math.floor(a / b) to divide, or -- to start a comment"},
	{"/*", "Lua has no /* */; write --[[ ]] around a comment"},
	{"<<", "Lua 5.1 has no bitwise operators; for a << n write a * 2^n"},
	{">>", "Lua 5.1 has no bitwise operators; for a >> n write math.floor(a / 2^n)"},
	{"&", "Lua 5.1 has no bitwise operators; for a & 255 write a % 256, and to test bit n, math.floor(a / 2^n) % 2 == 1"},
	{"|", "Lua 5.1 has no bitwise operators; for a | b with no bits in common write a + b"},
	{"~", "Lua 5.1 has no bitwise operators; write ~= for not equal, and -1 - a for ~a"},
	{"!", "Lua has no !; write not"},
	{"?", "Lua has no ?:; write condition and a or b"},
}

// advice explains the unexpected token, if it belongs to a known habit. The
// habit's first character may have been read already, as the first / of //.
func (p *parser) advice() string {
	text := p.lexer.text
	starts := []int{p.token.start}
	if p.previous.end == p.token.start && p.previous.kind != "" {
		starts = []int{p.previous.start, p.token.start}
	}
	for _, start := range starts {
		for _, habit := range foreign {
			if strings.HasPrefix(text[start:], habit.spelling) {
				return habit.advice
			}
		}
	}
	switch {
	case p.token.kind == "<" && p.previous.kind == nameToken && p.following() == nameToken:
		return "Lua 5.1 has no <const> or <close>; write a plain local: local x = 1"
	case p.previous.kind == nameToken && p.previous.value == "continue":
		return "Lua has no continue; write goto continue, and ::continue:: at the end of the loop's body"
	case p.token.kind[0] >= utf8.RuneSelf:
		return "outside strings and comments, write plain ASCII letters, spaces and quotes"
	}
	return ""
}
