package ecs

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// sameEncoding tells whether a column of old is already a column of field.
func sameEncoding(old, field *Field) bool {
	return old.Kind == field.Kind && len(old.Names) <= len(field.Names) &&
		slices.Equal(old.Names, field.Names[:len(old.Names)])
}

// convert turns a datum of old into one of field, if it fits: a number into
// another kind of number, an entity's id between a number and a ref, and a string
// or enum name into a string or enum name.
func (w *World) convert(old, field *Field, datum Datum) (Datum, bool) {
	if old.Kind == Ref {
		converted, fits := field.Kind.FromNumber(float64(datum.Bits))
		return converted, fits && datum.Bits != 0 && field.Kind.Number(converted) == float64(datum.Bits)
	}
	if old.Kind.Numeric() && field.Kind == Ref {
		number := old.Kind.Number(datum)
		e := Entity(int64(number))
		return Datum{Bits: uint64(w.Resolve(e))}, float64(e) == number && w.Issued(e)
	}
	if old.Kind.Numeric() {
		number := old.Kind.Number(datum)
		converted, fits := field.Kind.FromNumber(number)
		overflowed := math.IsInf(field.Kind.Number(converted), 0) && !math.IsInf(number, 0)
		return converted, fits && !overflowed
	}
	text := datum.Text
	if old.Kind == Enum && datum.Bits <= old.limit() {
		text = old.Names[datum.Bits]
	} else if old.Kind != String {
		return Datum{}, false
	}
	if position := slices.Index(field.Names, text); field.Kind == Enum && position >= 0 {
		return Datum{Bits: uint64(position)}, true
	}
	return Datum{Text: text}, field.Kind == String
}

// checkConversion makes sure that every live value of a column fits field.
func (c *Component) checkConversion(source int, field *Field) error {
	old := &c.fields[source]
	if sameEncoding(old, field) {
		return nil
	}
	for _, store := range c.Stores() {
		for row, e := range store.table.entities {
			datum := store.Get(source, row)
			if _, fits := c.world.convert(old, field, datum); !fits {
				return fmt.Errorf("field %s.%s cannot become %s: entity %d holds %s",
					c.name, field.Name, field.describe(), e, old.format(datum))
			}
		}
	}
	return nil
}

func (f *Field) describe() string {
	if f.Kind == Enum {
		return fmt.Sprintf("an enum of %q", f.Names)
	}
	return "type " + f.Kind.String()
}

func (f *Field) format(datum Datum) string {
	switch {
	case f.Kind == Bool:
		return strconv.FormatBool(datum.Bits != 0)
	case f.Kind == Enum && datum.Bits <= f.limit():
		return strconv.Quote(f.Names[datum.Bits])
	case f.Kind == String:
		return strconv.Quote(datum.Text)
	case f.Kind == Ref && datum.Bits == 0:
		return "a ref to nil"
	case f.Kind == Ref:
		return fmt.Sprintf("a ref to %d", datum.Bits)
	case f.Kind == Any:
		return "a table or other opaque value"
	case f.Kind == Float32:
		return strconv.FormatFloat(f.Kind.Number(datum), 'g', -1, 32)
	}
	return fmt.Sprintf("%.14g", f.Kind.Number(datum))
}

// migratedColumn returns the column for field, made from the column numbered
// source, or from nothing if that is -1. In a removal log, whose values are not
// live and were not checked, one that does not fit becomes the default.
func (s *Store) migratedColumn(source int, field *Field) column {
	w, rows := s.table.world, s.table.Len()
	if source < 0 {
		added := newColumn(field.Kind, cap(s.table.entities))
		added.fill(0, rows, 0, field.initial())
		return added
	}
	old, from := &s.component.fields[source], &s.columns[source]
	if sameEncoding(old, field) {
		if old.Kind == Any && !w.sameDatum(&old.Default, &field.Default) {
			// Nil is about to stand for another default.
			for row, value := range elements[any](from, rows) {
				if value == nil {
					from.set(row, &Datum{Any: w.cloneAny(old.Default.Any)})
				}
			}
		}
		return *from
	}
	converted := newColumn(field.Kind, cap(s.table.entities))
	for row := range rows {
		datum, fits := w.convert(old, field, from.get(row))
		if !fits {
			datum = *field.initial()
		}
		converted.set(row, &datum)
	}
	return converted
}
