package main

import (
	"fmt"
	"slices"
	"time"
)

// A contender runs some ticks and says how long they took.
type contender struct {
	name string
	run  func(ticks int) time.Duration
}

func timed(name string, tick func()) contender {
	return contender{name, func(ticks int) time.Duration {
		began := time.Now()
		for range ticks {
			tick()
		}
		return time.Since(began)
	}}
}

// contest times the contenders in turns, so that all meet the same noise. It
// prints each one's median time for a visit, and the median of its ratios to the first.
func contest(visits, ticks int, contenders ...contender) {
	times, ratios := make([][]float64, len(contenders)), make([][]float64, len(contenders))
	for round := -1; round < *rounds; round++ {
		for i, c := range contenders {
			perVisit := float64(c.run(ticks)) / float64(ticks*visits)
			if round >= 0 {
				times[i] = append(times[i], perVisit)
				ratios[i] = append(ratios[i], perVisit/times[0][round])
			}
		}
	}
	for i, c := range contenders {
		fmt.Printf("  %-28s %9.2f ns  %6.2f\n", c.name, percentile(times[i], 50), percentile(ratios[i], 50))
	}
}

func percentile(values []float64, percent int) float64 {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*percent/100]
}
