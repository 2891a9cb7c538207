package kernel

import (
	"cmp"
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/slack"
)

// An Effect is a change outside the visited entity's numbers. A kernel only
// records it, and it is applied once the lane is known to have finished.
type Effect struct {
	Name string
	At   sim.Position
	// Apply takes the operands of any number of lanes, one lane after another.
	Apply func(records []uint64) error
	// Order ascends through the function, and is equal within a loop.
	Order int

	// InLoop is set if a lane may make it many times, so a helper logs it. Any other
	// is left in columns, which does not interrupt a loop of machine code: Flags
	// has a byte that is 1 in each lane that made it, or is -1 if all do.
	InLoop   bool
	Flags    int
	Operands []Operand

	// Independent is set while its order among other effects cannot matter.
	Independent bool
	// Arena or Event is set if it changes that and nothing else.
	Arena *sim.Arena
	Event *sim.Event
}

// FreeEffects marks as independent each emit or change to an arena that no other
// effect can reach, so that many lanes' worth are applied together. Nothing in a
// pass reads events, a sum cannot fail or touch an arena, and the queue keeps no
// order between two arenas.
func (k *Kernel) FreeEffects() {
	for _, e := range k.Effects {
		conflicts := func(other *Effect) bool {
			if e.Event != nil || other.Event != nil {
				return other != e && other.Event == e.Event
			}
			isSum := slices.ContainsFunc(k.HeapWrites, func(write *Access) bool { return write.Sum == other })
			return other != e && !isSum && (other.Arena == nil || other.Arena == e.Arena)
		}
		if (e.Arena != nil || e.Event != nil) && !e.InLoop && !slices.ContainsFunc(k.Effects, conflicts) {
			e.Independent = true
		}
	}
}

// An Operand is in a column of words, or is the same for all lanes if it has a
// Read. For EntityColumn it is the entity as a number.
type Operand struct {
	Column int
	Read   func() uint64
	// Word is what Read gave when the kernel was bound.
	Word uint64
}

// MaxWave is the most entities that may run before their effects are applied.
const MaxWave = 1 << 18

// MaxLogged bounds, in words, what one batch may record. A loop that records more
// is left to scalar code, which guards memory. Tests lower it.
var MaxLogged = 1 << 22

// A Log holds the effects of one batch, or those of many that are already in order.
type Log struct {
	entries []logEntry
	lanes   []uint16
	words   []uint64
	next    []int32
	sorted  []logEntry
}

// A logEntry is count lanes of one effect, each with width words.
type logEntry struct {
	effect           *Effect
	lanesAt, wordsAt int32
	count, width     int32
}

// Words is how many the log holds.
func (l *Log) Words() int { return len(l.words) + len(l.lanes) }

// Add makes room for an effect in some lanes, which ascend, and returns their records.
func Add[Lane uint8 | uint16](l *Log, e *Effect, lanes []Lane, width int) (records []uint64) {
	at := len(l.words)
	l.entries = append(l.entries, logEntry{e, int32(len(l.lanes)), int32(at), int32(len(lanes)), int32(width)})
	l.lanes = slices.Grow(l.lanes, len(lanes))
	for _, lane := range lanes {
		l.lanes = append(l.lanes, uint16(lane))
	}
	l.words = slices.Grow(l.words, len(lanes)*width)[:at+len(lanes)*width]
	return l.words[at:]
}

// Logger returns the helper that records an effect in a loop.
func (e *Effect) Logger() *ir.Helper {
	return &ir.Helper{Name: e.Name, Run: func(call *ir.Invocation) {
		log, width := &ThreadOf(call).Log, len(call.Args)
		if log.Words() > MaxLogged {
			call.Trap(call.Lanes[0])
			return
		}
		records := Add(log, e, call.Lanes, width)
		for k, arg := range call.Args {
			for i, lane := range call.Lanes {
				records[i*width+k] = arg[lane]
			}
		}
	}}
}

// Drain visits the effects of the lanes below finished: lane by lane, and within
// a lane in the order of the function. It leaves the log empty.
func (l *Log) Drain(finished int, visit func(e *Effect, records []uint64)) {
	if len(l.entries) == 0 {
		return
	}
	run := func(e logEntry) { visit(e.effect, l.words[e.wordsAt:][:e.count*e.width]) }
	byOrder := func(a, b logEntry) int { return cmp.Compare(a.effect.Order, b.effect.Order) }
	if !slices.IsSortedFunc(l.entries, byOrder) {
		slices.SortStableFunc(l.entries, byOrder)
	}
	ordered, last, inOrder := l.entries[:0], uint16(0), true
	for _, e := range l.entries {
		lanes := l.lanes[e.lanesAt:][:e.count]
		for e.count > 0 && int(lanes[e.count-1]) >= finished {
			e.count--
		}
		switch {
		case e.count == 0:
		case e.effect.Independent:
			run(e)
		default:
			inOrder, last = inOrder && last <= lanes[0], lanes[e.count-1]
			ordered = append(ordered, e)
		}
	}
	if !inOrder {
		ordered = l.sortByLane(ordered, finished)
	}
	for _, e := range ordered {
		run(e)
	}
	l.entries, l.lanes, l.words = l.entries[:0], l.lanes[:0], l.words[:0]
}

// Keep stores effects that are already in order, for Replay.
func (l *Log) Keep(e *Effect, records []uint64) {
	if last := len(l.entries) - 1; last >= 0 && l.entries[last].effect == e {
		l.entries[last].width += int32(len(records))
	} else {
		l.entries = append(l.entries, logEntry{effect: e, wordsAt: int32(len(l.words)), width: int32(len(records))})
	}
	l.words = slack.Extend(l.words, len(records))
	copy(l.words[len(l.words)-len(records):], records)
}

// Replay visits what was kept, and leaves the log empty.
func (l *Log) Replay(visit func(e *Effect, records []uint64)) {
	for _, e := range l.entries {
		visit(e.effect, l.words[e.wordsAt:][:e.width])
	}
	clear(l.entries)
	l.entries, l.words = l.entries[:0], l.words[:0]
}

// sortByLane splits entries into single lanes with a counting sort, which is stable.
func (l *Log) sortByLane(entries []logEntry, lanes int) []logEntry {
	l.next = slices.Grow(l.next[:0], lanes+1)[:lanes+1]
	next := l.next
	clear(next)
	for _, e := range entries {
		for _, lane := range l.lanes[e.lanesAt:][:e.count] {
			next[int(lane)+1]++
		}
	}
	var total int32
	for lane, count := range next {
		total += count
		next[lane] = total
	}
	l.sorted = slices.Grow(l.sorted[:0], int(total))[:total]
	for _, e := range entries {
		for i, lane := range l.lanes[e.lanesAt:][:e.count] {
			l.sorted[next[lane]] = logEntry{effect: e.effect, wordsAt: e.wordsAt + int32(i)*e.width, count: 1, width: e.width}
			next[lane]++
		}
	}
	return l.sorted
}
