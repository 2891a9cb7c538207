// Package keyed is the random source behind math.random. A draw is a pure
// function of a key and a count, so lanes, threads and the interpreter agree
// without sharing a generator.
package keyed

import (
	"math"

	"github.com/zeebo/xxh3"
)

// Key names one stream of draws.
type Key uint64

// The constants of a draw, for kernels that compute it themselves.
const (
	Golden = 0x9e3779b97f4a7c15
	Spread = 0xd1342543de82ef95

	firstFactor, secondFactor = 0xbf58476d1ce4e5b9, 0x94d049bb133111eb
)

// Rounds describes mix: each is x = (x ^ x>>Shift) * Factor.
var Rounds = [...]struct{ Shift, Factor uint64 }{{30, firstFactor}, {27, secondFactor}, {31, 1}}

// ForCall is the key of one call of a system or startup.
func ForCall(seed, tick uint64, name string) Key {
	return Key(mix(seed + Golden)).With(tick).With(xxh3.HashString(name))
}

// With derives a substream: a pass of a call, or an entity of a pass.
func (k Key) With(part uint64) Key { return Key(mix(uint64(k) ^ part*Spread)) }

// Bits returns draw number n of the stream, counting from 0.
func (k Key) Bits(n uint64) uint64 { return mix(uint64(k) + (n+1)*Golden) }

// Float returns draw number n as a number in [0, 1).
func (k Key) Float(n uint64) float64 { return float64(int64(k.Bits(n)>>11)) * 0x1p-53 }

// Between maps a draw r in [0, 1) to a whole number from low to high. Both
// bounds must be whole, with low <= high.
func Between(r, low, high float64) float64 { return math.Floor(r*(high-low+1)) + low }

// mix is the SplitMix64 finaliser.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * firstFactor
	x = (x ^ x>>27) * secondFactor
	return x ^ x>>31
}
