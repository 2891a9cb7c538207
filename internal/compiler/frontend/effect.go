package frontend

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// An output is an effect outside any loop. Its lanes and operands are stored to
// columns at the end, like fields.
type output struct {
	effect   *kernel.Effect
	made     *variable
	operands []ir.Value
}

// Record makes the current lanes record an effect. Apply gets the operands of many lanes at once.
func (c *Compiler) Record(name string, apply func(records []uint64) error, operands ...ir.Value) *kernel.Effect {
	e := &kernel.Effect{Name: name, At: c.Here(), Apply: apply, Order: 2 * len(c.outputs), InLoop: c.loopDepth > 0, Flags: -1}
	c.Kernel.Effects = append(c.Kernel.Effects, e)
	if e.InLoop {
		c.TryHelper(e.Logger(), "a loop makes very many changes", operands...)
		return e
	}
	e.Order++
	made := c.newVariable(0, c.never)
	c.now.set(made, Boolean(c.True))
	c.outputs = append(c.outputs, output{e, made, operands})
	return e
}

// Change is Record for an effect that is applied lane by lane.
//
//go:noinline
func (c *Compiler) Change(name string, apply func(record []uint64) error, operands ...ir.Value) {
	width := len(operands)
	c.Record(name, func(records []uint64) (err error) {
		for ; len(records) > 0 && err == nil; records = records[width:] {
			err = apply(records)
		}
		return err
	}, operands...)
}

func (c *Compiler) storeOutputs(stores *storeList) {
	for _, out := range c.outputs {
		e := out.effect
		made := c.now.get(out.made).Bits
		if made == c.False { // its lanes have all exited since
			c.Kernel.Effects = slices.DeleteFunc(c.Kernel.Effects, func(other *kernel.Effect) bool { return other == e })
			continue
		}
		if made != c.True {
			e.Flags = c.storeFlags(stores, e.Name, made)
		}
		for i, v := range out.operands {
			e.Operands = append(e.Operands, c.storeOperand(stores, fmt.Sprintf("%s#%d", e.Name, i+1), v))
		}
	}
	c.Kernel.FreeEffects()
}

func (c *Compiler) storeOperand(stores *storeList, name string, v ir.Value) kernel.Operand {
	switch in := c.Code[v]; {
	case v == c.Visited:
		return kernel.Operand{Column: kernel.EntityColumn}
	case in.Op == ir.Const:
		return kernel.Operand{Read: func() uint64 { return in.Immediate }}
	case in.Op == ir.Input:
		return kernel.Operand{Read: c.Sources[in.Immediate].Read}
	}
	return kernel.Operand{Column: stores.add(c.NewColumn(ir.Column{Name: name}), v)}
}
