package plain

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// deepest bounds the nesting of data that passes to or from Go.
const deepest = 1000

var errTooDeep = errors.New("the data is nested too deeply, or holds itself")

// ToGo copies value as nil, bool, float64, string, []any for a list, and
// map[string]any for any other table.
func ToGo(value lua.LValue) (any, error) {
	return (&exporter{done: map[*lua.LTable]any{}}).export(value, 0)
}

type exporter struct{ done map[*lua.LTable]any }

func (e *exporter) export(value lua.LValue, depth int) (any, error) {
	switch value := value.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool:
		return bool(value), nil
	case lua.LNumber:
		return Number(float64(value)), nil
	case lua.LString:
		return string(value), nil
	case *lua.LTable:
		if depth > deepest {
			return nil, errTooDeep
		}
		return e.table(value, depth)
	}
	return nil, fmt.Errorf("%s is not plain data", Describe(value))
}

// table records its result before filling it, so sharing and cycles carry over.
func (e *exporter) table(table *lua.LTable, depth int) (_ any, err error) {
	if result, done := e.done[table]; done {
		return result, nil
	}
	entries := sorted(table)
	if isList(entries) {
		list := make([]any, len(entries))
		e.done[table] = list
		for i := 0; i < len(entries) && err == nil; i++ {
			list[i], err = e.export(entries[i].value, depth+1)
		}
		return list, err
	}
	record := make(map[string]any, len(entries))
	e.done[table] = record
	for i := 0; i < len(entries) && err == nil; i++ {
		record[keyText(entries[i].key)], err = e.export(entries[i].value, depth+1)
	}
	return record, err
}

func isList(entries []entry) bool {
	for i, entry := range entries {
		if entry.key != lua.LNumber(i+1) {
			return false
		}
	}
	return len(entries) > 0
}

// FromGo copies booleans, numbers, strings, slices, and maps whose keys are strings or any.
// The zero entity is nil.
func FromGo(value any) (lua.LValue, error) { return fromGo(reflect.ValueOf(value), 0) }

func fromGo(value reflect.Value, depth int) (lua.LValue, error) {
	switch kind := value.Kind(); {
	case depth > deepest:
		return nil, errTooDeep
	case kind == reflect.Invalid, value.Type() == reflect.TypeFor[ecs.Entity]() && value.IsZero():
		return lua.LNil, nil
	case kind == reflect.Interface:
		return fromGo(value.Elem(), depth)
	case kind == reflect.Bool:
		return lua.LBool(value.Bool()), nil
	case kind == reflect.String:
		return lua.LString(value.String()), nil
	case value.CanInt():
		return lua.LNumber(value.Int()), nil
	case value.CanUint():
		return lua.LNumber(value.Uint()), nil
	case value.CanFloat():
		return lua.LNumber(Number(value.Float())), nil
	case kind == reflect.Slice || kind == reflect.Array:
		table := NewTable(value.Len(), 0)
		for i := range value.Len() {
			item, err := fromGo(value.Index(i), depth+1)
			if err != nil {
				return nil, err
			}
			vm.StoreIndex(table, i+1, item)
		}
		return table, nil
	case kind == reflect.Map && (value.Type().Key().Kind() == reflect.String || value.Type().Key().Kind() == reflect.Interface):
		return mapFromGo(value, depth)
	}
	return nil, fmt.Errorf("a Go %s cannot be passed to Lua", value.Type())
}

// mapFromGo stores the keys in order, so that pairs is repeatable.
func mapFromGo(value reflect.Value, depth int) (lua.LValue, error) {
	var entries []entry
	for goKey, goItem := range value.Seq2() {
		key, err := fromGo(goKey, depth+1)
		if number, isNumber := key.(lua.LNumber); err != nil || key == lua.LNil || key.Type() == lua.LTTable || isNumber && math.IsNaN(float64(number)) {
			return nil, fmt.Errorf("%v cannot be a key in Lua", goKey)
		}
		item, err := fromGo(goItem, depth+1)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{key, item})
	}
	slices.SortFunc(entries, compareKeys)
	table := NewTable(0, len(entries))
	for _, entry := range entries {
		vm.Store(table, entry.key, entry.value)
	}
	return table, nil
}
