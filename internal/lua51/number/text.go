// Package number is Lua 5.1's arithmetic and number text, with the same bits on
// every machine. There is one zero and one NaN: no result depends on their sign.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Format writes x as C's "%.14g" does.
func Format(x float64) string {
	var buffer [32]byte
	return string(Append(buffer[:0], x))
}

// Append appends Format(x) to text.
func Append(text []byte, x float64) []byte {
	switch {
	case math.Abs(x) < 1e14 && x == math.Trunc(x):
		return strconv.AppendInt(text, int64(x), 10)
	case math.IsNaN(x):
		return append(text, "nan"...)
	case math.IsInf(x, 1):
		return append(text, "inf"...)
	case math.IsInf(x, -1):
		return append(text, "-inf"...)
	}
	return strconv.AppendFloat(text, x, 'g', 14, 64)
}

// Spaces are the characters that C's isspace accepts.
const Spaces = " \t\n\v\f\r"

// Parse reads a decimal or hexadecimal number as tonumber does.
func Parse(text string) (float64, bool) {
	text = strings.Trim(text, Spaces)
	if strings.Contains(text, "_") {
		return 0, false
	}
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, false
	}
	return Canonical(x), true
}

// Canonical turns -0 into 0.
func Canonical(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}
