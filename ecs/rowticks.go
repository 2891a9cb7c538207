package ecs

const (
	blockBits = 8
	blockSize = 1 << blockBits
)

// rowTicks holds the ticks of one watched store, for the table's whole capacity.
type rowTicks struct {
	added, changed []Tick
	// By block: no row in it has a later tick than these.
	blockAdded, blockChanged []Tick
	// By block: when all its rows were last marked at once, without visiting them.
	whole []Tick
}

func (r *rowTicks) resize(length, capacity int) {
	for _, rows := range []*[]Tick{&r.added, &r.changed} {
		*rows = resized((*rows)[:length], capacity)[:capacity]
	}
	count := (capacity + blockSize - 1) >> blockBits
	for _, blocks := range []*[]Tick{&r.blockAdded, &r.blockChanged, &r.whole} {
		*blocks = resized(*blocks, count)[:count]
	}
}

func (r *rowTicks) changedAt(row int) Tick { return max(r.changed[row], r.whole[row>>blockBits]) }

// place sets the ticks of a row that has just arrived.
func (r *rowTicks) place(row int, added, changed Tick) {
	block := row >> blockBits
	if whole := r.whole[block]; whole > changed {
		// The newcomer was not there when the block was marked.
		rows := r.changed[block*blockSize : min((block+1)*blockSize, len(r.changed))]
		for i := range rows {
			rows[i] = max(rows[i], whole)
		}
		r.whole[block] = 0
	}
	r.added[row], r.changed[row] = added, changed
	r.blockAdded[block], r.blockChanged[block] = max(r.blockAdded[block], added), max(r.blockChanged[block], changed)
}

func (r *rowTicks) swap(a, b int) {
	added, changed := r.added[a], r.changedAt(a)
	r.place(a, r.added[b], r.changedAt(b))
	r.place(b, added, changed)
}

func (r *rowTicks) markRun(start, end int, now Tick) {
	for start < end {
		block := start >> blockBits
		stop := min(end, (block+1)*blockSize)
		if stop-start == blockSize {
			raise(&r.whole[block], now)
		} else {
			fillSlice(r.changed[start:stop], now)
		}
		raise(&r.blockChanged[block], now)
		start = stop
	}
}
