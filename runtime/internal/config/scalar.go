package config

import (
	"errors"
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
	numberForm  = regexp.MustCompile(`^([+-]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?) ?([a-z%]*)$`)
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
		return nil, ambiguous(text)
	}
	return nil, fmt.Errorf("%q is not %s", text, wanted)
}

func ambiguous(text string) error {
	return fmt.Errorf("%q is ambiguous; write thousands as 1000, 1_000 or 1k, and fractions as 1.5", text)
}

// ParseCount reads a whole number of zero or more: 1000000, 1_000_000, 1e6, 1M or 1000k.
func ParseCount(text string) (uint64, error) {
	number, err := parseExact(text, countUnits, "a count such as 1000, 1_000, 1e3 or 1k")
	switch {
	case err != nil:
		return 0, err
	case dottedThousands.MatchString(text):
		return 0, ambiguous(text)
	case number.Sign() < 0:
		return 0, fmt.Errorf("%s is negative", text)
	case !number.IsInt():
		return 0, fmt.Errorf("%s is a fraction; it must be a whole number", text)
	case !number.Num().IsUint64():
		return 0, fmt.Errorf("%s is too large", text)
	}
	return number.Num().Uint64(), nil
}

func countBetween(least, most uint64) func(string) (any, error) {
	return func(text string) (any, error) {
		count, err := ParseCount(text)
		if err == nil && (count < least || count > most) {
			err = fmt.Errorf("%s is out of range; it must be from %d to %d", text, least, most)
		}
		return int(count), err
	}
}

func parseCapacity(text string) (any, error) {
	switch strings.ToLower(text) {
	case "none", "null", "~":
		return 0, nil
	}
	return countBetween(0, maxCount)(text)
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

func parseTimeout(text string) (any, error) {
	duration, err := time.ParseDuration(strings.ReplaceAll(strings.ToLower(text), " ", ""))
	if err != nil || groupedForm.MatchString(text) {
		number, err := parseExact(text, secondUnits, "a time such as 10s, 500ms or 2m")
		if err != nil {
			return nil, err
		}
		seconds, _ := number.Float64()
		duration = time.Duration(math.Ceil(max(min(seconds, 1e9), -1) * 1e9))
	}
	switch {
	case duration < 0:
		return nil, fmt.Errorf("%s is negative", text)
	case duration > 1000*time.Hour:
		return nil, fmt.Errorf("%s is too long; 0 turns the timeout off", text)
	}
	return duration, nil
}

func parseNumber(text string) (any, error) {
	number, err := parseExact(text, countUnits, "a number")
	if err != nil {
		return nil, err
	}
	value, _ := number.Float64()
	if math.IsInf(value, 0) {
		return nil, fmt.Errorf("%s is too large", text)
	}
	return value, nil
}

func parseBool(text string) (any, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return nil, fmt.Errorf("%q is not true or false (or yes, no, on, off)", text)
}

// parseSweep returns "tick", "manual" or a share as a float64.
func parseSweep(text string) (any, error) {
	if word := strings.ToLower(text); word == "tick" || word == "manual" {
		return word, nil
	}
	digits, percent := strings.CutSuffix(text, "%")
	number, err := parseExact(digits, map[string]int64{"": 1}, `"tick", "manual" or a share such as 0.25`)
	if err != nil {
		return nil, err
	}
	if percent {
		number.Mul(number, big.NewRat(1, 100))
	}
	share, _ := number.Float64()
	if share <= 0 || share > 1 {
		return nil, fmt.Errorf("%s is out of range; a share of tombstones is above 0 and at most 1, such as 0.25", text)
	}
	return share, nil
}

func parseName(text string) (any, error) {
	if text == "" {
		return nil, errors.New("the name is empty")
	}
	return text, nil
}
