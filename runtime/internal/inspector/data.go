package inspector

import (
	"errors"
	"math"
	"net/http"
	"net/url"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/spell"
)

func (i *Inspector) archetypes(url.Values) (any, error) {
	const most = 200
	world, components, archetypes := i.game.World(), []object{}, []object{}
	declared := world.Components()
	for _, component := range declared {
		holders := 0
		for _, store := range component.Stores() {
			holders += store.Table().Len()
		}
		components = append(components, object{"name": component.Name(), "sparse": component.Sparse(), "count": holders})
	}
	tables := slices.Clone(world.Query(ecs.Filter{}).Tables())
	slices.SortStableFunc(tables, func(a, b *ecs.Table) int { return b.Len() - a.Len() })
	for _, table := range tables[:min(len(tables), most)] {
		names := []string{}
		for _, component := range declared {
			if component.In(table) != nil {
				names = append(names, component.Name())
			}
		}
		archetypes = append(archetypes, object{"id": table.ID(), "components": names, "count": table.Len()})
	}
	return object{"components": components, "archetypes": archetypes, "total": len(tables), "arenas": i.arenaNames()}, nil
}

func (i *Inspector) arenaNames() []string {
	names := []string{}
	for _, arena := range i.game.Arenas() {
		names = append(names, arena.Name)
	}
	return names
}

func (i *Inspector) components(names []string) (components []*ecs.Component, err error) {
	for _, name := range names {
		component := i.game.World().Component(name)
		if component == nil {
			var known []string
			for _, other := range i.game.World().Components() {
				known = append(known, other.Name())
			}
			return nil, failf(http.StatusNotFound, "there is no component %.100q%s", name, spell.Hint(name, known))
		}
		components = append(components, component)
	}
	return components, nil
}

// A pager counts entities, and keeps those of one page.
type pager struct {
	offset, limit, total int
	page                 []ecs.Entity
}

func (p *pager) add(entities ...ecs.Entity) {
	clamp := func(index int) int { return min(max(index-p.total, 0), len(entities)) }
	p.page = append(p.page, entities[clamp(p.offset):clamp(p.offset+p.limit)]...)
	p.total += len(entities)
}

func (i *Inspector) entities(query url.Values) (any, error) {
	with, badWith := i.components(query["with"])
	without, badWithout := i.components(query["without"])
	offset, badOffset := count(query, "offset", 0, math.MaxInt32)
	limit, badLimit := count(query, "limit", 25, 200)
	if err := errors.Join(badWith, badWithout, badOffset, badLimit); err != nil {
		return nil, err
	}
	found, matches := pager{offset: int(offset), limit: int(limit)}, i.game.World().Query(ecs.Filter{With: with, Without: without})
	if name := query.Get("arena"); name == "" {
		for span := range matches.All(0) {
			found.add(span.Entities()...)
		}
	} else if members := i.game.Arena(name); members != nil {
		for e := range members.All() {
			if matches.Matches(e, 0) {
				found.add(e)
			}
		}
	} else {
		return nil, failf(http.StatusNotFound, "there is no arena %.100q%s", name, spell.Hint(name, i.arenaNames()))
	}
	rows, arenas := []object{}, i.arenaNames()
	for _, e := range found.page {
		rows = append(rows, i.describeEntity(e, arenas))
	}
	return object{"total": found.total, "offset": offset, "entities": rows}, nil
}

func (i *Inspector) tasks(query url.Values) (any, error) {
	offset, badOffset := count(query, "offset", 0, math.MaxInt32)
	limit, badLimit := count(query, "limit", 25, 200)
	if err := errors.Join(badOffset, badLimit); err != nil {
		return nil, err
	}
	return object{"tasks": i.game.Lens().Tasks(int(offset), int(limit))}, nil
}

// largestEntity is the largest id that a Lua number can hold.
const largestEntity = 1 << 53

func (i *Inspector) entity(query url.Values) (any, error) {
	id, err := count(query, "id", 0, largestEntity)
	if err != nil {
		return nil, err
	}
	if !i.game.World().Alive(ecs.Entity(id)) {
		return nil, failf(http.StatusNotFound, "entity %d is not alive", id)
	}
	return i.describeEntity(ecs.Entity(id), i.arenaNames()), nil
}

func (i *Inspector) describeEntity(e ecs.Entity, arenas []string) object {
	components := []scene.Values{}
	for _, component := range i.game.World().ComponentsOf(e) {
		components = append(components, i.game.Lens().Fields(e, component))
	}
	joined := slices.DeleteFunc(slices.Clone(arenas), func(name string) bool { return !i.game.Arena(name).Contains(e) })
	return object{"id": e, "components": components, "arenas": joined}
}
