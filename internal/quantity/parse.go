// Package quantity reads counts, sizes, times and switches as people type them,
// and writes them as people read them. A form that means different things in
// different countries, such as 1,000, is refused and never guessed at.
package quantity

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// The exponent is short so that no input makes a huge big.Rat.
	numberForm  = regexp.MustCompile(`^([+-]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?) ?([a-z]*)$`)
	hexForm     = regexp.MustCompile(`^[+-]?0x[0-9a-f]{1,16}$`)
	groupedForm = regexp.MustCompile(`^[+-]?\d+(?:\.\d+)*(?:[,'’ \x{a0}\x{202f}]\d+|\.\d+\.\d+)`)
	// Half the world writes a thousand as 1.000.
	dottedThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)

	countUnits = map[string]int64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9}
	byteUnits  = map[string]int64{
		"": 1, "b": 1,
		"k": 1e3, "kb": 1e3, "ki": 1 << 10, "kib": 1 << 10,
		"m": 1e6, "mb": 1e6, "mi": 1 << 20, "mib": 1 << 20,
		"g": 1e9, "gb": 1e9, "gi": 1 << 30, "gib": 1 << 30,
		"t": 1e12, "tb": 1e12, "ti": 1 << 40, "tib": 1 << 40,
	}
	secondUnits = map[string]int64{"": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1, "min": 60, "minute": 60, "minutes": 60}
)

// parseExact reads a number and its unit without rounding. A leading zero does
// not make it octal. The error says that the text is not `wanted`.
func parseExact(text string, units map[string]int64, wanted string) (*big.Rat, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	digits, scale := "", int64(1)
	if hexForm.MatchString(lower) {
		digits = lower
	} else if match := numberForm.FindStringSubmatch(lower); match != nil && units[match[2]] != 0 {
		digits, scale = strings.ReplaceAll(match[1], "_", ""), units[match[2]]
	}
	if number, ok := new(big.Rat).SetString(digits); ok {
		return number.Mul(number, big.NewRat(scale, 1)), nil
	}
	if groupedForm.MatchString(lower) {
		return nil, Ambiguous(text)
	}
	return nil, fmt.Errorf("%q is not %s", text, wanted)
}

// Ambiguous is the error for a number whose separators could be read two ways.
func Ambiguous(text string) error {
	return fmt.Errorf("%q is ambiguous; write thousands as 1000, 1_000 or 1k, and fractions as 1.5", text)
}

// ParseCount reads a whole number of zero or more: 1000000, 1_000_000, 1e6, 1M or 1000k.
func ParseCount(text string) (uint64, error) {
	number, err := parseExact(text, countUnits, "a count such as 1000, 1_000, 1e3 or 1k")
	switch {
	case err != nil:
		return 0, err
	case dottedThousands.MatchString(text):
		return 0, Ambiguous(text)
	case number.Sign() < 0:
		return 0, fmt.Errorf("%s is negative", text)
	case !number.IsInt():
		return 0, fmt.Errorf("%s is a fraction; it must be a whole number", text)
	case !number.Num().IsUint64():
		return 0, fmt.Errorf("%s is too large", text)
	}
	return number.Num().Uint64(), nil
}

// ParseBytes reads a size such as 500MB or 4GiB.
func ParseBytes(text string) (uint64, error) {
	number, err := parseExact(text, byteUnits, "a size such as 500MB or 4GB")
	if err != nil {
		return 0, err
	}
	size, _ := number.Float64()
	_, noUnit := strconv.ParseFloat(text, 64)
	switch {
	case size < 0:
		return 0, fmt.Errorf("%s is negative", text)
	case size >= math.MaxInt64:
		return 0, fmt.Errorf("%s is too large", text)
	case size > 0 && (size < 1 || size < 1e5 && noUnit == nil):
		return 0, fmt.Errorf("%s would be a number of bytes; add a unit, as in 500MB or 4GB", text)
	}
	return uint64(size), nil
}

// ParseDuration reads a time such as 10s or 1m30s. A bare number is in seconds.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(strings.ReplaceAll(strings.ToLower(text), " ", ""))
	if err != nil || groupedForm.MatchString(text) {
		number, err := parseExact(text, secondUnits, "a time such as 10s, 500ms or 2m")
		if err != nil {
			return 0, err
		}
		seconds, _ := number.Float64()
		duration = time.Duration(math.Ceil(max(min(seconds, 1e9), -1) * 1e9))
	}
	switch {
	case duration < 0:
		return 0, fmt.Errorf("%s is negative", text)
	case duration > 1000*time.Hour:
		return 0, fmt.Errorf("%s is too long", text)
	}
	return duration, nil
}

// ParseNumber reads any finite number, in the spellings of a count.
func ParseNumber(text string) (float64, error) {
	number, err := parseExact(text, countUnits, "a number")
	if err != nil {
		return 0, err
	}
	value, _ := number.Float64()
	if math.IsInf(value, 0) {
		return 0, fmt.Errorf("%s is too large", text)
	}
	return value, nil
}

// ParseShare reads a fraction of a whole: 0.25 or 25%.
func ParseShare(text string) (float64, error) {
	digits, percent := strings.CutSuffix(text, "%")
	number, err := parseExact(digits, map[string]int64{"": 1}, "a share such as 0.25")
	if err != nil {
		return 0, err
	}
	if percent {
		number.Mul(number, big.NewRat(1, 100))
	}
	share, _ := number.Float64()
	return share, nil
}

// ParseSwitch reads true, yes or on, or their opposites, in any letter case.
func ParseSwitch(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is not true or false (or yes, no, on, off)", text)
}
