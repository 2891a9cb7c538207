package quantity

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Count writes a count exactly, in groups of three: 1,234,567.
func Count[T ~int | ~int64 | ~uint64](count T) string {
	digits := strconv.FormatUint(uint64(count), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Short writes a count exactly, in the briefest form that [ParseCount] reads: 50M, 250K, 1234.
func Short(count int) string {
	switch {
	case count != 0 && count%1e6 == 0:
		return strconv.Itoa(count/1e6) + "M"
	case count != 0 && count%1e3 == 0:
		return strconv.Itoa(count/1e3) + "K"
	}
	return strconv.Itoa(count)
}

// Bytes writes a size to three digits: 1.25 MB.
func Bytes[T ~int | ~int64 | ~uint64](size T) string {
	return scaled(float64(size), "B", "kB", "MB", "GB", "TB")
}

// Duration writes a time to three digits: 1.25 ms. From a minute on it is in whole seconds.
func Duration(duration time.Duration) string {
	if duration >= time.Minute {
		return duration.Round(time.Second).String()
	}
	return scaled(float64(duration), "ns", "µs", "ms", "s")
}

func scaled(value float64, units ...string) string {
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	decimals := max(0, 2-int(math.Log10(max(value, 1))))
	digits := strconv.FormatFloat(value, 'f', decimals, 64)
	if decimals > 0 {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits + " " + units[0]
}
