package vm

import (
	"reflect"
	"sync/atomic"
	"testing"

	lua "github.com/yuin/gopher-lua"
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
	if stopped.Store(true); l.DoString("while true do end") == nil {
		t.Error("a stopped loop ended without an error")
	}
}
