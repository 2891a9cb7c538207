package sim

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/slack"
)

// eventBatch is events laid end to end, with a word for each field: its Datum.Bits.
type eventBatch struct {
	count int
	words []uint64
	// boxes runs beside words as far as the last string or table, so events of
	// plain numbers cost the garbage collector nothing.
	boxes []box
}

// box is the part of a datum that holds pointers.
type box struct {
	text  string
	value any
}

// add appends one field.
func (b *eventBatch) add(datum *ecs.Datum) {
	b.words = append(b.words, datum.Bits)
	if datum.Text != "" || datum.Any != nil {
		b.setBox(len(b.words)-1, datum)
	}
}

func (b *eventBatch) set(at int, datum *ecs.Datum) {
	b.words[at] = datum.Bits
	if datum.Text != "" || datum.Any != nil || at < len(b.boxes) {
		b.setBox(at, datum)
	}
}

func (b *eventBatch) setBox(at int, datum *ecs.Datum) {
	b.padBoxes(at + 1)
	b.boxes[at] = box{datum.Text, datum.Any}
}

func (b *eventBatch) padBoxes(length int) {
	for len(b.boxes) < length {
		b.boxes = append(b.boxes, box{})
	}
}

func (b *eventBatch) get(at int) ecs.Datum {
	if at < len(b.boxes) {
		return ecs.Datum{Bits: b.words[at], Text: b.boxes[at].text, Any: b.boxes[at].value}
	}
	return ecs.Datum{Bits: b.words[at]}
}

// read fills data with the fields from start on.
func (b *eventBatch) read(start int, data []ecs.Datum) {
	for i, word := range b.words[start:][:len(data)] {
		// Numbers are spared the stores of pointers.
		if d := &data[i]; start+i < len(b.boxes) || d.Text != "" || d.Any != nil {
			*d = b.get(start + i)
		} else {
			d.Bits = word
		}
	}
}

func (b *eventBatch) addAll(other *eventBatch) {
	if len(other.boxes) > 0 {
		b.padBoxes(len(b.words))
		b.boxes = append(b.boxes, other.boxes...)
	}
	b.count, b.words = b.count+other.count, append(b.words, other.words...)
}

// drop removes the first count events, which have width fields each.
func (b *eventBatch) drop(count, width int) {
	b.count -= count
	b.words = b.words[:copy(b.words, b.words[count*width:])]
	b.boxes = slices.Delete(b.boxes, 0, min(count*width, len(b.boxes)))
}

func (b *eventBatch) shrink(use *slack.Gauge) {
	before := cap(b.words)
	if b.words = slack.Trim(use, b.words); cap(b.words) < before {
		b.boxes = append([]box(nil), b.boxes...)
	}
}
