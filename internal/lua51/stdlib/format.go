package stdlib

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/number"
)

const (
	formatFlags = "-+ #0"
	numberVerbs = "cdiouxXeEfgG"
)

// conversion is one % item of C's printf.
type conversion struct {
	flags     string
	width     int
	precision int // -1 if not given
	verb      byte
}

func (b *Library) format(l *lua.LState) int {
	rest, result := argument.String(l, 1), b.newBuffer()
	for n := 2; ; n++ {
		var found bool
		if rest, found = result.addUpToConversion(rest); !found {
			return argument.Return(l, result.value())
		}
		if n > l.GetTop() {
			argument.Bad(l, n, "no value")
		}
		var c conversion
		var problem string
		switch rest, problem = c.parse(rest); {
		case problem != "":
			argument.Fail(l, "%s", problem)
		case c.verb == 's':
			result.add(c.text(argument.String(l, n)))
		case c.verb == 'q':
			result.add(`"` + quoter.Replace(argument.String(l, n)) + `"`)
		case strings.IndexByte(numberVerbs, c.verb) < 0:
			argument.Fail(l, "invalid option '%%%c' to 'format'", c.verb)
		default:
			c.addNumber(&result, argument.Number(l, n))
		}
	}
}

// addUpToConversion returns what follows the next % that is not doubled.
func (b *buffer) addUpToConversion(text string) (rest string, found bool) {
	for {
		before, after, found := strings.Cut(text, "%")
		if b.add(before); !found || !strings.HasPrefix(after, "%") {
			return after, found
		}
		b.add("%")
		text = after[1:]
	}
}

func (c *conversion) parse(text string) (rest, problem string) {
	rest = text
	for rest != "" && strings.IndexByte(formatFlags, rest[0]) >= 0 {
		rest = rest[1:]
	}
	if c.flags = text[:len(text)-len(rest)]; len(c.flags) > len(formatFlags) {
		return "", "invalid format (repeated flags)"
	}
	c.precision = -1
	if c.width, rest = twoDigits(rest); strings.HasPrefix(rest, ".") {
		c.precision, rest = twoDigits(rest[1:])
	}
	switch {
	case rest == "":
		return "", "invalid option '%' to 'format'"
	case isDigit(rest[0]):
		return "", "invalid format (width or precision too long)"
	}
	c.verb = rest[0]
	return rest[1:], ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func twoDigits(text string) (value int, rest string) {
	for i := 0; i < 2 && text != "" && isDigit(text[0]); i++ {
		value, text = value*10+int(text[0]-'0'), text[1:]
	}
	return value, text
}

func (c *conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

func (c *conversion) text(text string) string {
	if c.precision >= 0 {
		text = text[:min(c.precision, len(text))]
	}
	return c.pad("", text, false)
}

// addNumber reports whether the verb is one of numberVerbs.
func (c *conversion) addNumber(result *buffer, x float64) bool {
	switch c.verb {
	case 'c':
		result.add(c.pad("", string([]byte{byte(number.Int(x))}), false))
	case 'd', 'i':
		var digits [20]byte
		value := toInt64(x)
		if text := strconv.AppendInt(digits[:0], value, 10); c.flags == "" && c.width == 0 && c.precision < 0 {
			result.add(string(text))
		} else {
			result.add(c.integer(c.sign(value < 0), strings.TrimPrefix(string(text), "-")))
		}
	case 'o', 'u', 'x', 'X':
		result.add(c.unsigned(x))
	case 'e', 'E', 'f', 'g', 'G':
		result.add(c.float(x))
	default:
		return false
	}
	return true
}

// toInt64 gives what x86 does for a number out of range, on every machine.
func toInt64(x float64) int64 {
	if math.Abs(x) < 1<<63 {
		return int64(x)
	}
	return math.MinInt64
}

func (c *conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	}
	return ""
}

func (c *conversion) unsigned(x float64) string {
	value := uint64(toInt64(x))
	if x >= 1<<63 && x < 1<<64 {
		value = uint64(x)
	}
	switch {
	case c.verb == 'u':
		return c.integer("", strconv.FormatUint(value, 10))
	case c.verb == 'o':
		digits := strconv.FormatUint(value, 8)
		if c.has('#') && value != 0 {
			digits = "0" + digits
		} else if c.has('#') && c.precision == 0 {
			c.precision = 1
		}
		return c.integer("", digits)
	case c.has('#') && value != 0:
		return c.cased(c.integer("0x", strconv.FormatUint(value, 16)))
	}
	return c.cased(c.integer("", strconv.FormatUint(value, 16)))
}

func (c *conversion) integer(prefix, digits string) string {
	if c.precision == 0 && digits == "0" {
		digits = ""
	}
	return c.pad(prefix, strings.Repeat("0", max(c.precision-len(digits), 0))+digits, c.precision < 0)
}

func (c *conversion) float(x float64) string {
	sign, verb, size := c.sign(x < 0), c.verb|('a'-'A'), math.Abs(x)
	if c.precision < 0 {
		c.precision = 6
	}
	if verb == 'g' {
		c.precision = max(c.precision, 1)
	}
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return c.cased(c.pad(sign, number.Format(size), false))
	case c.has('#'):
		return c.cased(c.pad(sign, withPoint(size, verb, c.precision), true))
	}
	return c.cased(c.pad(sign, strconv.FormatFloat(size, verb, c.precision, 64), true))
}

// withPoint keeps the decimal point and trailing zeros, as the # flag asks.
func withPoint(x float64, verb byte, precision int) string {
	if verb == 'g' {
		verb, precision = 'e', precision-1
		_, power, _ := strings.Cut(strconv.FormatFloat(x, verb, precision, 64), "e")
		if exponent, _ := strconv.Atoi(power); exponent >= -4 && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	return fmt.Sprintf("%#.*"+string(rune(verb)), precision, x)
}

func (c *conversion) cased(text string) string {
	if c.verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

// pad counts bytes, where Go's fmt would count characters.
func (c *conversion) pad(prefix, text string, mayUseZeros bool) string {
	room := max(c.width-len(prefix)-len(text), 0)
	switch {
	case room == 0:
		return prefix + text
	case c.has('-'):
		return prefix + text + strings.Repeat(" ", room)
	case c.has('0') && mayUseZeros:
		return prefix + strings.Repeat("0", room) + text
	}
	return strings.Repeat(" ", room) + prefix + text
}
