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

const formatFlags = "-+ #0"

// conversion is one % item of C's printf.
type conversion struct {
	flags     string
	width     int
	precision int // -1 if not given
	verb      byte
}

func (b *Library) format(l *lua.LState) int {
	rest, result := argument.String(l, 1), b.newBuffer()
	for n := 1; ; {
		before, after, found := strings.Cut(rest, "%")
		if result.add(before); !found {
			return argument.Return(l, result.value())
		}
		if strings.HasPrefix(after, "%") {
			result.add("%")
			rest = after[1:]
			continue
		}
		if n++; n > l.GetTop() {
			argument.Bad(l, n, "no value")
		}
		var c conversion
		rest = c.parse(l, after)
		result.add(c.apply(l, n))
	}
}

func (c *conversion) parse(l *lua.LState, text string) (rest string) {
	rest = strings.TrimLeft(text, formatFlags)
	if c.flags = text[:len(text)-len(rest)]; len(c.flags) > len(formatFlags) {
		argument.Fail(l, "invalid format (repeated flags)")
	}
	c.precision = -1
	if c.width, rest = twoDigits(l, rest); strings.HasPrefix(rest, ".") {
		c.precision, rest = twoDigits(l, rest[1:])
	}
	if rest == "" {
		argument.Fail(l, "invalid option '%%' to 'format'")
	}
	c.verb = rest[0]
	return rest[1:]
}

func twoDigits(l *lua.LState, text string) (value int, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(rest)]
	if len(digits) > 2 {
		argument.Fail(l, "invalid format (width or precision too long)")
	}
	for _, digit := range digits {
		value = value*10 + int(digit-'0')
	}
	return value, rest
}

func (c *conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

func (c *conversion) apply(l *lua.LState, n int) string {
	switch c.verb {
	case 'c':
		return c.pad("", string([]byte{byte(argument.Int(l, n))}), false)
	case 'd', 'i':
		value := toInt64(argument.Number(l, n))
		return c.integer(c.sign(value < 0), strings.TrimPrefix(strconv.FormatInt(value, 10), "-"))
	case 'o', 'u', 'x', 'X':
		return c.unsigned(argument.Number(l, n))
	case 'e', 'E', 'f', 'g', 'G':
		return c.float(argument.Number(l, n))
	case 'q':
		return `"` + quoter.Replace(argument.String(l, n)) + `"`
	case 's':
		text := argument.String(l, n)
		if c.precision >= 0 {
			text = text[:min(c.precision, len(text))]
		}
		return c.pad("", text, false)
	}
	argument.Fail(l, "invalid option '%%%c' to 'format'", c.verb)
	return ""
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
	case c.has('-'):
		return prefix + text + strings.Repeat(" ", room)
	case c.has('0') && mayUseZeros:
		return prefix + strings.Repeat("0", room) + text
	}
	return strings.Repeat(" ", room) + prefix + text
}
