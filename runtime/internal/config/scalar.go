package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/quantity"
)

// untyped lets parsers of different types stand in one table.
func untyped[T any](parse func(string) (T, error)) func(string) (any, error) {
	return func(text string) (any, error) { return parse(text) }
}

var (
	parseBool    = untyped(quantity.ParseSwitch)
	parseNumber  = untyped(quantity.ParseNumber)
	parseBytes   = untyped(quantity.ParseBytes)
	parseTimeout = untyped(quantity.ParseDuration)
)

func countBetween(least, most uint64) func(string) (any, error) {
	return func(text string) (any, error) {
		count, err := quantity.ParseCount(text)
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
	return countBetween(0, arena.MaxCapacity)(text)
}

// parseSweep returns "tick", "manual" or a share as a float64.
func parseSweep(text string) (any, error) {
	if word := strings.ToLower(text); word == "tick" || word == "manual" {
		return word, nil
	}
	share, err := quantity.ParseShare(text)
	if err != nil {
		return nil, fmt.Errorf(`%w, or "tick" or "manual"`, err)
	}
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
