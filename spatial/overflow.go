package spatial

import (
	"math"
	"math/bits"

	"github.com/ncsrun/ncs/ecs"
)

// member is an entity with its position, and the cell that holds that.
type member struct {
	cell   cellKey
	entity ecs.Entity
	x, y   float64
}

// overflow holds the members that have entered their cell since the last build,
// for which the sorted index has no room. It is a spatial hash with a linked list
// for each bucket, so adding and removing are O(1).
type overflow struct {
	nodes   []overflowNode // node 0 ends a list; a free node's x is NaN
	buckets []uint32       // a power of two of them
	free    uint32         // the first of the free nodes, which are linked by next
	count   int
}

type overflowNode struct {
	member
	previous, next uint32
}

func (o *overflow) reset() {
	if len(o.nodes) > 0 {
		*o = overflow{nodes: o.nodes[:0], buckets: o.buckets[:0]}
	}
}

// bucket keeps a row's cells side by side, since a query reads them together.
func (o *overflow) bucket(cell cellKey) *uint32 {
	return &o.buckets[(int(uint64(cell.row())*0x9e3779b97f4a7c15>>33)+cell.column())&(len(o.buckets)-1)]
}

func (o *overflow) add(m member) (node uint32) {
	if len(o.nodes) == 0 {
		o.nodes = append(o.nodes, overflowNode{member: member{x: math.NaN()}})
	}
	if o.count++; 2*o.count > len(o.buckets) {
		o.rehash()
	}
	if node = o.free; node != 0 {
		o.free = o.nodes[node].next
	} else {
		node, o.nodes = uint32(len(o.nodes)), append(o.nodes, overflowNode{})
	}
	o.nodes[node].member = m
	o.link(node)
	return node
}

func (o *overflow) remove(node uint32) {
	o.unlink(node)
	o.nodes[node] = overflowNode{member: member{x: math.NaN()}, next: o.free}
	o.free = node
	o.count--
}

func (o *overflow) move(node uint32, to member) {
	if o.nodes[node].cell == to.cell {
		o.nodes[node].member = to
		return
	}
	o.unlink(node)
	o.nodes[node].member = to
	o.link(node)
}

func (o *overflow) link(node uint32) {
	first := o.bucket(o.nodes[node].cell)
	o.nodes[node].previous, o.nodes[node].next = 0, *first
	o.nodes[*first].previous, *first = node, node
}

func (o *overflow) unlink(node uint32) {
	n := &o.nodes[node]
	if o.nodes[n.next].previous = n.previous; n.previous == 0 {
		*o.bucket(n.cell) = n.next
	} else {
		o.nodes[n.previous].next = n.next
	}
}

func (o *overflow) rehash() {
	o.buckets = resized(o.buckets, 1<<bits.Len(uint(max(4*o.count, 64)-1)))
	clear(o.buckets)
	for node := range o.nodes {
		if !math.IsNaN(o.nodes[node].x) {
			o.link(uint32(node))
		}
	}
}

// each visits the members in a box, in no particular order. It costs the lesser
// of the box's cells and all the nodes.
func (o *overflow) each(area box, visit func(node uint32, m *member)) {
	if o.count == 0 || area.left > area.right || area.top > area.bottom {
		return
	}
	if uint64(area.right-area.left+1)*uint64(area.bottom-area.top+1) > uint64(len(o.nodes)) {
		for node := range o.nodes {
			if m := &o.nodes[node].member; area.holds(m.cell) && !math.IsNaN(m.x) {
				visit(uint32(node), m)
			}
		}
		return
	}
	for row := range area.bottom - area.top + 1 {
		for column := range area.right - area.left + 1 {
			cell := newCellKey(area.left+column, area.top+row)
			for node := *o.bucket(cell); node != 0; node = o.nodes[node].next {
				if m := &o.nodes[node].member; m.cell == cell {
					visit(node, m)
				}
			}
		}
	}
}
