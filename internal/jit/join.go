package jit

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Bounds on the versions at one point. Each gives up some knowledge, so that a
// later path is more likely to fit. That keeps the code linear in the source.
const (
	versionsWithConstants = 3  // beyond these, constants that differ become variables
	versionsWithRanges    = 4  // a loop is no longer compiled again for what its first round has learnt
	versionsWithKinds     = 6  // kinds that differ become dynamic, and virtual values escape
	versionsWithAnything  = 12 // everything becomes dynamic
	maxVersions           = 20
)

// A version is code for a point where paths meet, and what it needs to know.
type version struct {
	state   *state
	address int
	// isRefined marks one that differs from an earlier one only in what it knows of counters.
	isRefined bool
}

// key names the point that a state is at.
func (s *state) key() string {
	var key []byte
	add := func(numbers ...int) {
		for _, n := range numbers {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	for _, call := range s.calls {
		// The versions under this key keep the listing alive, so its address names it.
		add(int(uintptr(unsafe.Pointer(call.listing))), call.pc, call.locals, call.arguments, call.wanted, call.tailCalls)
	}
	if s.isSubroutine {
		add(-2)
	}
	if in := s.current().instruction(); in.reads.has(lastRegister) {
		add(s.top)
	}
	for index, v := range s.registers {
		if v != nil && v.isPinned {
			add(-1, index, int(v.constant.(lua.LNumber)))
		}
	}
	return string(key)
}

// join goes to a version that suits the state, or makes the code from here on a new one.
func (c *compiler) join() {
	// With the retries of the instruction before, a poll would be followed by this join again, for ever.
	c.attempt = attempt{}
	in := c.current().instruction()
	key := c.key()
	versions := c.versions[key]
	if in.startsLoop {
		c.escapeGrowing()
	}
	c.joins, c.polls = false, in.startsLoop || c.startsRecursion()
	c.spanRounds(in)
	find := func(m matcher) int {
		return slices.IndexFunc(versions, func(v version) bool {
			m.inLoop, m.pairs = in.startsLoop, map[*value]*value{}
			return m.states(v.state, c.state)
		})
	}
	found, isRefined := find(matcher{}), false
	if found >= 0 && in.startsLoop {
		if exact := find(matcher{exact: true}); exact >= 0 || keepsRanges(in, versions) {
			found, isRefined = exact, true
		}
	}
	if found < 0 && countDistinct(versions) >= versionsWithKinds {
		for _, v := range c.registers {
			if v != nil {
				c.escape(v)
			}
		}
		found = find(matcher{lossy: true})
	}
	if found >= 0 {
		c.transfer(versions[found].state.clone(false), false)
		c.jumpTo(versions[found].address)
		return
	}
	if countDistinct(versions) == maxVersions {
		panic(abandoned)
	}
	target := c.generalise(versions)
	c.transfer(target, true)
	c.state = target
	if in.op == lua.OP_FORLOOP && c.at(c.current().locals+in.a+1).isPrepaid {
		c.polls, c.work = false, c.work+1
	}
	c.versions[key] = append(versions, version{target.clone(false), c.hot.Here(), isRefined})
}

func countDistinct(versions []version) (count int) {
	for _, v := range versions {
		if !v.isRefined {
			count++
		}
	}
	return count
}

// keepsRanges reports whether a new version may know more of its counters than the others
// do. That moves the bounds checks and row addresses that a loop cannot change out of it.
func keepsRanges(in *instruction, versions []version) bool {
	return in.startsLoop && len(versions) < versionsWithRanges
}

// A matcher decides whether code for one state is right for another.
type matcher struct {
	// lossy accepts code that would box a value, or test its type again in a loop.
	lossy, inLoop bool
	// exact refuses code that knows less of a counter which the loop does not change.
	exact bool
	// pairs has both directions, since a virtual value must be shared in the same way.
	pairs map[*value]*value
}

func (m *matcher) states(target, source *state) bool {
	now := source.current()
	varying := now.varying(now.pc)
	for index := range max(len(target.registers), len(source.registers)) {
		to, from := target.at(index), source.at(index)
		if !m.values(to, from) {
			return false
		}
		if r := index - now.locals; m.exact && to.isCounter && r >= 0 && !varying.has(r) && !implies(to, from) {
			return false
		}
	}
	return true
}

// implies reports whether all that is known of one counter is known of another.
func implies(more, less *value) bool {
	for i, base := range less.rows {
		if less.has(storeWord+i) && (!more.has(storeWord+i) || more.rows[i] != base) {
			return false
		}
	}
	return more.isCounter && less.bounds.contains(more.bounds) && (more.isPrepaid || !less.isPrepaid)
}

func (m *matcher) values(target, source *value) bool {
	switch {
	case target.isVirtual() != source.isVirtual():
		return false
	case target.isCounter && !implies(source, target):
		return false
	case target.constant != nil:
		return sameConstant(target, source)
	case target.kind == dynamic:
		allocates := source.constant == nil && (source.kind == number || source.kind == text)
		return source.kind <= opaque || source.kind != cell && (m.lossy || !m.inLoop && !allocates && source.kind != number)
	case target.kind != source.kind, target.subject != nil && target.subject != subjectOf(source), target.isOpen != source.isOpen,
		source.isCounter && !target.isCounter && !m.lossy,
		target.isEntity && !source.isEntity, target.isMarked && !source.isMarked, target.has(storeWord) && !source.has(storeWord):
		return false
	case !target.isVirtual():
		return true
	case m.pairs[target] != nil || m.pairs[source] != nil:
		return m.pairs[target] == source
	}
	m.pairs[target], m.pairs[source] = source, target
	return target.contents == nil || target.contents.sameShape(source.contents) &&
		slices.EqualFunc(target.contents.values, source.contents.values, m.values)
}

func subjectOf(v *value) any {
	if known, ok := v.constant.(*lua.LFunction); ok {
		return known.Proto
	}
	return v.subject
}

func sameConstant(a, b *value) bool {
	x, isNumber := a.constant.(lua.LNumber)
	if y, ok := b.constant.(lua.LNumber); ok && isNumber {
		return math.Float64bits(float64(x)) == math.Float64bits(float64(y))
	}
	return a.constant == b.constant
}

// generalise returns the state for a new version: the present one, less what the
// other versions or the bytecode show to vary. Its words have no places yet.
func (c *compiler) generalise(versions []version) *state {
	now := c.current()
	target := *c.state
	target.calls, target.registers = slices.Clone(c.calls), make([]*value, len(c.registers))
	w := widener{versions: countDistinct(versions), keepsRanges: keepsRanges(now.instruction(), versions), made: map[*value]*value{}}
	varying := now.varying(now.pc)
	for index := range c.registers {
		var others []*value
		for _, v := range versions {
			others = append(others, v.state.at(index))
		}
		r, source := index-now.locals, c.at(index)
		isFunction := slices.ContainsFunc(c.calls, func(call call) bool { return call.base == index })
		if source.kind != null || r < 0 || now.instruction().live.has(r) {
			target.registers[index] = w.widen(source, others, r >= 0 && varying.has(r), isFunction)
		}
	}
	// A register that is nil here may be something else in another version.
	for _, v := range versions {
		for index := len(c.registers); index < len(v.state.registers); index++ {
			if other := v.state.at(index); w.versions >= versionsWithKinds && other.kind != null && other.kind != cell {
				target.put(index, newDynamic(lua.LNil))
			}
		}
	}
	return &target
}

type widener struct {
	versions    int
	keepsRanges bool
	made        map[*value]*value
}

func newDynamic(sample any) *value {
	return &value{kind: dynamic, sample: sample, words: [4]word{{class: pointers}, {class: integers}}}
}

func (w *widener) widen(source *value, others []*value, varies, keepsKind bool) *value {
	if made := w.made[source]; made != nil {
		return made
	}
	differs := func(other *value) bool {
		return other.kind != source.kind || source.kind == boolean && other.constant != source.constant ||
			source.kind >= view && other.subject != source.subject
	}
	if source.kind != cell && !source.isPinned && !keepsKind &&
		(w.versions >= versionsWithAnything || w.versions >= versionsWithKinds && slices.ContainsFunc(others, differs)) {
		if source.kind >= view {
			return newDynamic(nil)
		}
		return newDynamic(source.sample)
	}
	target := *source
	others = slices.DeleteFunc(others, differs)
	if source.isCounter && (source.constant == nil || !varies) {
		return w.widenCounter(source, others, varies)
	}
	if target.isCounter, target.isPrepaid, target.bounds = false, false, (interval{}); namesOf(source) != nil {
		target.subject, target.words = nil, [4]word{mainWord: {class: pointers}}
	}
	if source.constant != nil && source.kind > boolean && !source.isPinned {
		changes := slices.ContainsFunc(others, func(other *value) bool { return !sameConstant(source, other) })
		if source.kind == number && (varies || changes) || changes && w.versions >= versionsWithConstants {
			target.constant, target.subject, target.sample = nil, subjectOf(source), source.constant
			target.words[mainWord].class = pointers
		}
	}
	for _, other := range others {
		target.isEntity, target.isMarked = target.isEntity && other.isEntity, target.isMarked && other.isMarked
		if source.kind == view && !other.has(storeWord) {
			target.words[storeWord], target.words[rowWord] = word{}, word{}
		}
		if source.kind == function && subjectOf(other) != target.subject {
			target.subject = nil
		}
	}
	for i, part := range target.words {
		target.words[i] = word{class: part.class}
	}
	if source.kind == number && target.constant == nil {
		if target.words = [4]word{mainWord: {class: floats}}; target.isEntity {
			target.words = [4]word{extraWord: {class: integers}}
		}
	}
	if source.isVirtual() {
		w.made[source] = &target
	}
	if source.contents != nil {
		target.contents = w.widenContents(source.contents, others, varies)
	}
	return &target
}

func (w *widener) widenCounter(source *value, others []*value, varies bool) *value {
	target := &value{kind: number, isCounter: true, isPrepaid: source.isPrepaid, bounds: source.bounds, sample: source.likely()}
	forgets := !w.keepsRanges && slices.ContainsFunc(others, func(other *value) bool { return other.isCounter && !implies(other, source) })
	if forgets {
		target.bounds = anyCounter
		target.isPrepaid = source.isPrepaid && !slices.ContainsFunc(others, func(other *value) bool { return !other.isPrepaid })
	} else if target.constant = source.constant; target.constant != nil {
		return target
	}
	target.words[extraWord].class = integers
	for i, base := range source.rows {
		if source.has(storeWord+i) && !forgets && !varies {
			target.words[storeWord+i].class, target.rows[i] = integers, base
		}
	}
	return target
}

func (w *widener) widenContents(source *contents, others []*value, varies bool) *contents {
	values := make([]*value, len(source.values))
	for i, v := range source.values {
		var peers []*value
		for _, other := range others {
			if other.contents.sameShape(source) {
				peers = append(peers, other.contents.values[i])
			}
		}
		values[i] = w.widen(v, peers, varies && !source.isUnrolled, false)
	}
	return source.with(values)
}
