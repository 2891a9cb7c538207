package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/ecslayout"
	"github.com/ncsrun/ncs/internal/sim"
)

// typeTag returns the first word of an empty interface that holds v.
func typeTag(v any) int64 { return int64((*iface)(unsafe.Pointer(&v)).tag) }

func (f *frame) view(v *value) sim.View {
	return sim.View{Component: v.subject.(*sim.Component), Entity: ecs.Entity(f.integer(v))}
}

// The cast holds because the driver put a record there.
func (f *frame) record(v *value) *sim.Record {
	return (*sim.Record)(f.pointers[v.words[storeWord].index()])
}

// newView takes a number that has an integer.
func (c *compiler) newView(component *sim.Component, e *value) *value {
	v := &value{kind: view, subject: component}
	if sample, ok := e.sample.(lua.LNumber); ok {
		v.sample = sim.View{Component: component, Entity: ecs.Entity(int64(sample))}
	}
	from := c.load(e, extraWord)
	c.asm.Move(c.define(v, extraWord, integers), from)
	return v
}

// refine is kindOf, but also knows a view in a userdata.
func (c *compiler) refine(v *value) kind {
	const bets = 8
	if c.kindOf(v) != userdata {
		return v.kind
	}
	sample, isView := sampleOf[*lua.LUserData](v).Value.(*sim.View)
	if !isView || c.misses >= bets {
		return userdata
	}
	if v.constant != nil {
		loaded := c.concrete(v)
		v.constant, v.words = nil, loaded.words
		c.occupy(&v.words[mainWord])
	}
	held := int64(unsafe.Offsetof(lua.LUserData{}.Value))
	c.expect(true, backend.Equal, c.fetch(backend.Scratch0, c.member(v, held)), typeTag(sample))
	inner := c.fetch(backend.Scratch0, c.member(v, held+ifaceData))
	component := c.fetch(backend.Scratch1, field(inner, int64(unsafe.Offsetof(sample.Component))))
	c.bet(c.asm.BranchConstant(backend.NotEqual, component, c.addressOf(unsafe.Pointer(sample.Component))))
	c.fetch(c.define(v, extraWord, integers), field(inner, int64(unsafe.Offsetof(sample.Entity))))
	v.kind, v.subject, v.sample = view, sample.Component, *sample
	return view
}

func (c *compiler) equalViews(a, b *value) {
	if a.subject != b.subject {
		c.decide(false)
		return
	}
	x, y := c.load(a, extraWord), c.load(b, extraWord)
	c.decideBy(sampleOf[sim.View](a) == sampleOf[sim.View](b), func(negate bool) backend.Jump {
		return c.asm.Branch(backend.Equal.Unless(negate), x, y)
	})
}

func (c *compiler) fieldOf(schema *sim.Schema, key *value) *sim.Field {
	if c.kindOf(key); key.isString() && c.identifyString(key) {
		if found := schema.Find(string(key.constant.(lua.LString))); found != nil {
			return found
		}
	}
	panic(declined)
}

// findField locates a view, and returns one of its fields.
func (c *compiler) findField(v, key *value) *sim.Field {
	found := c.fieldOf(&v.subject.(*sim.Component).Schema, key)
	if !c.locate(v) {
		panic(declined)
	}
	return found
}

// elementOf returns the address of a located view's field, in Scratch0 and Scratch1.
func (c *compiler) elementOf(v *value, f *sim.Field) backend.Address {
	store, row := c.load(v, storeWord), c.load(v, rowWord)
	columns := c.fetch(backend.Scratch0, field(store, ecslayout.StoreColumns))
	column := c.fetch(backend.Scratch0, field(columns, int64(f.Number)*ecslayout.ColumnSize+ecslayout.ColumnData))
	if shift := formatOf(f.Kind).shift; shift <= 3 {
		return element(column, row, shift)
	}
	return c.itemAddress(column, row)
}

