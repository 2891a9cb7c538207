package lua51

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/internal/lua51/profile"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// A sample of a deep stack keeps this many frames at each end.
const sampledFrames = 24

// sampler is idle until StartSampling. Samples are taken when running code polls
// its limits, so they cost nothing otherwise.
type sampler struct {
	timer *profile.Timer
	tree  *profile.Tree
	stack []profile.Frame
}

// StartSampling makes SampleInto and Charge take effect.
func (s *State) StartSampling() {
	if s.sampler.timer == nil {
		s.sampler.timer = profile.StartTimer(s.guard.Nudge)
		s.loop.Sampling = true
	}
}

// SampleInto sends samples to tree, which may be nil, and returns the tree to go back to.
func (s *State) SampleInto(tree *profile.Tree) (outer *profile.Tree) {
	s.Charge(nil)
	outer, s.sampler.tree = s.sampler.tree, tree
	return outer
}

// Charge takes a sample if one is due. For compiled code that has no frames, lines
// divides the time; its stacks go on from the frames that there are.
func (s *State) Charge(lines []profile.Weighted) {
	if s.sampler.timer != nil && s.sampler.timer.Due() {
		s.sample(lines)
	}
}

func (s *State) sample(lines []profile.Weighted) {
	defer s.Clock().Switch(s.Clock().Switch(false))
	s.guard.Settle()
	spent := s.sampler.timer.Take()
	if s.sampler.tree == nil {
		return
	}
	stack := s.sampler.stack[:0]
	for thread := s.L.G.CurrentThread; thread != nil; thread = thread.Parent {
		for frame := range trace.Frames(thread) {
			// Before a function's first instruction, the time is still its caller's.
			if running := frame == vm.Current(s.L.G.CurrentThread); !frame.Fn.IsG && (!running || frame.Pc > 1) {
				stack = append(stack, sampled(frame, running))
			}
			if len(stack) == 4*sampledFrames {
				stack = slices.Delete(stack, sampledFrames, 3*sampledFrames)
			}
		}
	}
	s.sampler.tree.Under(stack).Divide(spent, lines)
	s.sampler.stack = stack
}

func sampled(frame *vm.Frame, running bool) profile.Frame {
	proto := frame.Fn.Proto
	at := profile.Frame{Function: trace.Name(frame).Name, File: proto.SourceName, Line: frame.Line()}
	if at.Function == "" || at.Function == "?" {
		at.Function = fmt.Sprintf("%s:%d", proto.SourceName, proto.LineDefined)
	}
	if running { // it polls before an instruction, so the time went to the one before
		at.Line = proto.DbgSourcePositions[frame.Pc-2]
	}
	return at
}
