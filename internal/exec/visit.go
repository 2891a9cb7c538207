package exec

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/sim"
)

// visitRun runs consecutive entities of a pass in the scalar tier.
func visitRun(p *sim.Pass, entities []ecs.Entity, firstIndex int) (visited int, err error) {
	for i, e := range entities {
		if p.Filter != nil && !p.Filter.Matches(e, 0) {
			continue
		}
		visited++
		if err := p.Visit(e, firstIndex+i); err != nil {
			return visited, err
		}
	}
	return visited, nil
}
