package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/ncsrun/ncs/internal/lua51/number"
)

// The kind of a keyword or symbol is its own text.
const (
	endOfFile   = "<eof>"
	nameToken   = "<name>"
	numberToken = "<number>"
	stringToken = "<string>"
)

var keywords = map[string]bool{
	"and": true, "break": true, "do": true, "else": true, "elseif": true, "end": true, "false": true,
	"for": true, "function": true, "if": true, "in": true, "local": true, "nil": true, "not": true,
	"or": true, "repeat": true, "return": true, "then": true, "true": true, "until": true, "while": true,
}

var longSymbols = []string{"...", "..", "==", "~=", "<=", ">=", "::"}

type token struct {
	kind       string
	value      string // of a name, number or string
	start, end int
	line       int // where it ends
}

type lexer struct {
	text     string
	position int
	line     int
}

// peek returns the byte at an offset from the position, or 0 past the end.
func (l *lexer) peek(offset int) byte {
	if l.position+offset < len(l.text) {
		return l.text[l.position+offset]
	}
	return 0
}

func (l *lexer) atEnd() bool     { return l.position >= len(l.text) }
func (l *lexer) atNewline() bool { return l.peek(0) == '\n' || l.peek(0) == '\r' }

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// newline passes "\n", "\r", "\r\n" or "\n\r".
func (l *lexer) newline() {
	first := l.peek(0)
	l.position++
	if l.atNewline() && l.peek(0) != first {
		l.position++
	}
	l.line++
}

func (l *lexer) next() token {
	l.skipBlanks()
	t := token{start: l.position}
	switch c := l.peek(0); {
	case l.atEnd():
		t.kind = endOfFile
	case isLetter(c):
		l.skipWord()
		t.kind, t.value = nameToken, l.text[t.start:l.position]
		if keywords[t.value] {
			t.kind = t.value
		}
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		t.kind, t.value = numberToken, l.numeral()
	case c == '"', c == '\'':
		t.kind, t.value = stringToken, l.quoted()
	case l.bracketLevel() >= 0:
		t.kind, t.value = stringToken, l.long("string")
	default:
		t.kind = l.symbol()
	}
	t.end, t.line = l.position, l.line
	return t
}

func (l *lexer) skipBlanks() {
	for !l.atEnd() {
		switch c := l.peek(0); {
		case l.atNewline():
			l.newline()
		case strings.IndexByte(number.Spaces, c) >= 0:
			l.position++
		case c == '-' && l.peek(1) == '-':
			l.position += 2
			l.skipComment()
		default:
			return
		}
	}
}

func (l *lexer) skipComment() {
	if l.bracketLevel() >= 0 {
		l.long("comment")
		return
	}
	for !l.atEnd() && !l.atNewline() {
		l.position++
	}
}

func (l *lexer) skipWord() {
	for isLetter(l.peek(0)) || isDigit(l.peek(0)) {
		l.position++
	}
}

func (l *lexer) symbol() string {
	rest := l.text[l.position:]
	for _, symbol := range longSymbols {
		if strings.HasPrefix(rest, symbol) {
			l.position += len(symbol)
			return symbol
		}
	}
	_, size := utf8.DecodeRuneInString(rest)
	l.position += size
	return rest[:size]
}

func (l *lexer) numeral() string {
	start := l.position
	for isDigit(l.peek(0)) || l.peek(0) == '.' {
		l.position++
	}
	if l.peek(0)|0x20 == 'e' && (l.peek(1) == '+' || l.peek(1) == '-') {
		l.position += 2
	}
	l.skipWord()
	text := l.text[start:l.position]
	if _, ok := number.Parse(text); !ok {
		Fail(l.line, "malformed number near '%s'", text)
	}
	return text
}

func (l *lexer) quoted() string {
	start, quote := l.position, l.peek(0)
	var value []byte
	for l.position++; l.peek(0) != quote; {
		switch c := l.peek(0); {
		case l.atEnd():
			Fail(l.line, "unfinished string near '<eof>'")
		case l.atNewline():
			Fail(l.line, "unfinished string near '%s'", shorten(l.text[start:l.position]))
		case c == '\\':
			l.position++
			value = append(value, l.escape())
		default:
			value = append(value, c)
			l.position++
		}
	}
	l.position++
	return string(value)
}

func (l *lexer) escape() byte {
	c := l.peek(0)
	if l.atNewline() {
		l.newline()
		return '\n'
	}
	if !isDigit(c) {
		l.position++
		if i := strings.IndexByte("abfnrtv", c); i >= 0 {
			return "\a\b\f\n\r\t\v"[i]
		}
		return c
	}
	code := 0
	for i := 0; i < 3 && isDigit(l.peek(0)); i++ {
		code = code*10 + int(l.peek(0)-'0')
		l.position++
	}
	if code > 255 {
		Fail(l.line, `escape sequence too large near '\%d'`, code)
	}
	return byte(code)
}

// bracketLevel counts the = signs of a long bracket that opens here, or gives -1.
func (l *lexer) bracketLevel() int {
	if l.peek(0) != '[' {
		return -1
	}
	level := 0
	for l.peek(1+level) == '=' {
		level++
	}
	if l.peek(1+level) != '[' {
		return -1
	}
	return level
}

func (l *lexer) long(what string) string {
	level, opened := l.bracketLevel(), l.line
	closing := "]" + strings.Repeat("=", level) + "]"
	if l.position += level + 2; l.atNewline() {
		l.newline()
	}
	var value []byte
	for !strings.HasPrefix(l.text[l.position:], closing) {
		switch {
		case l.atEnd():
			Fail(l.line, "unfinished long %s near '<eof>' (it starts at line %d)", what, opened)
		case l.atNewline():
			l.newline()
			value = append(value, '\n')
		default:
			value = append(value, l.peek(0))
			l.position++
		}
	}
	l.position += len(closing)
	return string(value)
}

func shorten(text string) string {
	const longest = 60
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}
