package ecs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

const (
	smallWorld = 1024
	largeWorld = 10_000_000
)

type bench struct {
	*World
	position *Typed[position]
	velocity *Typed[velocity]
	x, y     TypedField[float64]
	dx, dy   TypedField[float64]
}

func newBench(options ...Option) *bench {
	w := NewWorld()
	p, v := MustRegister[position](w), MustRegister[velocity](w, options...)
	return &bench{w, p, v,
		FieldOf[float64](p.Component, "x"), FieldOf[float64](p.Component, "y"),
		FieldOf[float64](v.Component, "x"), FieldOf[float64](v.Component, "y")}
}

func (w *bench) movers(count int, tags ...Value) Span {
	return must(w.SpawnMany(count, append(tags, w.position.Value(position{1, 2}), w.velocity.Value(velocity{3, 4}))...))
}

func (w *bench) moving() *Query {
	return w.Query(Filter{With: []*Component{w.position.Component, w.velocity.Component}})
}

func (w *bench) move(q *Query, since Tick) {
	for span := range q.All(since) {
		moveSlices(w.x.Write(span), w.y.Write(span), w.dx.Read(span), w.dy.Read(span))
	}
}

func moveSlices(x, y, dx, dy []float64) {
	y, dx, dy = y[:len(x)], dx[:len(x)], dy[:len(x)]
	for i := range x {
		x[i] += dx[i]
		y[i] += dy[i]
	}
}

func (w *bench) tags(count int) (tags []Value) {
	for i := range count {
		tags = append(tags, define(w.World, fmt.Sprint("tag", i), false).Value())
	}
	return tags
}

func (w *bench) despawnAll(entities []Entity) {
	for _, e := range entities {
		w.Despawn(e)
	}
}

func perEntity(b *testing.B, entities int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(entities), "ns/entity")
}

// cycle times one half of filling and emptying a world. It does so in many
// worlds at once, because stopping the timer costs more than one round.
func cycle(b *testing.B, timeDespawn bool, spawn func(w *bench, entities []Entity)) {
	var worlds [16]*bench
	var entities [len(worlds)][smallWorld]Entity
	fill := func() {
		for i, w := range worlds {
			spawn(w, entities[i][:])
		}
	}
	empty := func() {
		for i, w := range worlds {
			w.despawnAll(entities[i][:])
		}
	}
	for i := range worlds {
		worlds[i] = newBench()
	}
	timed, untimed := fill, empty
	if fill(); timeDespawn {
		timed, untimed = empty, fill
	} else {
		empty()
	}
	b.ReportAllocs()
	for b.Loop() {
		timed()
		b.StopTimer()
		untimed()
		b.StartTimer()
	}
	perEntity(b, len(worlds)*smallWorld)
}

func spawnInBulk(w *bench, entities []Entity) {
	copy(entities, must(w.SpawnMany(len(entities), w.position.Value(position{1, 2}), w.velocity.Value(velocity{3, 4}))).Entities())
}

func BenchmarkSpawn(b *testing.B) {
	cycle(b, false, func(w *bench, entities []Entity) {
		for i := range entities {
			entities[i], _ = w.Spawn(w.position.Value(position{1, 2}), w.velocity.Value(velocity{3, 4}))
		}
	})
}

func BenchmarkSpawnMany(b *testing.B) { cycle(b, false, spawnInBulk) }
func BenchmarkDespawn(b *testing.B)   { cycle(b, true, spawnInBulk) }

func benchStorages(b *testing.B, run func(b *testing.B, w *bench)) {
	b.Run("table", func(b *testing.B) { run(b, newBench()) })
	b.Run("sparse", func(b *testing.B) { run(b, newBench(WithSparseStorage())) })
}

func BenchmarkAddThenRemove(b *testing.B) {
	benchStorages(b, func(b *testing.B, w *bench) {
		entities := spawnMany(w.World, smallWorld, w.position.Value(position{}))
		b.ReportAllocs()
		for b.Loop() {
			for _, e := range entities {
				_, _ = w.Add(e, w.velocity.Value(velocity{3, 4}))
			}
			for _, e := range entities {
				_, _ = w.Remove(e, w.velocity.Component)
			}
		}
		perEntity(b, smallWorld)
	})
}

func BenchmarkQueuedAddThenRemove(b *testing.B) {
	w := newBench()
	entities, commands := spawnMany(w.World, smallWorld, w.position.Value(position{})), w.NewCommands()
	b.ReportAllocs()
	for b.Loop() {
		for _, e := range entities {
			commands.Add(e, w.velocity.Value(velocity{3, 4}))
			commands.Remove(e, w.velocity.Component)
		}
		noError(b, commands.Apply())
	}
	perEntity(b, smallWorld)
}

var sink float64

func BenchmarkRandomGet(b *testing.B) {
	benchStorages(b, func(b *testing.B, w *bench) {
		entities := spawnMany(w.World, smallWorld, w.velocity.Value(velocity{3, 4}))
		rand.New(rand.NewPCG(1, 1)).Shuffle(smallWorld, func(i, j int) { entities[i], entities[j] = entities[j], entities[i] })
		b.Run("struct", func(b *testing.B) {
			for b.Loop() {
				sink = sumStructs(w.velocity, entities)
			}
			perEntity(b, smallWorld)
		})
		b.Run("field", func(b *testing.B) {
			for b.Loop() {
				sink = sumField(w.dx, entities)
			}
			perEntity(b, smallWorld)
		})
	})
}