func (c *compiler) getField(v, key *value) *value {
	f := c.findField(v, key)
	// The sample may be of a row that is not there yet, or any more.
	sample := f.Default
	if store, row := v.subject.(*sim.Component).Stored.Locate(sampleOf[sim.View](v).Entity); store != nil {
		if sample = store.Get(f.Number, row); f.Kind == ecs.Ref {
			sample.Bits = uint64(ecs.Column[ecs.Entity](store, f.Number)[row])
		}
	}
	at := c.elementOf(v, f)
	if f.Kind != ecs.Any {
		return c.decode(f, at, sample)
	}
	// A table field holds its own table once it has been read.
	own, isOwn := sample.Any.(*lua.LTable)
	if c.expect(isOwn, backend.Equal, c.fetch(backend.Scratch2, at), typeTag(own)) {
		found := &value{kind: table, sample: own}
		at.Offset += ifaceData
		c.fetch(c.define(found, mainWord, pointers), at)
		return found
	}
	world := c.world
	return c.ask(func(fr *frame, args []*value) lua.LValue {
		found, _ := fr.view(args[0]).Get(world, f)
		return found
	}, v)
}

func (c *compiler) getRecordField(v, key *value) *value {
	f := c.fieldOf(v.subject.(*sim.Schema), key)
	if f.Kind == ecs.Any {
		panic(declined)
	}
	sample := sampleOf[*sim.Record](v).Data[f.Number]
	data := c.fetch(backend.Scratch0, field(c.load(v, storeWord), int64(unsafe.Offsetof(sim.Record{}.Data))))
	offset := uintptr(f.Number)*unsafe.Sizeof(sample) + unsafe.Offsetof(sample.Bits)
	if f.Kind == ecs.String {
		offset += unsafe.Offsetof(sample.Text) - unsafe.Offsetof(sample.Bits)
	}
	return c.decode(f, field(data, int64(offset)), sample)
}

func (c *compiler) setField(v, key, stored *value) {
	f := c.findField(v, key)
	// A space must hear of a move, and an index of a new ref.
	if !f.Tracked() && f.Kind != ecs.Ref {
		if encoded := c.encode(f, stored); encoded != nil {
			c.storeEncoded(f, c.elementOf(v, f), encoded)
			c.markChanged(v)
			return
		}
	}
	c.escape(stored)
	world := c.world
	c.tryGo(func(fr *frame, args []*value) bool { return fr.view(args[0]).Set(world, f, fr.read(args[1])) == nil }, v, stored)
	if f.Cascade {
		c.forgetRows()
	}
}

// markChanged is ecs.Store.MarkChanged, which Go does for a store's first change at each time.
func (c *compiler) markChanged(v *value) {
	if v.isMarked {
		return
	}
	const now, ticks, list = backend.Scratch0, backend.Scratch1, backend.Scratch2
	c.unpin()
	store, row := c.load(v, storeWord), c.load(v, rowWord)
	c.fetch(now, absolute(c.addressOf(unsafe.Pointer(c.world.Store))+ecslayout.WorldClock))
	first := c.asm.Branch(backend.NotEqual, now, c.fetch(ticks, field(store, ecslayout.StoreUpdatedAt)))
	isWatched := v.subject.(*sim.Component).Stored.Watched()
	unforeseen := c.asm.BranchConstant(backend.NotEqual.Unless(isWatched), c.fetch(ticks, field(store, ecslayout.StoreTicks)), 0)
	if isWatched {
		c.asm.Store(backend.Bits64, element(c.fetch(list, field(ticks, ecslayout.TicksChanged)), row, 3), now)
		c.fetch(list, field(ticks, ecslayout.TicksBlockChanged))
		c.asm.OpConstant(backend.ShiftRight, ticks, row, ecslayout.BlockBits)
		c.asm.Store(backend.Bits64, element(list, ticks, 3), now)
	}
	c.coldExit(newHelperExit(func(f *frame, args []*value) bool {
		words := &args[0].words
		// The cast holds because the view is located.
		(*ecs.Store)(f.pointers[words[storeWord].index()]).MarkChanged(int(f.words[words[rowWord].index()]))
		return true
	}, v), first, unforeseen).resume = c.hot.Here()
	v.isMarked = true
}
