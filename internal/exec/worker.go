package exec

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// A worker runs one plan on one thread.
type worker struct {
	run    *run
	kernel *variant
	thread *kernel.Thread
	frame  *vector.Frame
	// buffers has the memory of the columns that are not used in place, and
	// buffered is set if some never are.
	buffers    [][]uint64
	buffered   bool
	placements []placement
	// share is set while it is one of several threads.
	share *share

	// entities are the batch's lanes. If the pass's filter dropped some, offsets
	// gives each lane's place in the batch.
	entities []ecs.Entity
	offsets  []int
	kept     [ir.Lanes]ecs.Entity
	// archetypes locates the lanes once for all table components.
	archetypes placement
	shared     ecs.TableID
	isLocated  bool
	flagged    []uint16
}

// progress is how far a batch got: finished entities were visited, of passed, before exit.
type progress struct{ passed, finished, exit int }

// worker returns a thread's worker for the current plan, ready for a wave but for its frame's uniforms.
func (r *run) worker(thread int) *worker {
	k, p := r.kernel, r.kernel.current
	if r.threads[thread] == nil {
		r.threads[thread] = new(kernel.Thread)
	}
	if thread == len(p.workers) {
		w := &worker{
			kernel: k, thread: r.threads[thread], frame: p.NewFrame(r.threads[thread]), buffers: make([][]uint64, len(p.Columns)),
			archetypes: newPlacement(), placements: make([]placement, len(k.Components)),
		}
		w.buffered = k.usesIndex || len(k.Effects) > 0 || slices.ContainsFunc(k.Components, usesBuffers)
		w.frame.Stopped, p.workers = w.givenUp, append(p.workers, w)
	}
	w := p.workers[thread]
	w.run = r
	for i := range w.placements {
		w.placements[i].marked = nil
	}
	return w
}

// buffer gives a column memory of the worker's own, with a word for each lane, so that cells of any size fit.
func (w *worker) buffer(column int) []uint64 {
	if len(w.buffers[column]) < len(w.entities) {
		w.buffers[column] = make([]uint64, (len(w.entities)+ir.Lanes-1)&^(ir.Lanes-1))
	}
	w.frame.Columns[column] = unsafe.Pointer(&w.buffers[column][0])
	return w.buffers[column][:len(w.entities)]
}

// connect finds a batch's rows, and gives the kernel its columns.
func (w *worker) connect(b batch) {
	k, segment := w.kernel, &w.run.pass.Segments[b.segment]
	if w.selectLanes(segment.Entities[b.offset:][:b.size]); len(w.entities) == 0 {
		return
	}
	// An entity is one word, and the kernel only reads this column.
	w.frame.Columns[kernel.EntityColumn] = unsafe.Pointer(&w.entities[0])
	w.thread.UsePool(&k.Pool)
	for i, component := range k.Components {
		w.place(component, &w.placements[i], segment, b.offset)
		w.placements[i].prefetch(component, len(w.entities))
	}
	for i, component := range k.Components {
		w.gather(component, &w.placements[i])
	}
	if k.usesIndex {
		indexes := w.buffer(kernel.IndexColumn)
		for lane := range indexes {
			indexes[lane] = ir.Word(float64(b.before + lane + 1))
		}
	}
	for _, e := range k.Effects {
		if e.Flags >= 0 {
			w.buffer(e.Flags)
		}
		for _, operand := range e.Operands {
			if operand.Column != kernel.EntityColumn {
				w.buffer(operand.Column)
			}
		}
	}
}

func (w *worker) selectLanes(entities []ecs.Entity) {
	w.entities, w.offsets, w.isLocated = entities, w.offsets[:0], false
	filter := w.run.pass.Filter
	if filter == nil {
		return
	}
	if w.locate(); w.shared != 0 && w.run.wholeTables && filter.Matches(entities[0], 0) {
		return
	}
	kept := w.kept[:0]
	for offset, e := range entities {
		if filter.Matches(e, 0) {
			kept, w.offsets = append(kept, e), append(w.offsets, offset)
		}
	}
	w.entities, w.isLocated = kept, len(kept) == len(entities)
}

