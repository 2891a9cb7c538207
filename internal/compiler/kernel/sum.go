package kernel

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// Fold is one step of a sum: ir.Add, Sub, Mul, Min or Max of the total and an operand.
type Fold = ir.Op

// totals keeps running sums unboxed, so that a batch reads and writes each entry once.
type totals struct {
	entries []total
	// positions is an open-addressed hash table of places in entries, from 1.
	positions [512]uint16
}

type total struct {
	container, key uint64
	value          float64
	bucket         int
}

// Sum applies records of a container, a key, a default and an operand for each fold.
func (k *Kernel) Sum(folds []Fold, records []uint64) {
	width := 3 + len(folds)
	for len(records) > 0 {
		container, key := records[0], records[1]
		t := k.total(container, key, records[2])
		sum := t.value
		for ; len(records) > 0 && records[0] == container && records[1] == key; records = records[width:] {
			for i, fold := range folds {
				switch x := ir.Float(records[3+i]); {
				case fold == ir.Add:
					sum += x
				case fold == ir.Sub:
					sum -= x
				case fold == ir.Mul:
					sum *= x
				case fold == ir.Max && x > sum, fold == ir.Min && x < sum:
					sum = x
				}
			}
		}
		t.value = sum
	}
	k.storeTotals()
}

func (k *Kernel) total(container, key, start uint64) *total {
	t := &k.totals
	if key == 1<<63 {
		key = 0 // -0 is the same key
	}
	bucket := int((container ^ key ^ key>>32) * 0x9e3779b97f4a7c15 >> 55)
	for ; t.positions[bucket] != 0; bucket = (bucket + 1) % len(t.positions) {
		if found := &t.entries[t.positions[bucket]-1]; found.container == container && found.key == key {
			return found
		}
	}
	// A table that inherits may be about to read another total.
	table := k.Pool.Value(container)
	if len(t.entries) == len(t.positions)/2 || len(t.entries) > 0 && Metamethod(table, "__index") != lua.LNil {
		k.storeTotals()
		return k.total(container, key, start)
	}
	value := ir.Float(start)
	old, _ := index(table, k.Value(key)) // the kernel has checked that it can be read
	if number, ok := old.(lua.LNumber); ok {
		value = float64(number)
	}
	t.entries = append(t.entries, total{container, key, value, bucket})
	t.positions[bucket] = uint16(len(t.entries))
	return &t.entries[len(t.entries)-1]
}

// storeTotals goes in the order of first use, which is that in which new keys arrive.
func (k *Kernel) storeTotals() {
	for _, t := range k.totals.entries {
		k.Assign(t.container, t.key, k.World.Number(t.value))
		k.totals.positions[t.bucket] = 0
	}
	k.totals.entries = k.totals.entries[:0]
}
