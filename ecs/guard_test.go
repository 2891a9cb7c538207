package ecs

import (
	"errors"
	"sync"
	"testing"
)

func TestReadersShareAndAWriterStandsAlone(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		c, other := define(w, "Health", sparse), define(w, "Other", sparse)
		one, two := c.Read(), c.Read()
		other.Write().Release()
		panicsWith(t, "Health", func() { c.Write() })
		one.Release()
		one.Release()
		equal(t, errors.Is(second(c.TryWrite()), ErrConflict), true)
		two.Release()
		writer := c.Write()
		panicsWith(t, "Health", func() { c.Read() })
		errorWith(t, second(c.TryWrite()), "Health")
		writer.Release()
		noError(t, second(w.Spawn(c.Value())))
	})
}

func TestAStructuralChangeUnderAGuardIsAConflict(t *testing.T) {
	w := NewWorld()
	c := define(w, "Health", false)
	e, commands := must(w.Spawn(c.Value())), w.NewCommands()
	guard := c.Read()
	commands.Despawn(e)
	for _, change := range []func(){
		func() { _, _ = w.Spawn() }, func() { _, _ = w.SpawnMany(1) }, func() { _, _ = w.Add(e, c.Value()) },
		func() { _, _ = w.Remove(e, c) }, func() { w.Despawn(e) }, w.Shrink, func() { _ = commands.Apply() },
		func() { define(w, "new", false) },
	} {
		panicsWith(t, "Health", change)
	}
	guard.Release()
	var inHook error
	w.OnDespawn(func(Entity) { inHook = second(c.TryRead()) })
	noError(t, commands.Apply())
	errorWith(t, inHook, "during a structural change")
}

func TestGuardsKeepGoroutinesApart(t *testing.T) {
	inBothStorages(t, func(t *testing.T, w *World, sparse bool) {
		components := []*Component{define(w, "a", sparse, Field{Name: "x"}), define(w, "b", sparse, Field{Name: "x"})}
		e := must(w.Spawn(components[0].Value(), components[1].Value()))
		q := w.Query(Filter{Changed: components})
		var group sync.WaitGroup
		var writes [4]float64
		for i := range writes {
			c := components[i%2]
			x := FieldOf[float64](c, "x")
			group.Go(func() {
				for range 2000 {
					if guard, err := c.TryWrite(); err == nil {
						for span := range q.All(0) {
							if column := x.Write(span); column != nil {
								column[0]++
							} else {
								value, _ := x.Get(e)
								write(c, e, "x", number(Float64, value+1))
							}
						}
						writes[i]++
						guard.Release()
					}
				}
			})
		}
		group.Wait()
		for i, c := range components {
			equal(t, read(c, e, "x"), number(Float64, writes[i]+writes[i+2]))
		}
	})
}

func TestAWorldsFirstGuardMeetsTheChangeUnderWay(t *testing.T) {
	w := NewWorld()
	c := define(w, "Health", false)
	w.OnDespawn(func(Entity) {
		panicsWith(t, "inside another", func() { _, _ = w.Spawn() })
		errorWith(t, second(c.TryRead()), "during a structural change")
		panicsWith(t, "inside another", func() { _, _ = w.Spawn() })
		errorWith(t, second(c.TryWrite()), "during a structural change")
	})
	equal(t, w.Despawn(must(w.Spawn())), true)
	c.Write().Release()
	equal(t, w.Despawn(must(w.Spawn())), true)
}
