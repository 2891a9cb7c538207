package vm

import (
	"math/bits"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

const (
	digitBits = 6
	topShift  = 4 * digitBits // five digits cover every index below MaxArrayIndex
)

// trie is an ordered map from indexes to values. Each node stores only the
// branches that exist, so memory follows the count, and every operation is O(1).
type trie struct {
	root  trieNode
	count int
}

type trieNode struct {
	present  uint64       // a bit for each digit that has a child or a value
	children []trieNode   // above the last digit
	values   []lua.LValue // at the last digit
}

// find returns the bit for one digit of index, and its place in children or values.
func (n *trieNode) find(index int, shift uint) (bit uint64, place int) {
	bit = 1 << (index >> shift & (1<<digitBits - 1))
	return bit, bits.OnesCount64(n.present & (bit - 1))
}

func (t *trie) get(index int) lua.LValue {
	for n, shift := &t.root, uint(topShift); ; shift -= digitBits {
		bit, place := n.find(index, shift)
		if n.present&bit == 0 {
			return lua.LNil
		}
		if shift == 0 {
			return n.values[place]
		}
		n = &n.children[place]
	}
}

func (t *trie) set(index int, value lua.LValue) {
	n := &t.root
	for shift := uint(topShift); shift > 0; shift -= digitBits {
		bit, place := n.find(index, shift)
		if n.present&bit == 0 {
			n.present, n.children = n.present|bit, slices.Insert(n.children, place, trieNode{})
		}
		n = &n.children[place]
	}
	if bit, place := n.find(index, 0); n.present&bit != 0 {
		n.values[place] = value
	} else {
		n.present, n.values = n.present|bit, slices.Insert(n.values, place, value)
		t.count++
	}
}

// remove returns what index had.
func (t *trie) remove(index int) lua.LValue {
	value := t.root.remove(index, topShift)
	if !isNil(value) {
		t.count--
	}
	return value
}

func (n *trieNode) remove(index int, shift uint) (value lua.LValue) {
	bit, place := n.find(index, shift)
	switch {
	case n.present&bit == 0:
		return lua.LNil
	case shift == 0:
		value = n.values[place]
		n.present, n.values = n.present&^bit, slices.Delete(n.values, place, place+1)
	default:
		if value = n.children[place].remove(index, shift-digitBits); n.children[place].present == 0 {
			n.present, n.children = n.present&^bit, slices.Delete(n.children, place, place+1)
		}
	}
	return value
}

// from returns the lowest index from this one up, or 0.
func (t *trie) from(index int) (int, lua.LValue) { return t.root.from(index, topShift) }

func (n *trieNode) from(index int, shift uint) (int, lua.LValue) {
	bit, place := n.find(index, shift)
	prefix := index >> (shift + digitBits) << (shift + digitBits)
	for rest := n.present &^ (bit - 1); rest != 0; rest, place = rest&(rest-1), place+1 {
		start := max(index, prefix|bits.TrailingZeros64(rest)<<shift)
		if shift == 0 {
			return start, n.values[place]
		}
		if found, value := n.children[place].from(start, shift-digitBits); found != 0 {
			return found, value
		}
	}
	return 0, lua.LNil
}
