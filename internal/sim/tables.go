package sim

import (
	"errors"
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/wire"
)

// frozen is a table that no script can reach, which any number of rows may share.
// A table field holds nil for its default, a frozen, or its own *lua.LTable
// once a script has read it. So entities that never look cost no table.
type frozen struct{ table *lua.LTable }

// TableDatum copies table for a table field. The error calls it name. The world
// is nil at the top level.
func TableDatum(w *Simulation, table *lua.LTable, name string) (ecs.Datum, error) {
	rules := plain.Rules{Loading: w == nil}
	if w != nil {
		rules.Paths = w.script.Paths
	}
	clone, err := plain.Copy(table, name, rules)
	return ecs.Datum{Any: frozen{clone}}, err
}

// tableIn returns the table that a field holds, without copying it. What Go
// code stored there is converted if it is plain data, and is nil otherwise.
func tableIn(field *ecs.Field, held any) lua.LValue {
	if held == nil {
		held = field.Default.Any
	}
	switch held := held.(type) {
	case frozen:
		return held.table
	case *lua.LTable:
		return held
	}
	if value, err := plain.FromGo(held); err == nil {
		return value
	}
	return lua.LNil
}

// thaw returns the table in a slot, first giving the slot its own copy.
func thaw(field *ecs.Field, slot *any) lua.LValue {
	held := *slot
	if held == nil {
		held = field.Default.Any
	}
	if shared, ok := held.(frozen); ok {
		*slot = plain.Clone(shared.table)
	}
	return tableIn(field, *slot)
}

// tableHandler is how the store treats table fields. A save or load lends it
// the codec that also serves resources, so tables shared with them stay shared.
type tableHandler struct {
	encoder *plain.Encoder
	decoder *plain.Decoder
	out     wire.Writer
	in      wire.Reader
}

func (*tableHandler) Clone(value any) any {
	if table, ok := value.(*lua.LTable); ok {
		return plain.Clone(table)
	}
	return value
}

func (*tableHandler) Equal(a, b any) bool {
	first, isFrozen := a.(frozen)
	if second, alsoFrozen := b.(frozen); isFrozen && alsoFrozen {
		return plain.DigestData(first.table) == plain.DigestData(second.table)
	}
	return reflect.DeepEqual(a, b)
}

var errNotThroughWorld = errors.New("a store with table fields is saved and loaded with its script's world")

// The forms in which a table field is saved.
const (
	savedFrozen = iota
	savedOwn
	savedGo
)

func (h *tableHandler) Encode(buffer []byte, value any) ([]byte, error) {
	if h.encoder == nil {
		return nil, errNotThroughWorld
	}
	h.out.AppendTo(buffer)
	err := h.write(&h.out, value)
	return h.out.Buffered(), err
}

func (h *tableHandler) write(out *wire.Writer, value any) (err error) {
	var data lua.LValue
	form := savedGo
	switch value := value.(type) {
	case frozen:
		form, data = savedFrozen, value.table
	case *lua.LTable:
		form, data = savedOwn, value
	default:
		if data, err = plain.FromGo(value); err != nil {
			return err
		}
	}
	out.Count(form)
	h.encoder.Encode(out, data, "a table field")
	return nil
}

func (h *tableHandler) Decode(data []byte) (any, error) {
	if h.decoder == nil {
		return nil, errNotThroughWorld
	}
	h.in.Enter(data)
	return h.read(&h.in), h.in.Err()
}

func (h *tableHandler) read(in *wire.Reader) any {
	form, data := in.Count(), h.decoder.Decode(in)
	if form == savedGo {
		value, err := plain.ToGo(data)
		in.Fail(err)
		return value
	}
	table, ok := data.(*lua.LTable)
	if !in.Require(ok, "a table field holds no table") {
		return nil
	}
	if form == savedFrozen {
		return frozen{table}
	}
	return table
}
