package sim

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/plain"
)

// hashBatch rows are hashed a column at a time, which keeps them in the cache.
const hashBatch = 512

// Hash digests the tick, entities, components, arena members, resources, grids
// and cells. It is a sum with a term for each fact, so neither storage nor order
// enters it. O(size of the world).
func (w *Simulation) Hash() string {
	sum := label("tick", "").With(w.Tick)
	for _, table := range w.Store.Query(ecs.Filter{}).Tables() {
		sum += sumEntities(label("entity", ""), table.Entities())
	}
	for _, c := range w.Store.Components() {
		sum += w.hashComponent(c)
	}
	for name, a := range w.arenas {
		if a.declared {
			sum += sumEntities(label("arena", name), a.members.AppendTo(nil))
		}
	}
	for name, resource := range w.resources {
		if resource.declared {
			sum += label("resource", name).With(plain.Digest(resource.table))
		}
	}
	for name, cells := range w.cells {
		if cells.declared {
			sum += cells.hash(w, label("cells", name))
		}
	}
	for name, grid := range w.grids {
		if grid.declared {
			sum += grid.hash(label("grid", name))
		}
	}
	sum += w.hashTasks()
	return fmt.Sprintf("%016x", uint64(sum))
}

func label(kind, name string) keyed.Key { return keyed.Key(xxh3.HashString(kind + " " + name)) }

func sumEntities(key keyed.Key, entities []ecs.Entity) (sum keyed.Key) {
	for _, e := range entities {
		sum += key.With(uint64(e))
	}
	return sum
}

// columnHasher folds one field of some rows into their keys.
type columnHasher func(store *ecs.Store, start int, keys []keyed.Key)

func (w *Simulation) hashComponent(c *ecs.Component) (sum keyed.Key) {
	fields := c.Fields()
	order := make([]int, len(fields))
	for number := range order {
		order[number] = number
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(fields[a].Name, fields[b].Name) })
	key := label("component", c.Name())
	var hashers []columnHasher
	for _, number := range order {
		key = key.With(xxh3.HashString(fields[number].Name))
		hashers = append(hashers, w.hasher(&fields[number], number))
	}
	buffer := make([]keyed.Key, hashBatch)
	for _, store := range c.Stores() {
		entities := store.Table().Entities()
		for start := 0; start < len(entities); start += hashBatch {
			keys := buffer[:min(hashBatch, len(entities)-start)]
			for i := range keys {
				keys[i] = fold(key, uint64(entities[start+i]))
			}
			for _, hasher := range hashers {
				hasher(store, start, keys)
			}
			for _, key := range keys {
				sum += key.With(0)
			}
		}
	}
	return sum
}

// hasher hashes values as scripts see them: any number as a float64, and an
// enum as its name.
func (w *Simulation) hasher(field *ecs.Field, number int) columnHasher {
	if numbers := FieldKinds[field.Kind].numbers; numbers != nil {
		return func(store *ecs.Store, start int, keys []keyed.Key) { numbers.fold(store, number, start, keys) }
	}
	switch field.Kind {
	case ecs.Bool:
		return hasherOf(number, func(b uint8) uint64 { return uint64(b) })
	case ecs.Enum:
		var names [256]uint64
		for i, name := range field.Names {
			names[i] = xxh3.HashString(name)
		}
		return hasherOf(number, func(position uint8) uint64 { return names[position] })
	case ecs.String:
		return hasherOf(number, xxh3.HashString)
	case ecs.Ref:
		return hasherOf(number, func(e ecs.Entity) uint64 { return uint64(w.Store.Resolve(e)) })
	default:
		return hasherOf(number, tableDigests(field))
	}
}

// tableDigests remembers its last answer, since runs of rows share a table.
func tableDigests(field *ecs.Field) func(any) uint64 {
	var last lua.LValue
	var digest uint64
	return func(held any) uint64 {
		if table := tableIn(field, held); table != last {
			last, digest = table, plain.DigestData(table)
		}
		return digest
	}
}

func hasherOf[T any](number int, bits func(T) uint64) columnHasher {
	return func(store *ecs.Store, start int, keys []keyed.Key) {
		for i, value := range ecs.Column[T](store, number)[start:][:len(keys)] {
			keys[i] = fold(keys[i], bits(value))
		}
	}
}

// fold is a cheap step that loses nothing of either argument while the other is
// fixed. A row's key is mixed fully once, after its last field.
func fold(key keyed.Key, value uint64) keyed.Key {
	x := uint64(key) ^ value
	x = (x ^ x>>32) * 0x9fb21c651e98df25
	return keyed.Key(x ^ x>>29)
}
