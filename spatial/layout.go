package spatial

import (
	"unsafe"

	"github.com/ncsrun/ncs/internal/gridlayout"
)

func init() {
	gridlayout.Walkables = func(grid any) ([]bool, int) {
		g := grid.(*Grid)
		return g.open, g.stride
	}
	gridlayout.FlowField = func(grid any, goalX, goalY int) []uint8 {
		g := grid.(*Grid)
		if !g.inside(goalX, goalY) {
			return nil
		}
		known := g.cache.find(g.cell(goalX, goalY))
		if known == nil {
			return nil
		}
		// A move is a uint8.
		return unsafe.Slice((*uint8)(unsafe.SliceData(known.moves)), len(known.moves))
	}
	gridlayout.FlowStep = func(step uint8) (dx, dy int, ok bool) {
		return int(moveX[step&15]), int(moveY[step&15]), move(step) < noWay
	}
}