// BenchmarkPlainSlices is the floor on this machine for a random get and for
// iteration: the same loops with no store around them.
func BenchmarkPlainSlices(b *testing.B) {
	var columns [4][]float64
	for i := range columns {
		columns[i] = make([]float64, smallWorld)
	}
	b.Run("get", func(b *testing.B) {
		random := rand.New(rand.NewPCG(1, 1))
		entities, rows := random.Perm(smallWorld), random.Perm(smallWorld)
		for b.Loop() {
			sink = sumRows(columns[0], rows, entities)
		}
		perEntity(b, smallWorld)
	})
	b.Run("iterate", func(b *testing.B) {
		for b.Loop() {
			moveSlices(columns[0], columns[1], columns[2], columns[3])
		}
		perEntity(b, smallWorld)
	})
}

func sumRows(column []float64, rows, entities []int) (sum float64) {
	for _, e := range entities {
		sum += column[rows[e]]
	}
	return sum
}

func sumStructs(c *Typed[velocity], entities []Entity) (sum float64) {
	for _, e := range entities {
		v, _ := c.Get(e)
		sum += v.X
	}
	return sum
}

func sumField(field TypedField[float64], entities []Entity) (sum float64) {
	for _, e := range entities {
		x, _ := field.Get(e)
		sum += x
	}
	return sum
}

func BenchmarkIterate(b *testing.B) {
	for _, entities := range []int{smallWorld, 100 * smallWorld} {
		for _, archetypes := range []int{1, 32, 256} {
			b.Run(fmt.Sprintf("entities=%d/archetypes=%d", entities, archetypes), func(b *testing.B) {
				w := newBench()
				for _, tag := range w.tags(archetypes) {
					w.movers(entities/archetypes, tag)
				}
				q := w.moving()
				b.ReportAllocs()
				for b.Loop() {
					w.move(q, 0)
				}
				perEntity(b, entities)
			})
		}
	}
}

// BenchmarkChanged sets a pass over 100 changed entities of ten million beside
// a full pass, with and without a watcher.
func BenchmarkChanged(b *testing.B) {
	w := newBench()
	span := w.movers(largeWorld)
	full := func(b *testing.B) {
		q := w.moving()
		for b.Loop() {
			w.move(q, 0)
		}
	}
	b.Run("full-unwatched", full)
	q := w.Query(Filter{With: []*Component{w.position.Component}, Changed: []*Component{w.velocity.Component}})
	w.position.watch()
	b.Run("full-watched", full)
	b.Run("100-changed", func(b *testing.B) {
		random, store := rand.New(rand.NewPCG(1, 1)), w.velocity.In(span.Table)
		round := func() {
			since := w.Advance()
			for range 100 {
				store.MarkChanged(random.IntN(largeWorld))
			}
			w.move(q, since)
		}
		// The first marks fault in the pages of the ticks.
		for range 100 {
			round()
		}
		for b.Loop() {
			round()
		}
	})
}

// BenchmarkEmptyArchetypes runs a tick of twenty queries and some churn over the
// same live data, alone and among 1,000 components and 10,000 archetypes.
func BenchmarkEmptyArchetypes(b *testing.B) {
	for _, size := range []struct{ components, archetypes int }{{20, 0}, {1000, 10_000}} {
		b.Run(fmt.Sprintf("components=%d/empty=%d", size.components, size.archetypes), func(b *testing.B) {
			w := newBench()
			tags := w.tags(size.components)
			for i := range size.archetypes {
				w.Despawn(w.movers(1, tags[i%1000], tags[(i+1+i/1000)%1000]).Entities()[0])
			}
			var queries []*Query
			for _, tag := range tags[:20] {
				w.movers(50, tag)
				queries = append(queries, w.moving())
			}
			for b.Loop() {
				e := w.movers(1, tags[0], tags[1]).Entities()[0]
				for _, q := range queries {
					w.move(q, 0)
				}
				w.Despawn(e)
			}
		})
	}
}

func BenchmarkCascadeChain(b *testing.B) {
	const length = 1_000_000
	w := NewWorld()
	link := define(w, "link", false, Field{Name: "owner", Kind: Ref, Cascade: true})
	for b.Loop() {
		b.StopTimer()
		first := chain(w, link, length)
		b.StartTimer()
		w.Despawn(first)
	}
	perEntity(b, length)
}

func largeBench() *bench {
	w := newBench()
	w.movers(largeWorld, MustRegister[velocity](w.World, WithName("goal")).Value(velocity{5, 6}))
	return w
}

// BenchmarkFill makes a new world of ten million entities with six float64 fields.
func BenchmarkFill(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(largeBench().Bytes())/(1<<20), "MiB")
		b.StopTimer()
		runtime.GC()
		b.StartTimer()
	}
	perEntity(b, largeWorld)
}

// BenchmarkSnapshot sets Save and Load of that world beside writing its columns raw.
func BenchmarkSnapshot(b *testing.B) {
	w, path := largeBench(), filepath.Join(b.TempDir(), "world")
	withFile := func(name string, open func(string) (*os.File, error), use func(*os.File) error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				file := must(open(path))
				noError(b, use(file))
				noError(b, file.Close())
				b.StopTimer()
				runtime.GC()
				if name != "load" {
					// Truncating the last file is no part of writing the next.
					noError(b, os.Remove(path))
				}
				b.StartTimer()
			}
		})
	}
	withFile("raw", os.Create, func(file *os.File) error {
		for _, store := range w.moving().Tables()[0].stores {
			for i := range store.columns {
				must(file.Write(store.columns[i].bytes(largeWorld)))
			}
		}
		return nil
	})
	withFile("save", os.Create, func(file *os.File) error { return w.Save(file) })
	file := must(os.Create(path))
	noError(b, errors.Join(w.Save(file), file.Close()))
	withFile("load", os.Open, func(file *os.File) error { return second(Load(file, nil)) })
}
