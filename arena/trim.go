package arena

import (
	"github.com/ncsrun/ncs/internal/indexset"
	"github.com/ncsrun/ncs/internal/slack"
)

// trim gives back the memory that the members have not needed for a while. It
// changes no slot, so cursors stay valid.
func (a *Arena) trim() {
	a.hot.trim()
	a.warm.trim()
	// A bitset's size does not follow its count, so only an unused one can go.
	if !a.fallbackUsed {
		a.fallback = indexset.Set{}
	}
	a.fallbackUsed = a.fallback.Len() > 0
}

func (p *packed) trim() {
	if slots := slack.Trim(&p.slotUse, p.slots); cap(slots) < cap(p.slots) {
		words := cap(slots)/64 + 1
		p.slots, p.holes = slots, append(make([]uint64, 0, words), p.holes[:words]...)
		p.arrivals, p.ranges = nil, rangeTable{}
		p.tickets.shrink(p.members.Len(), p.members.Len() == len(p.slots))
		if p.members.Len() == 0 {
			p.members = indexset.Set{}
		}
	}
}