// compute runs the batch that is connected. It writes the fields of the lanes that
// finish, and visits their effects in order.
func (w *worker) compute(b batch, visit func(*kernel.Effect, []uint64)) progress {
	p := progress{passed: b.size, exit: ir.NoExit}
	if len(w.entities) == 0 {
		return p
	}
	w.thread.Hits.Reset()
	if p.finished, p.exit = w.frame.Run(len(w.entities)); p.exit != ir.NoExit {
		if p.passed = p.finished; len(w.offsets) > 0 {
			p.passed = w.offsets[p.finished]
		}
	}
	if p.finished > 0 {
		for i, component := range w.kernel.Components {
			if component.Writes {
				w.scatter(component, &w.placements[i], p.finished)
				w.markWritten(component, &w.placements[i], p.finished)
			}
		}
		for _, e := range w.kernel.Effects {
			if !e.InLoop {
				w.collect(e, p.finished)
			}
		}
	}
	w.thread.Log.Drain(p.finished, visit)
	return p
}

// flags returns the first n bytes of a column of them.
func (w *worker) flags(column, n int) []byte {
	return unsafe.Slice((*byte)(w.frame.Columns[column]), n) // it is a buffer, with a word for each lane
}

var everyLane = func() (lanes [bufferedBatch]uint16) {
	for i := range lanes {
		lanes[i] = uint16(i)
	}
	return lanes
}()

// lanesIn lists which of the first n lanes have 1 in a column of flags, or all if that is -1.
func (w *worker) lanesIn(column, n int) []uint16 {
	if column < 0 {
		return everyLane[:n]
	}
	// A flag is a byte. Packing 64 of them into a word takes no branch, and rare
	// flags would make a branch for each eight hard to predict.
	lanes, flags := w.flagged[:0], w.flags(column, (n+63)&^63)
	for at := 0; at < n; at += 64 {
		group := packFlags((*[64]byte)(flags[at:]))
		if n-at < 64 {
			group &= 1<<(n-at) - 1
		}
		for ; group != 0; group &= group - 1 {
			lanes = append(lanes, uint16(at+bits.TrailingZeros64(group)))
		}
	}
	w.flagged = lanes
	return lanes
}

// packFlags returns the lowest bit of each byte.
func packFlags(flags *[64]byte) uint64 {
	eight := func(i int) uint64 { return binary.LittleEndian.Uint64(flags[8*i:]) & 0x0101010101010101 << i }
	x := eight(0) | eight(1) | eight(2) | eight(3) | eight(4) | eight(5) | eight(6) | eight(7)
	// That is the result as a square of 8 by 8 bits, but transposed.
	swap := func(mask uint64, shift int) {
		differ := (x ^ x>>shift) & mask
		x ^= differ | differ<<shift
	}
	swap(0x00aa00aa00aa00aa, 7)
	swap(0x0000cccc0000cccc, 14)
	swap(0x00000000f0f0f0f0, 28)
	return x
}

// collect moves an effect from the columns in which the kernel left it to the log.
func (w *worker) collect(e *kernel.Effect, n int) {
	lanes, width := w.lanesIn(e.Flags, n), len(e.Operands)
	if len(lanes) == 0 {
		return
	}
	records := kernel.Add(&w.thread.Log, e, lanes, width)
	for k, operand := range e.Operands {
		switch {
		case operand.Read != nil:
			for i := range lanes {
				records[i*width+k] = operand.Word
			}
		case operand.Column == kernel.EntityColumn:
			// The rows may be far out in memory, and a short loop has more loads under way at once.
			entities := w.entities
			for i, lane := range lanes {
				records[i*width+k] = uint64(entities[lane])
			}
			for at := k; at < len(records); at += width {
				records[at] = kernel.EntityWord(ecs.Entity(records[at]))
			}
		default:
			column := w.buffers[operand.Column]
			for i, lane := range lanes {
				records[i*width+k] = column[lane]
			}
		}
	}
}
