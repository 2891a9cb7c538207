package arena

import (
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/ncsrun/ncs/ecs"
)

// registry holds the arenas of one world, so that a despawn need not ask each
// of them whether the entity is a member.
//
// The first few are always asked. Each later one has a place in a square of
// 16 by 16, and an entity has a bit for the row and a bit for the column of every
// arena that it has joined. Only the arenas at the crossings are asked.
type registry struct {
	world  *ecs.World
	arenas []*Arena // nil where one has been detached
	joined []uint32 // by entity index
	// required has the components that some arena requires or once did.
	required map[*ecs.Component]bool
	// disturbed is set by each arrival and new requirement, and cleared by a despawn.
	disturbed bool
}

const (
	alwaysAsked = 4
	squareSide  = 16
)

// registries finds a world's registry. The world's hooks keep that alive, and
// this map keeps neither.
var registries sync.Map // weak.Pointer[ecs.World] to weak.Pointer[registry]

func registryOf(world *ecs.World) *registry {
	key := weak.Make(world)
	if known, found := registries.Load(key); found {
		return known.(weak.Pointer[registry]).Value()
	}
	r := &registry{world: world, required: map[*ecs.Component]bool{}}
	world.Track(nil, nil, r.despawn)
	registries.Store(key, weak.Make(r))
	runtime.AddCleanup(world, func(key weak.Pointer[ecs.World]) { registries.Delete(key) }, key)
	return r
}

// add returns the arena's number.
func (r *registry) add(a *Arena) int {
	if number := slices.Index(r.arenas, nil); number >= 0 {
		r.arenas[number] = a
		return number
	}
	r.arenas = append(r.arenas, a)
	return len(r.arenas) - 1
}

func (r *registry) noteMember(number int, e ecs.Entity) {
	if int(e.Index()) >= len(r.joined) {
		r.joined = append(r.joined, make([]uint32, int(e.Index())+1-len(r.joined))...)
	}
	place := number - alwaysAsked
	r.joined[e.Index()] |= 1<<(place%squareSide) | 1<<(squareSide+place/squareSide%squareSide)
}

// watch makes members leave the arenas that require component when they lose it.
func (r *registry) watch(component *ecs.Component) {
	if r.disturbed = true; !r.required[component] {
		r.required[component] = true
		r.world.Track(component, nil, func(e ecs.Entity) { r.evict(e, component, false) })
	}
}

// despawn follows the loss of e's components, which has taken it out of the
// arenas that require one, unless some other hook has put it back since.
func (r *registry) despawn(e ecs.Entity) {
	r.evict(e, nil, r.disturbed)
	if r.disturbed = false; int(e.Index()) < len(r.joined) {
		r.joined[e.Index()] = 0
	}
}

// evict takes e out of the arenas that require lost, which may be nil, or else out of all.
func (r *registry) evict(e ecs.Entity, lost *ecs.Component, all bool) {
	ask := func(a *Arena) {
		if a != nil && (all || a.link.requires == lost) && (a.cluster == nil || a.cluster.Contains(e)) {
			a.evict(e)
		}
	}
	for _, a := range r.arenas[:min(alwaysAsked, len(r.arenas))] {
		ask(a)
	}
	if int(e.Index()) >= len(r.joined) {
		return
	}
	joined := r.joined[e.Index()]
	for rows := uint16(joined >> squareSide); rows != 0; rows &= rows - 1 {
		for columns := uint16(joined); columns != 0; columns &= columns - 1 {
			place := bits.TrailingZeros16(rows)*squareSide + bits.TrailingZeros16(columns)
			for number := alwaysAsked + place; number < len(r.arenas); number += squareSide * squareSide {
				ask(r.arenas[number])
			}
		}
	}
}
