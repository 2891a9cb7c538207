package ecs

import (
	"maps"
	"slices"
)

// model is the naive world that the real one is compared with. Its components
// are numbered, and all have the fields of modelFields.
type model struct {
	entities map[Entity]map[int]*modelRow
	reserved map[Entity]bool
	time     int
	removals [modelComponents][]modelRemoval
}

const modelComponents = 4

const (
	modelNumber = iota
	modelSmall
	modelText
	modelFriend
	modelOwner
)

var modelFields = []Field{
	{Name: "number", Default: number(Float64, 7)},
	{Name: "small", Kind: Uint8},
	{Name: "text", Kind: String, Default: Datum{Text: "none"}},
	{Name: "friend", Kind: Ref},
	{Name: "owner", Kind: Ref, Cascade: true},
}

type modelRow struct {
	fields         [5]Datum
	added, changed int
}

type modelRemoval struct {
	entity    Entity
	despawned bool
	number    uint64
	text      string
}

type modelValue struct {
	component int
	fields    []Assignment
}

// modelFilter has the lists of a Filter in their order there.
type modelFilter [6][]int

func (m *model) sorted() []Entity { return slices.Sorted(maps.Keys(m.entities)) }

func (m *model) resolve(datum Datum) Entity {
	if e := Entity(datum.Bits); m.entities[e] != nil || m.reserved[e] {
		return e
	}
	return 0
}

func (m *model) spawn(e Entity, values []modelValue) {
	delete(m.reserved, e)
	m.entities[e] = map[int]*modelRow{}
	m.add(e, values)
}

func (m *model) add(e Entity, values []modelValue) (changed bool) {
	rows := m.entities[e]
	if rows == nil {
		return false
	}
	m.time++
	for _, value := range values {
		if rows[value.component] == nil {
			rows[value.component], changed = &modelRow{added: m.time, changed: m.time}, true
			for i, field := range modelFields {
				rows[value.component].fields[i] = field.Default
			}
		}
		for _, assignment := range value.fields {
			rows[value.component].fields[assignment.Field] = assignment.Datum
			rows[value.component].changed, changed = m.time, true
		}
	}
	for _, row := range rows {
		if owner := row.fields[modelOwner]; owner.Bits != 0 && m.resolve(owner) == 0 {
			m.despawn(e)
		}
	}
	return changed
}

func (m *model) remove(e Entity, components []int, despawned bool) (removed bool) {
	for _, c := range components {
		if row := m.entities[e][c]; row != nil {
			m.removals[c] = append(m.removals[c], modelRemoval{e, despawned, row.fields[modelNumber].Bits, row.fields[modelText].Text})
			delete(m.entities[e], c)
			removed = true
		}
	}
	return removed
}

func (m *model) despawn(e Entity) bool {
	if m.entities[e] == nil {
		return false
	}
	m.remove(e, []int{0, 1, 2, 3}, true)
	delete(m.entities, e)
	for c := range modelComponents {
		for _, holder := range m.referrers(e, c, modelOwner) {
			m.despawn(holder)
		}
	}
	return true
}

func (m *model) referrers(target Entity, c, field int) (holders []Entity) {
	for e, rows := range m.entities {
		if row := rows[c]; row != nil && Entity(row.fields[field].Bits) == target {
			holders = append(holders, e)
		}
	}
	slices.Sort(holders)
	return holders
}

func (m *model) matches(e Entity, filter modelFilter, since int) bool {
	rows := m.entities[e]
	has := func(c int) bool { return rows[c] != nil }
	changed := func(c int) bool { return has(c) && rows[c].changed > since }
	all := func(list []int, test func(int) bool) bool {
		return !slices.ContainsFunc(list, func(c int) bool { return !test(c) })
	}
	one := func(list []int, test func(int) bool) bool { return len(list) == 0 || slices.ContainsFunc(list, test) }
	return rows != nil && all(filter[0], has) && !slices.ContainsFunc(filter[1], has) && one(filter[2], has) &&
		all(filter[3], func(c int) bool { return has(c) && rows[c].added > since }) &&
		all(filter[4], changed) && one(filter[5], changed)
}
