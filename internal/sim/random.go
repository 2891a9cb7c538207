package sim

import (
	"errors"
	"math"
	"time"

	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/plain"
)

// Stream is the draws of one call, or of one entity in a pass.
type Stream struct {
	Key   keyed.Key
	Draws uint64
	// passes and samples are counted apart, so that neither shifts a draw.
	passes, samples uint64
}

// Draw returns the next number in [0, 1).
func (s *Stream) Draw() float64 {
	s.Draws++
	return s.Key.Float(s.Draws - 1)
}

// nextPass numbers passes within the stream that starts them, so a nested pass
// does not depend on what other entities did.
func (s *Stream) nextPass() keyed.Key {
	s.passes++
	return s.Key.With(s.passes)
}

// nextSample is the key of a sample that is taken without a pass. No pass is number 0.
func (s *Stream) nextSample() keyed.Key {
	s.samples++
	return s.Key.With(0).With(s.samples)
}

// SeedOf maps the argument of math.randomseed to a seed. A whole number means
// what it does in the config.
func SeedOf(x float64) uint64 {
	if x == math.Trunc(x) && math.Abs(x) < 1<<63 {
		return uint64(int64(x))
	}
	return math.Float64bits(plain.Number(x))
}

// invocation is the run of a system, startup, shutdown or test that is under way.
type invocation struct {
	name   string
	stream Stream
	system *System
	// tally sums the outermost passes, and takes the mode of the busiest.
	tally   Outcome
	busiest uint64
	vector  time.Duration // see Times
}

// Stream returns the stream that math.random draws from now.
func (w *Simulation) Stream() *Stream { return &w.call.stream }

// Reseed replaces the seed and restarts the stream of this call.
func (w *Simulation) Reseed(seed uint64) error {
	if w.InPass() {
		return errors.New("math.randomseed cannot be called inside a pass; call it in a startup")
	}
	w.Seed = seed
	w.call.stream = Stream{Key: keyed.ForCall(seed, w.Tick, w.call.name)}
	return nil
}

// beginCall returns the call that it interrupts, which the caller puts back.
func (w *Simulation) beginCall(name string) invocation {
	w.ArenasMayHaveChanged()
	outer := w.call
	w.call = invocation{name: name, stream: Stream{Key: keyed.ForCall(w.Seed, w.Tick, name)}}
	return outer
}

// Within runs work as a call of that name, with its own random stream.
func (w *Simulation) Within(name string, work func() error) error {
	defer func(outer invocation) { w.call = outer }(w.beginCall(name))
	return work()
}
