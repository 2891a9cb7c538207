package compile

import (
	"slices"

	"github.com/ncsrun/ncs/internal/kernel"
)

// maxLogged bounds, in words, what one batch may record. A loop that records
// more is left to the interpreter, which guards memory.
var maxLogged = 1 << 22

// An effect is a change outside the visited entity. A kernel only records it,
// and it is applied once the lane is known to have finished.
type effect struct {
	name string
	// apply takes the arguments of any number of lanes, one lane after another.
	apply  func(r *run, records []uint64)
	inLoop bool
	// independent is set while its order among other effects cannot matter.
	independent bool
}

// An effectLog holds what one batch recorded, call by call.
type effectLog struct {
	entries []logEntry
	lanes   []uint8
	words   []uint64
	sorted  []logEntry
}

// A logEntry is count lanes of one effect, each with width words.
type logEntry struct {
	effect           *effect
	lanesAt, wordsAt int32
	count, width     int32
}

// record emits an effect for the current lanes.
func (c *compiler) record(e *effect, args ...kernel.Value) {
	function := &kernel.Function{Name: e.name, Run: func(call *kernel.Call) {
		log := &workerOf(call).log
		if e.inLoop && len(log.words)+len(log.lanes) > maxLogged {
			call.Trap(call.Lanes[0])
			return
		}
		log.add(e, call)
	}}
	c.hasEffects, e.inLoop = true, c.loopDepth > 0
	if !e.inLoop {
		c.Call(function, c.now.mask, args...)
	} else {
		c.tryCall(function, "a loop makes very many changes", args...)
	}
}

func (l *effectLog) add(e *effect, call *kernel.Call) {
	count, width, at := len(call.Lanes), len(call.Args), len(l.words)
	l.entries = append(l.entries, logEntry{e, int32(len(l.lanes)), int32(at), int32(count), int32(width)})
	if count == 1 {
		l.lanes = append(l.lanes, call.Lanes[0]+uint8(call.Frame.Lane()))
	} else {
		l.lanes = append(l.lanes, call.Lanes...)
	}
	l.words = slices.Grow(l.words, count*width)[:at+count*width]
	for k, arg := range call.Args {
		words := l.words[at+k:]
		for i, lane := range call.Lanes {
			words[i*width] = arg[lane]
		}
	}
}

// drain visits the effects of the lanes below finished: lane by lane, and within
// a lane as they were recorded.
func (l *effectLog) drain(finished int, visit func(e *effect, records []uint64)) {
	run := func(e logEntry) { visit(e.effect, l.words[e.wordsAt:][:e.count*e.width]) }
	ordered, last, inOrder := l.entries[:0], uint8(0), true
	for _, e := range l.entries {
		lanes := l.lanes[e.lanesAt:][:e.count]
		for e.count > 0 && int(lanes[e.count-1]) >= finished {
			e.count--
		}
		switch {
		case e.count == 0:
		case e.effect.independent:
			run(e)
		default:
			inOrder, last = inOrder && last <= lanes[0], lanes[e.count-1]
			ordered = append(ordered, e)
		}
	}
	if !inOrder {
		ordered = l.sortByLane(ordered)
	}
	for _, e := range ordered {
		run(e)
	}
	l.entries, l.lanes, l.words = l.entries[:0], l.lanes[:0], l.words[:0]
}

// keep stores effects that are already in order, for replay.
func (l *effectLog) keep(e *effect, records []uint64) {
	l.entries = append(l.entries, logEntry{effect: e, wordsAt: int32(len(l.words)), width: int32(len(records))})
	l.words = append(l.words, records...)
}

func (l *effectLog) replay(visit func(e *effect, records []uint64)) {
	for _, e := range l.entries {
		visit(e.effect, l.words[e.wordsAt:][:e.width])
	}
	clear(l.entries)
	l.entries, l.words = l.entries[:0], l.words[:0]
}

// sortByLane splits entries into single lanes with a counting sort, which is stable.
func (l *effectLog) sortByLane(entries []logEntry) []logEntry {
	var next [kernel.Lanes + 1]int32
	for _, e := range entries {
		for _, lane := range l.lanes[e.lanesAt:][:e.count] {
			next[int(lane)+1]++
		}
	}
	for lane := range kernel.Lanes {
		next[lane+1] += next[lane]
	}
	l.sorted = slices.Grow(l.sorted[:0], int(next[kernel.Lanes]))[:next[kernel.Lanes]]
	for _, e := range entries {
		for i, lane := range l.lanes[e.lanesAt:][:e.count] {
			l.sorted[next[lane]] = logEntry{effect: e.effect, wordsAt: e.wordsAt + int32(i)*e.width, count: 1, width: e.width}
			next[lane]++
		}
	}
	return l.sorted
}
