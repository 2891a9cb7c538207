package frontend

import (
	"fmt"
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// Lanes run side by side, so an entity must not be able to see the work of those
// before it. Where one may, there is a loop-carried dependence, and the function
// is left to scalar code, which takes the entities in order.

// Depends notes such a dependence at a line.
func (c *Compiler) Depends(at sim.Position, reason, advice string) {
	if k := c.Kernel; !slices.ContainsFunc(k.Dependences, func(n sim.Note) bool { return n.Position == at }) {
		k.Dependences = append(k.Dependences, sim.Note{Position: at, Reason: reason, Advice: advice})
	}
}

func (c *Compiler) findDependences() {
	if c.function.Kind == sim.Events || c.function.Kind == sim.Removals {
		c.Kernel.Dependences, c.Kernel.Exits, c.now = nil, nil, nil
		return
	}
	for _, use := range c.fields {
		if use.writtenAt.Line == 0 || use.foreignAt.Line == 0 {
			continue
		}
		reason := fmt.Sprintf("%s of another entity is used here, and the field is written at line %d", use.field, use.writtenAt.Line)
		if use.foreignAt == use.writtenAt {
			reason = fmt.Sprintf("%s of another entity is used on a line that writes the field", use.field)
		}
		c.Depends(use.foreignAt, reason, "write the result to another field or emit an event, and apply it in a later system")
	}
	c.findCellDependences()
	c.Kernel.Conflicts(func(write, other *kernel.Access) bool {
		c.Depends(other.At, fmt.Sprintf("%s is used here, and may be assigned at line %d", other.Name, write.At.Line),
			"keep one entity's data in a field, and scratch values in locals; only add to a total (x = x + amount), and read it after the pass")
		return true
	})
}
