package ecs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/wire"
)

// richWorld has some of everything that is saved.
func richWorld() *World {
	w := NewWorld()
	w.SetAnyHandler(boxHandler{})
	all, link := define(w, "all", false, everyKind...), define(w, "link", true, ownerField)
	gone := define(w, "gone", false, float("x", 1))
	all.watch()
	all.ReadRemovals()
	entities := spawnMany(w, 4, all.Value(Assignment{8, box("given")}), gone.Value())
	w.Advance()
	must(w.Spawn(all.Value(refTo(7, entities[1])), link.Value(refTo(0, entities[2]))))
	must(w.Add(entities[3], link.Value()))
	w.Despawn(entities[1])
	w.Despawn(entities[0])
	redefine(w, Definition{"all", everyKind, false}, Definition{"link", link.Fields(), true})
	return w
}

// exercise loads data that may be damaged. Whatever is accepted must be a sound world.
func exercise(t *testing.T, data []byte) {
	w, err := Load(bytes.NewReader(data), boxHandler{})
	if err != nil {
		equal(t, errors.Is(err, ErrDamaged) || strings.Contains(err.Error(), "format"), true)
		return
	}
	checkConsistent(t, w)
	w = reloaded(t, w)
	for _, c := range w.Components() {
		must(w.Spawn(c.Value()))
		reader := c.ReadRemovals()
		reader.MoveTo(0)
		drained(reader)
		w.Query(Filter{Changed: []*Component{c}}).Count(1)
	}
	for _, e := range w.Query(Filter{}).Entities(0, nil) {
		w.Despawn(e)
	}
	equal(t, w.Len(), 0)
	checkConsistent(t, w)
}

func FuzzLoad(f *testing.F) {
	f.Add(saved(f, NewWorld()))
	f.Add(saved(f, richWorld()))
	f.Fuzz(exercise)
}

func TestEveryDamagedByteIsRefusedOrHarmless(t *testing.T) {
	data := saved(t, richWorld())
	for i := range data {
		equal(t, errors.Is(second(Load(bytes.NewReader(data[:i]), boxHandler{})), ErrDamaged), true)
		for _, mask := range []byte{1, 2, 0x80, 0xff} {
			data[i] ^= mask
			exercise(t, data)
			data[i] ^= mask
		}
	}
}

func TestAFalseLengthAllocatesLittle(t *testing.T) {
	start := binary.LittleEndian.AppendUint32([]byte(formatMagic), wire.Version)
	var hugeWorld bytes.Buffer
	e := wire.NewWriter(&hugeWorld)
	e.Raw(start)
	e.BeginBlock()
	for _, count := range []int{1, 0, 2e9, 0, 0, 1, 1, 1, 0, 2e9, 0, 0} {
		e.Count(count)
	}
	e.EndBlock()
	noError(t, e.Flush())
	for _, data := range [][]byte{hugeWorld.Bytes(), binary.LittleEndian.AppendUint64(start, 2e9)} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		errorWith(t, second(Load(bytes.NewReader(data), nil)), "ends too soon")
		runtime.ReadMemStats(&after)
		equal(t, after.TotalAlloc-before.TotalAlloc < 1<<20, true)
	}
}

func TestLoadReadsNoFurtherThanSaveWrote(t *testing.T) {
	w := richWorld()
	spawnMany(w, 100_000, w.Component("all").Value())
	in := bytes.NewBuffer(append(saved(t, w), "next"...))
	equal(t, must(Load(in, boxHandler{})).Len(), w.Len())
	equal(t, in.String(), "next")
	reloaded(t, w)
}

func TestFormatOneStillLoads(t *testing.T) {
	w := must(Load(bytes.NewReader(must(os.ReadFile("testdata/format1.world"))), boxHandler{}))
	equal(t, bytes.Equal(saved(t, w), saved(t, richWorld())), true)
}

func TestSaveAndLoadExplainTheirErrors(t *testing.T) {
	w := richWorld()
	data := saved(t, w)
	errorWith(t, second(Load(bytes.NewReader(data), nil)), "AnyHandler")
	errorWith(t, second(Load(strings.NewReader("something else entirely"), nil)), "does not start")
	data[len(formatMagic)]++
	errorWith(t, second(Load(bytes.NewReader(data), nil)), "format 3")
	closed, out := io.Pipe()
	noError(t, closed.Close())
	equal(t, w.Save(out), io.ErrClosedPipe)
	equal(t, second(Load(closed, nil)), io.ErrClosedPipe)
	Column[uint8](w.Component("all").Stores()[0], 5)[0] = 7
	errorWith(t, w.Save(io.Discard), "all.enum", "holds 7")
	w.SetAnyHandler(nil)
	errorWith(t, w.Save(io.Discard), "all.any", "AnyHandler")
}

func TestTheFirstWriteAfterLoadChangesTheVersion(t *testing.T) {
	w := NewWorld()
	c := define(w, "c", false, Field{Name: "x"})
	spawnMany(w, 2, c.Value())
	c.Stores()[0].MarkChanged(0)
	c = reloaded(t, w).Component("c")
	before := c.Version()
	c.Stores()[0].MarkChanged(0)
	equal(t, c.Version() != before, true)
}
