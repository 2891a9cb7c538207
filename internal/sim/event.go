package sim

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/ecs"
)

// Event is a declared kind of event.
type Event struct {
	Schema
	log *eventLog
}

// Describe names it in messages.
func (e *Event) Describe() string { return "the event " + e.Name }

// Emit sends an event with the given fields, at once or at the start of the tick
// that is delay ticks away. O(fields).
func (e *Event) Emit(w *World, fields []ecs.Assignment, delay uint64) {
	if !w.InPass() {
		e.log.emit(fields, w.Tick, delay)
		return
	}
	if delay == 0 && len(e.log.readers) == 0 {
		return
	}
	q := &w.emitted
	w.commands.Call(q.apply, 0, uint64(len(q.emissions)))
	q.emissions = append(q.emissions, emission{e.log, len(q.fields), len(q.fields) + len(fields), delay})
	q.fields = append(q.fields, fields...)
}

// emitQueue holds the fields of the events that wait for the end of a pass.
type emitQueue struct {
	emissions []emission
	fields    []ecs.Assignment
	apply     func(ecs.Entity, uint64)
}

type emission struct {
	log        *eventLog
	start, end int
	delay      uint64
}

func (w *World) applyEmit(_ ecs.Entity, number uint64) {
	queued := w.emitted.emissions[number]
	queued.log.emit(w.emitted.fields[queued.start:queued.end], w.Tick, queued.delay)
}

func (q *emitQueue) reset() {
	clear(q.fields)
	q.emissions, q.fields = q.emissions[:0], q.fields[:0]
}

// eventBatch is events laid end to end, a datum for each field.
type eventBatch struct {
	count int
	data  []ecs.Datum
}

// eventLog holds the events of one kind that some reader has yet to see.
type eventLog struct {
	schema  *Schema
	waiting eventBatch
	first   uint64 // the position of the first in waiting
	delayed map[uint64]*eventBatch
	readers []*eventReader
}

func (l *eventLog) end() uint64 { return l.first + uint64(l.waiting.count) }

func (l *eventLog) emit(fields []ecs.Assignment, tick, delay uint64) {
	batch := &l.waiting
	if delay > 0 {
		if batch = l.delayed[tick+delay]; batch == nil {
			batch = &eventBatch{}
			l.delayed[tick+delay] = batch
		}
	} else if len(l.readers) == 0 {
		return
	}
	start := len(batch.data)
	for _, field := range l.schema.Fields {
		batch.data = append(batch.data, field.Default)
	}
	for _, given := range fields {
		batch.data[start+given.Field] = given.Datum
	}
	batch.count++
}

func (l *eventLog) release(tick uint64) {
	if batch := l.delayed[tick]; batch != nil && len(l.readers) > 0 {
		l.waiting.count += batch.count
		l.waiting.data = append(l.waiting.data, batch.data...)
	}
	delete(l.delayed, tick)
}

// passed returns how many of the waiting events every reader has passed.
func (l *eventLog) passed() int {
	oldest := l.end()
	for _, reader := range l.readers {
		oldest = min(oldest, reader.position)
	}
	return int(oldest - l.first)
}

// trim waits until half of the log is passed, so moving the rest is amortized O(1).
func (l *eventLog) trim() {
	if passed := l.passed(); 2*passed >= l.waiting.count {
		l.waiting.data = slices.Delete(l.waiting.data, 0, passed*len(l.schema.Fields))
		l.waiting.count -= passed
		l.first += uint64(passed)
	}
}

// converted returns the log's unread and delayed events as schema declares
// them. It has no readers.
func (l *eventLog) converted(w *World, schema *Schema) (*eventLog, error) {
	passed := l.passed()
	result := &eventLog{schema: schema, first: l.first + uint64(passed), delayed: map[uint64]*eventBatch{}}
	unread := eventBatch{l.waiting.count - passed, l.waiting.data[passed*len(l.schema.Fields):]}
	err := unread.convert(w, l.schema, schema, &result.waiting)
	for _, tick := range sortedKeys(l.delayed) {
		if result.delayed[tick] = new(eventBatch); err == nil {
			err = l.delayed[tick].convert(w, l.schema, schema, result.delayed[tick])
		}
	}
	return result, err
}

func (b *eventBatch) convert(w *World, from, to *Schema, result *eventBatch) (err error) {
	result.count = b.count
	for i := range b.count {
		for _, field := range to.Fields {
			datum := field.Default
			if old := from.Find(field.Name); old != nil {
				datum = b.data[i*len(from.Fields)+old.Number]
				if old.Kind != field.Kind || !slices.Equal(old.Names, field.Names) {
					if datum, err = field.Encode(w, old.Decode(w, datum)); err != nil {
						return fmt.Errorf("an unread event does not fit: %w", err)
					}
				}
			}
			result.data = append(result.data, datum)
		}
	}
	return nil
}

type eventReader struct {
	log      *eventLog
	position uint64
}

func (l *eventLog) newReader() *eventReader {
	reader := &eventReader{l, l.end()}
	l.readers = append(l.readers, reader)
	return reader
}

func (r *eventReader) next() []ecs.Datum {
	width := len(r.log.schema.Fields)
	start := int(r.position-r.log.first) * width
	r.position++
	return r.log.waiting.data[start : start+width]
}

func (r *eventReader) close() {
	r.log.readers = slices.DeleteFunc(r.log.readers, func(other *eventReader) bool { return other == r })
	r.log.trim()
}
