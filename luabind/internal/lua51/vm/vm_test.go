package vm

import (
	"reflect"
	"slices"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"pgregory.net/rapid"
)

func TestAChangedLayoutIsNoticed(t *testing.T) {
	type moved struct {
		array     []lua.LValue
		Metatable lua.LValue
	}
	if mirrors(reflect.TypeFor[moved](), reflect.TypeFor[lua.LTable]()) {
		t.Error("swapped fields passed the check")
	}
}

func TestTrapsStopCodeAndComeOutCleanly(t *testing.T) {
	l := lua.NewState()
	defer l.Close()
	fn, err := l.LoadString("local n = 0 for _, v in ipairs{ 1, 2 } do n = n + (function() return v + n end)() end return n")
	if err != nil {
		t.Fatal(err)
	}
	original := slices.Clone(fn.Proto.Code)
	SetTraps(fn.Proto, true)
	SetTraps(fn.Proto, true)
	if l.CallByParam(lua.P{Fn: fn, Protect: true}) == nil {
		t.Error("armed code ran to its end")
	}
	if SetTraps(fn.Proto, false); !slices.Equal(fn.Proto.Code, original) {
		t.Error("disarming did not restore the code")
	}
}

func TestLengthAndNextAgreeWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table, model := &lua.LTable{Metatable: lua.LNil}, map[lua.LValue]lua.LValue{}
		for _, n := range rapid.SliceOf(rapid.IntRange(-4, 24)).Draw(t, "keys to toggle") {
			key := lua.LNumber(float64(n) / 2)
			if model[key] == nil {
				model[key] = lua.LTrue
				table.RawSet(key, lua.LTrue)
			} else {
				delete(model, key)
				table.RawSet(key, lua.LNil)
			}
		}
		if n := Length(table); n > 0 && model[lua.LNumber(n)] == nil || model[lua.LNumber(n+1)] != nil {
			t.Errorf("%d is not a border", n)
		}
		for key, value, _ := Next(table, lua.LNil); key != lua.LNil; key, value, _ = Next(table, key) {
			if model[key] != value {
				t.Fatalf("visited %v wrongly", key)
			}
			delete(model, key)
			table.RawSet(key, lua.LNil)
		}
		if len(model) > 0 {
			t.Errorf("missed %v", model)
		}
	})
}
