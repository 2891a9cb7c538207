package sim

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/plain"
)

// Number returns x as a Lua value, with the one zero and the one NaN. It takes
// the memory from a block, which is several times cheaper than Go's own boxing.
func (w *Simulation) Number(x float64) lua.LValue {
	const block = 64
	if len(w.numbers) == 0 {
		w.numbers = make([]float64, block)
	}
	w.numbers[0] = plain.Number(x)
	// An interface is a type and a pointer to the value. This one holds an
	// LNumber, which is a float64, and the element is never written again.
	value := lua.LValue(lua.LNumber(0))
	(*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1] = unsafe.Pointer(&w.numbers[0])
	w.numbers = w.numbers[1:]
	return value
}

// EntityValue returns e as a Lua number, or nil for no entity.
func (w *Simulation) EntityValue(e ecs.Entity) lua.LValue {
	if e == 0 {
		return lua.LNil
	}
	return w.Number(float64(e))
}
