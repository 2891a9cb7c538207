package sim

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/slack"
)

// Event is a declared kind of event.
type Event struct {
	Schema
	log *eventLog
}

// Describe names it in messages.
func (e *Event) Describe() string { return "the event " + e.Name }

// Emit sends an event with the given fields, at once or at the start of the tick
// that is delay ticks away. No reader runs during a pass, so there too it goes
// straight to the log. O(fields).
func (e *Event) Emit(w *Simulation, fields []ecs.Assignment, delay uint64) {
	if batch, start := e.add(w, delay); batch != nil {
		for i := range fields {
			batch.set(start+fields[i].Field, &fields[i].Datum)
		}
	}
}

// EmitDefaults is Emit with no fields given. It returns the Datum.Bits of each field
// for the caller to overwrite at once, or nil if nobody will read the event.
func (e *Event) EmitDefaults(w *Simulation, delay uint64) []uint64 {
	if batch, start := e.add(w, delay); batch != nil {
		return batch.words[start:]
	}
	return nil
}

// add logs an event of defaults, and returns where its first field is.
func (e *Event) add(w *Simulation, delay uint64) (batch *eventBatch, start int) {
	l := e.log
	if batch = &l.waiting; delay > 0 {
		if batch = l.delayed[w.Tick+delay]; batch == nil {
			batch = &eventBatch{}
			l.delayed[w.Tick+delay] = batch
		}
	} else if len(l.readers) == 0 {
		return nil, 0
	}
	start = len(batch.words)
	batch.words = slack.Extend(batch.words, len(l.schema.Fields))
	for i, field := range l.schema.Fields {
		if batch.words[start+i] = field.Default.Bits; field.Default.Text != "" || field.Default.Any != nil {
			batch.setBox(start+i, &field.Default)
		}
	}
	batch.count++
	return batch, start
}

// eventLog holds the events of one kind that some reader has yet to see.
type eventLog struct {
	schema  *Schema
	waiting eventBatch
	first   uint64 // the position of the first in waiting
	delayed map[uint64]*eventBatch
	readers []*eventReader
	use     slack.Gauge // of waiting
}

func (l *eventLog) end() uint64 { return l.first + uint64(l.waiting.count) }

func (l *eventLog) release(tick uint64) {
	if batch := l.delayed[tick]; batch != nil && len(l.readers) > 0 {
		l.waiting.addAll(batch)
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
	l.use.Use(len(l.waiting.words))
	if passed := l.passed(); 2*passed >= l.waiting.count {
		l.waiting.drop(passed, len(l.schema.Fields))
		l.first += uint64(passed)
	}
}

// converted returns the log's unread and delayed events as schema declares
// them. It has no readers.
func (l *eventLog) converted(w *Simulation, schema *Schema) (*eventLog, error) {
	passed := l.passed()
	result := &eventLog{schema: schema, first: l.first + uint64(passed), delayed: map[uint64]*eventBatch{}}
	err := l.waiting.convert(w, passed, l.schema, schema, &result.waiting)
	for _, tick := range sortedKeys(l.delayed) {
		if result.delayed[tick] = new(eventBatch); err == nil {
			err = l.delayed[tick].convert(w, 0, l.schema, schema, result.delayed[tick])
		}
	}
	return result, err
}

// convert gives result the events from first on.
func (b *eventBatch) convert(w *Simulation, first int, from, to *Schema, result *eventBatch) (err error) {
	result.count = b.count - first
	for i := first; i < b.count; i++ {
		for _, field := range to.Fields {
			datum := field.Default
			if old := from.Find(field.Name); old != nil {
				datum = b.get(i*len(from.Fields) + old.Number)
				if old.Kind != field.Kind || !slices.Equal(old.Names, field.Names) {
					if datum, err = field.Encode(w, old.Decode(w, datum)); err != nil {
						return fmt.Errorf("an unread event does not fit: %w", err)
					}
				}
			}
			result.add(&datum)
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

// next reads an event into data, which has a datum for each field.
func (r *eventReader) next(data []ecs.Datum) {
	r.log.waiting.read(int(r.position-r.log.first)*len(data), data)
	r.position++
}

func (r *eventReader) close() {
	r.log.readers = slices.DeleteFunc(r.log.readers, func(other *eventReader) bool { return other == r })
	r.log.trim()
}
