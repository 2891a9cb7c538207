package runtime

import "cmp"

// host is what a script may ask of its runtime. It is a type of its own to keep
// these calls, which run in the middle of Lua, out of Runtime's methods.
type host struct{ runtime *Runtime }

func (h host) Start() error { return cmp.Or(h.runtime.start(), h.runtime.serveSlots()) }

func (h host) Step(ticks int) error {
	for range ticks {
		if err := cmp.Or(h.runtime.tick(), h.runtime.serveSlots()); err != nil {
			return err
		}
	}
	return nil
}

func (h host) Stats() any { return h.runtime.Report() }

func (h host) Stop(exitCode int) { h.runtime.Stop(exitCode) }

func (h host) Warn(message string) { h.runtime.log(Message{Kind: Warning, Text: message}) }
