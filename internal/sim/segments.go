package sim

import (
	"cmp"
	"slices"

	"github.com/ncsrun/ncs/ecs"
)

// shortRun is the number of adjacent rows below which gathering them is quicker
// than running them in place.
const shortRun = 32

// addSpans keeps long runs as they are, and gathers short ones into lists.
func (p *Pass) addSpans() {
	list, start := p.entities.Reset(), 0
	for _, span := range p.spans.Items {
		if span.Len() < shortRun && span.Len() < span.Table.Len() {
			list = append(list, span.Entities()...)
			continue
		}
		p.addEntities(list[start:])
		start = len(list)
		p.Segments = append(p.Segments, Segment{Span: span, Entities: span.Entities()})
	}
	p.addEntities(list[start:])
	p.entities.Items = list
}

func (p *Pass) addEntities(list []ecs.Entity) {
	if len(list) > 0 {
		p.Segments = append(p.Segments, Segment{Entities: list})
	}
}

// addMembers adds the arena's members in p.entities, to be filtered by query.
// Where it finds them in adjacent rows, they run in place. Each look that finds
// no run is a cache miss, so the looks grow further and further apart.
func (p *Pass) addMembers(query *ecs.Query) {
	const longestStep = 4096
	list, tables := p.entities.Items, query.Tables()
	start, gathers := 0, false
	for at, step := 0, shortRun; at+shortRun <= len(list); {
		span := p.runAt(list[at:], tables)
		if span.Len() < shortRun {
			at, step = at+step, min(4*step, longestStep)
			continue
		}
		gathers = gathers || start < at
		p.addEntities(list[start:at])
		p.Segments = append(p.Segments, Segment{Span: span, Entities: span.Entities()})
		at, step = at+span.Len(), shortRun
		start = at
	}
	if p.addEntities(list[start:]); gathers || start < len(list) || !query.Whole() {
		p.Filter = query
	}
}

// runAt returns the adjacent rows, in one of tables, with which list begins.
func (p *Pass) runAt(list []ecs.Entity, tables []*ecs.Table) ecs.Span {
	var id [1]ecs.TableID
	var row [1]uint32
	p.World.Store.LocateAll(list[:1], id[:], row[:])
	position, found := slices.BinarySearchFunc(tables, id[0], func(t *ecs.Table, id ecs.TableID) int { return cmp.Compare(t.ID(), id) })
	if !found {
		return ecs.Span{}
	}
	rows, length := tables[position].Entities()[row[0]:], 0
	for length < min(len(rows), len(list)) && rows[length] == list[length] {
		length++
	}
	return ecs.Span{Table: tables[position], Start: int(row[0]), End: int(row[0]) + length}
}
