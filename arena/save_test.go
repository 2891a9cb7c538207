package arena

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/ecs"
)

func savedSample(count int) (*Arena, *ecs.World, []byte) {
	world, entities := populate(count)
	a := must(Attach(world, tuned(func(c *Config) { c.HotCapacity, c.WarmCapacity = count/3, count/3 }), nil))
	a.RegisterBatch(scattered(entities, count))
	a.MarkInactiveBatch(entities[:count/10])
	var saved bytes.Buffer
	if err := a.Save(&saved); err != nil {
		panic(err)
	}
	return a, world, saved.Bytes()
}

func TestLoadRestoresEverythingAndReadsNoFurther(t *testing.T) {
	original, world, data := savedSample(5000)
	loaded := must(Attach(world, fixed(1), nil))
	stream := bytes.NewBuffer(append(data, "rest"...))
	if err := loaded.Load(stream); err != nil || stream.String() != "rest" || loaded.Config() != original.Config() {
		t.Fatalf("error %v, %d bytes left, config %+v", err, stream.Len(), loaded.Config())
	}
	want := original.Stats()
	want.Bytes = 0
	expectStats(t, loaded, want)
	expectMembers(t, loaded, original.AppendTo(nil)...)
}

func TestDamageIsAnErrorAndChangesNothing(t *testing.T) {
	a, _, data := savedSample(30)
	members := a.AppendTo(nil)
	for position := range data {
		if a.Load(bytes.NewReader(data[:position])) == nil {
			t.Fatalf("the first %d bytes loaded", position)
		}
		for bit := range 8 {
			damaged := slices.Clone(data)
			damaged[position] ^= 1 << bit
			if a.Load(bytes.NewReader(damaged)) == nil {
				t.Fatalf("bit %d of byte %d went unnoticed", bit, position)
			}
		}
	}
	expectMembers(t, a, members...)
}

func TestLoadRefusesDeadMembers(t *testing.T) {
	a, world, data := savedSample(30)
	world.Despawn(a.AppendTo(nil)[3])
	if err := a.Load(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), "is not alive") {
		t.Fatalf("error = %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	_, world, data := savedSample(30)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		a := must(New(world, DefaultConfig()))
		if a.Load(bytes.NewReader(data)) != nil {
			expectStats(t, a, Stats{})
			return
		}
		if left := a.MarkInactiveBatch(a.AppendTo(nil)); a.Count() != 0 || a.Stats().Bytes > 1<<16 {
			t.Fatalf("after %d left: %+v", left, a.Stats())
		}
	})
}
