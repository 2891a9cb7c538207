package jit

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// longestUnrolled bounds the virtual lists for whose items a loop's body is compiled one by one.
const longestUnrolled = 9

// numbers declines the instruction unless all the values are numbers.
func (c *compiler) numbers(values ...*value) {
	for _, v := range values {
		if c.kindOf(v) != number {
			panic(declined)
		}
	}
}

func (c *compiler) forPrepare(in *instruction) {
	if c.numbers(c.get(in.a), c.get(in.a+1), c.get(in.a+2)); c.countInIntegers(in) {
		c.yield(c.stepCounter(in, -1))
	} else {
		c.yield(c.calculate(lua.OP_SUB, c.get(in.a), c.get(in.a+2)))
	}
}

// countRoundInFloats is forLoop for any numbers.
func (c *compiler) countRoundInFloats(in *instruction, rising bool) {
	counter := c.calculate(lua.OP_ADD, c.get(in.a), c.get(in.a+2))
	c.set(in.a, counter)
	c.set(in.a+3, counter)
	low, high := c.float(counter), c.float(c.get(in.a+1))
	if !rising {
		low, high = high, low
	}
	c.fork((*state).advance, c.asm.BranchFloat(backend.NotLessOrEqual, low, high))
}

func (c *compiler) forLoop(in *instruction) {
	step := c.get(in.a + 2)
	c.numbers(c.get(in.a), c.get(in.a+1), step)
	rising := sampleOf[lua.LNumber](step) > 0
	if step.constant == nil {
		c.guard(c.asm.BranchFloat(backend.Less.Unless(rising), c.float(numberConstant(0)), c.float(step)))
	}
	if c.countInIntegers(in) {
		c.countRound(in, rising)
	} else {
		c.countRoundInFloats(in, rising)
	}
	counter, limit := c.get(in.a), c.get(in.a+1)
	c.goTo(in.target)
	// If the loop is about to end, its body is better compiled when it next runs.
	x, first := counter.likely().(lua.LNumber)
	if y, second := limit.likely().(lua.LNumber); !first || !second || x != y && x < y != rising {
		c.pause()
	}
}

// iterate ends a round of a generic for with its values, or the loop with none.
func (s *state) iterate(values ...*value) {
	now := s.current()
	in := now.instruction()
	if len(values) == 0 {
		s.advance()
		return
	}
	s.putResults(now.locals+in.a+3, in.c, values)
	if s.put(now.locals+in.a+2, values[0]); values[0].isPinned {
		s.put(now.locals+in.a+3, constant(values[0].constant))
	}
	s.goTo(in.target)
}

func (c *compiler) genericFor(in *instruction) {
	iterator, subject, control := c.get(in.a), c.get(in.a+1), c.get(in.a+2)
	if c.kindOf(iterator) != function {
		panic(declined)
	}
	if c.nextNeighbour(iterator) || c.iterateCursor(iterator) || c.iterateMatches(iterator) {
		return
	}
	if c.prototypeOf(iterator) != nil {
		base := c.current().locals + in.a + 3
		c.enter(iterator, c.inlinable(iterator, base, 2), base, []*value{subject, control}, in.c)
		return
	}
	switch known, _ := iterator.constant.(*lua.LFunction); c.nameOf(known) {
	case ipairsIterator:
		c.iterate(c.nextItem(subject, control)...)
	case pairsIterator, "next":
		c.nextEntry(subject, control)
	default:
		panic(declined)
	}
}

// nextItem is a round of ipairs.
func (c *compiler) nextItem(list, control *value) []*value {
	c.numbers(control)
	c.tableArgument([]*value{list})
	if before, ok := control.constant.(lua.LNumber); ok && list.kind == newTable && list.contents.isUnrolled && isWhole(before) {
		index := numberConstant(float64(before + 1))
		index.isPinned = true
		if item := c.getVirtual(list, index); !c.isNil(item) {
			return []*value{index, item}
		}
		return nil
	}
	c.escape(list)
	index := c.calculate(lua.OP_ADD, control, numberConstant(1))
	if _, isWhole := c.whole(index); !isWhole {
		panic(declined)
	}
	item, _ := c.rawGet(list, index)
	if c.isNil(item) {
		return nil
	}
	return []*value{index, item}
}

// findNext is next, but that it gives two nils after the last entry.
func (c *compiler) findNext(t, control *value) (key, found *value) {
	c.escape(t)
	c.escape(control)
	key, found = c.newResult(dynamic, nil), c.newResult(dynamic, nil)
	var cursor vm.Cursor
	c.tryGo(func(f *frame, args []*value) bool {
		key, found, ok := cursor.Next(f.table(args[2]), f.read(args[3]))
		f.setDynamic(args[0], key)
		f.setDynamic(args[1], found)
		return ok
	}, key, found, t, control)
	return key, found
}

// followingItem returns the array's item after a key, with its index, unless that is nil or beyond the array.
func (c *compiler) followingItem(t, key *value) []*value {
	index, sample := numberConstant(1), sampleOf[*lua.LTable](t)
	// A loop over names is spared the tests.
	if len(vm.Array(sample)) == 0 && c.retries == 0 || kindOf(sampleOf[lua.LValue](key)) > number {
		return nil
	}
	if !c.isNil(key) {
		if c.kindOf(key) != number {
			return nil
		}
		if _, isItem := c.findItem(t, key); !isItem {
			return nil
		}
		key.narrow(between(1, math.MaxInt32))
		index = c.calculate(lua.OP_ADD, key, index)
	}
	if at, isItem := c.findItem(t, index); isItem {
		if item := c.loadValue(at, vm.Get(sample, sampleOf[lua.LValue](index))); !c.isNil(item) {
			return []*value{index, item}
		}
	}
	return nil
}

// nextEntry is a round of pairs.
func (c *compiler) nextEntry(t, control *value) {
	c.escape(c.tableArgument([]*value{t}))
	if entry := c.followingItem(t, control); entry != nil {
		c.iterate(entry...)
		return
	}
	key, found := c.findNext(t, control)
	c.fork((*state).advance, c.asm.BranchConstant(backend.Equal, c.load(key, extraWord), int64(tags[null])))
	c.iterate(key, found)
	c.pause()
}
