package ecs

const (
	blockBits = 8
	blockSize = 1 << blockBits
)

// rowTicks holds the ticks of one watched store. Its slices are as long as the
// table's capacity.
type rowTicks struct {
	added, changed []Tick
	blocks         []blockTicks
}

type blockTicks struct {
	// No row of the block has a later tick than these.
	added, changed Tick
	// whole is when all rows were last marked at once, without visiting them.
	whole Tick
}

func (r *rowTicks) resize(length, capacity int) {
	blocks := (capacity + blockSize - 1) >> blockBits
	r.added = resized(r.added[:length], capacity)[:capacity]
	r.changed = resized(r.changed[:length], capacity)[:capacity]
	r.blocks = resized(r.blocks, blocks)[:blocks]
}

func (r *rowTicks) changedAt(row int) Tick {
	return max(r.changed[row], r.blocks[row>>blockBits].whole)
}

// place sets the ticks of a row that has just arrived.
func (r *rowTicks) place(row int, added, changed Tick) {
	block := &r.blocks[row>>blockBits]
	if block.whole > changed {
		// The newcomer was not there when the block was marked.
		start := row &^ (blockSize - 1)
		rows := r.changed[start:min(start+blockSize, len(r.changed))]
		for i := range rows {
			rows[i] = max(rows[i], block.whole)
		}
		block.whole = 0
	}
	r.added[row], r.changed[row] = added, changed
	block.added, block.changed = max(block.added, added), max(block.changed, changed)
}

func (r *rowTicks) markRun(start, end int, now Tick) {
	for start < end {
		block, stop := &r.blocks[start>>blockBits], min(end, (start|(blockSize-1))+1)
		if stop-start == blockSize {
			raise(&block.whole, now)
		} else {
			fillSlice(r.changed[start:stop], now)
		}
		raise(&block.changed, now)
		start = stop
	}
}
