package vm

import (
	"reflect"
	"sync/atomic"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"pgregory.net/rapid"

	_ "github.com/ncsrun/ncs/internal/seeded"
)

func TestAChangedLayoutIsNoticed(t *testing.T) {
	type moved struct {
		_         int
		Metatable lua.LValue
	}
	if mirrors(reflect.TypeFor[moved](), reflect.TypeFor[lua.LTable]()) {
		t.Error("a moved field passed the check")
	}
}

// fuse stops a script at its first poll or reservation.
type fuse struct{ reserved float64 }

func (*fuse) Poll() { panic("stopped") }

func (f *fuse) Reserve(bytes float64) {
	f.reserved = bytes
	f.Poll()
}

func TestLoopObeysLimits(t *testing.T) {
	var stopped atomic.Bool
	limits, l := &fuse{}, lua.NewState()
	defer l.Close()
	NewLoop(&stopped, limits).Prepare(l)
	if err := l.DoString("local t = {} for i = 1, 9 do t[i] = math.abs(-i) end assert(t[9] == 9)"); err != nil {
		t.Error(err)
	}
	if l.DoString("local t, n = {}, 6e7 t[n] = 1") == nil || limits.reserved < 6e7 {
		t.Errorf("a far store reserved %v bytes", limits.reserved)
	}
	if stopped.Store(true); l.DoString("while true do end") == nil {
		t.Error("a stopped loop ended without an error")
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
