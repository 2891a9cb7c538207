package ecs

// tickScan finds the rows for which at least one of some stores, all of one
// table, has an added or a changed tick after since.
type tickScan struct {
	stores []*rowTicks
	added  bool
	since  Tick
}

// runs emits the runs of such rows from first up to length, block by block,
// until told to stop.
func (s *tickScan) runs(first, length int, emit func(start, end int) bool) bool {
	blocks := (length + blockSize - 1) >> blockBits
	for block := s.nextBlock(first>>blockBits, blocks); block < blocks; block = s.nextBlock(block+1, blocks) {
		end := min((block+1)*blockSize, length)
		for row := s.nextRow(max(first, block*blockSize), end); row < end; {
			stop := row + 1
			if s.marksAll(block) {
				stop = end
			}
			for stop < end && s.passes(stop) {
				stop++
			}
			if !emit(row, stop) {
				return false
			}
			row = s.nextRow(stop, end)
		}
	}
	return true
}

func (s *tickScan) rows(store *rowTicks) []Tick {
	if s.added {
		return store.added
	}
	return store.changed
}

func (s *tickScan) marksAll(block int) bool {
	for _, store := range s.stores {
		if !s.added && store.whole[block] > s.since {
			return true
		}
	}
	return false
}

func (s *tickScan) passes(row int) bool {
	for _, store := range s.stores {
		if s.rows(store)[row] > s.since {
			return true
		}
	}
	return false
}

// nextRow returns the first passing row from start on, within one block, or end.
func (s *tickScan) nextRow(start, end int) int {
	if start == end || s.marksAll(start>>blockBits) {
		return start
	}
	for _, store := range s.stores {
		end = start + firstAfter(s.rows(store)[start:end], s.since)
	}
	return end
}

// nextBlock returns the first block from start on that may have a passing row,
// or end. It looks through windows, so that a quiet store beside a busy one is
// not searched to its end again and again.
func (s *tickScan) nextBlock(start, end int) int {
	for ; start < end; start += blockSize {
		limit := min(start+blockSize, end)
		first := limit
		for _, store := range s.stores {
			blocks := store.blockChanged
			if s.added {
				blocks = store.blockAdded
			}
			first = start + firstAfter(blocks[start:first], s.since)
		}
		if first < limit {
			return first
		}
	}
	return end
}

// firstAfter returns the position of the first tick after since, or len(ticks).
func firstAfter(ticks []Tick, since Tick) int {
	i := 0
	// Ticks are below 2^63, so the top bit of a difference tells their order.
	for ; i+4 <= len(ticks); i += 4 {
		four := ticks[i : i+4 : i+4]
		if ((since-four[0])|(since-four[1])|(since-four[2])|(since-four[3]))>>63 != 0 {
			break
		}
	}
	for i < len(ticks) && ticks[i] <= since {
		i++
	}
	return i
}
