package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/ecslayout"
	"github.com/ncsrun/ncs/internal/sim"
)

const (
	rowBits = 32
	// placeWord is the part in which a live entity's number may have its place. Paths that meet forget it.
	placeWord = rowWord
)

// slotIndex puts an entity's index in Scratch0. It is huge for a number below the first entity.
func (c *compiler) slotIndex(e backend.Register) backend.Register {
	c.asm.OpConstant(backend.ShiftRight, backend.Scratch0, e, ecslayout.GenerationBits)
	c.asm.OpConstant(backend.Subtract, backend.Scratch0, backend.Scratch0, ecslayout.FirstEntity>>ecslayout.GenerationBits)
	return backend.Scratch0
}

// findSlot returns the address of an entity's slot in the world's index, in Scratch0 and Scratch1.
func (c *compiler) findSlot(e backend.Register) (slot backend.Address, outside []backend.Jump) {
	const slots = backend.Scratch1
	index := c.slotIndex(e)
	c.asm.Constant(slots, uint64(c.addressOf(unsafe.Pointer(c.world.Store))+ecslayout.WorldSlots))
	beyond := c.asm.Branch(backend.NotBelow, index, c.fetch(backend.Scratch2, field(slots, lengthField)))
	return element(c.fetch(slots, field(slots, 0)), index, 3), []backend.Jump{beyond}
}

// findSparseSlot is findSlot in a sparse component's paged index.
func (c *compiler) findSparseSlot(e backend.Register, component *ecs.Component) (slot backend.Address, outside []backend.Jump) {
	const pages, page = backend.Scratch1, backend.Scratch2
	c.fetch(pages, absolute(c.addressOf(unsafe.Pointer(component))+ecslayout.ComponentIndex))
	c.asm.OpConstant(backend.ShiftRight, page, c.slotIndex(e), ecslayout.PageBits)
	beyond := c.asm.Branch(backend.NotBelow, page, c.fetch(backend.Scratch0, field(pages, ecslayout.IndexPages+lengthField)))
	c.fetch(pages, element(c.fetch(pages, field(pages, ecslayout.IndexPages)), page, 3))
	blank := c.asm.BranchConstant(backend.Equal, pages, 0)
	c.asm.OpConstant(backend.And, backend.Scratch0, c.slotIndex(e), 1<<ecslayout.PageBits-1)
	return element(pages, backend.Scratch0, 3), []backend.Jump{beyond, blank}
}

// loadPlace loads a slot less the entity's generation: a table above rowBits of
// row. Another generation leaves high bits set, beyond any table.
func (c *compiler) loadPlace(to backend.Register, slot backend.Address, e backend.Register) {
	c.fetch(to, slot)
	c.asm.OpConstant(backend.ShiftLeft, backend.Scratch1, e, rowBits+ecslayout.TableBits)
	c.asm.Op(backend.Xor, to, to, backend.Scratch1)
}

// tableOf puts a place's table in Scratch0.
func (c *compiler) tableOf(place backend.Register) backend.Register {
	c.asm.OpConstant(backend.ShiftRight, backend.Scratch0, place, rowBits)
	return backend.Scratch0
}

// isAlive guards whether the integer of a number is a live entity. If so, the
// number keeps its place, since ncs.get is likely to follow.
func (c *compiler) isAlive(v *value) bool {
	if v.has(placeWord) {
		return true
	}
	found := &value{}
	e, place := c.load(v, extraWord), c.define(found, placeWord, integers)
	slot, dead := c.findSlot(e)
	c.loadPlace(place, slot, e)
	c.asm.OpConstant(backend.Add, backend.Scratch0, c.tableOf(place), -1)
	dead = append(dead, c.asm.BranchConstant(backend.NotBelow, backend.Scratch0, 1<<ecslayout.TableBits-1))
	if !c.expectNone(c.world.Store.Alive(entitySample(v)), dead...) {
		return false
	}
	v.words[placeWord] = found.words[placeWord]
	c.occupy(&v.words[placeWord])
	return true
}

func entitySample(v *value) ecs.Entity { return ecs.Entity(int64(sampleOf[lua.LNumber](v))) }

// entityNumber returns a number that has an integer, or nil for nil and false. It
// may yet turn out never to have been an entity: see mustBeIssued.
func (c *compiler) entityNumber(v *value) *value {
	if !c.isTrue(v) {
		return nil
	}
	c.numbers(v)
	v = c.concrete(v)
	if _, isWhole := c.whole(v); !isWhole {
		panic(declined)
	}
	return v
}

// mustBeIssued leaves the instruction to the interpreter, for its error, unless v is an entity.
func (c *compiler) mustBeIssued(v *value) {
	if !v.isEntity {
		c.tryGo(func(f *frame, args []*value) bool {
			_, issued := f.entity(args[0])
			return issued
		}, v)
		v.isEntity = true
	}
}

func (f *frame) entity(v *value) (ecs.Entity, bool) {
	if v.isEntity {
		return ecs.Entity(f.integer(v)), true
	}
	return f.module.World().EntityNumber(f.number(v))
}

// resolve returns the number of a ref that has been loaded into v, or nil if its entity is gone.
func (c *compiler) resolve(v *value) *value {
	sample := entitySample(v)
	if v.isEntity = true; c.isAlive(v) {
		return v
	}
	if c.expect(sample == 0, backend.Equal, c.load(v, extraWord), 0) {
		return constant(lua.LNil)
	}
	store, reserved := c.world.Store, c.newInteger()
	c.callGo(func(f *frame, args []*value) bool {
		f.setBoolean(args[0], store.Resolve(ecs.Entity(f.integer(args[1]))) != 0)
		return true
	}, reserved, v)
	if c.expect(store.Resolve(sample) == 0, backend.Equal, c.load(reserved, extraWord), 0) {
		return constant(lua.LNil)
	}
	return v
}

// locate guards whether a view's entity has its component, and if so finds the row.
func (c *compiler) locate(v *value) bool { return c.locateEntity(v, nil) }

// locateEntity is locate for a view that has just been made of a number.
func (c *compiler) locateEntity(v, entity *value) bool {
	const tableBets = 2
	if v.has(storeWord) {
		return true
	}
	component := v.subject.(*sim.Component).Stored
	sample, _ := component.Locate(sampleOf[sim.View](v).Entity)
	found := &value{}
	e, row, store := c.load(v, extraWord), c.define(found, rowWord, integers), c.define(found, storeWord, integers)
	place, missing := row, []backend.Jump(nil)
	if entity != nil && entity.has(placeWord) && !component.Sparse() {
		place = c.load(entity, placeWord)
	} else {
		var slot backend.Address
		slot, missing = c.findSlotIn(component, e)
		c.loadPlace(place, slot, e)
	}
	table := c.tableOf(place)
	c.asm.OpConstant(backend.And, row, place, 1<<rowBits-1)
	// Most uses meet one table, whose store is then a constant.
	if sample != nil && c.misses < tableBets && c.relyOnStore(sample) {
		c.bet(append(missing, c.asm.BranchConstant(backend.NotEqual, table, int64(sample.Table().ID())))...)
		c.asm.Constant(store, uint64(c.addressOf(unsafe.Pointer(sample))))
	} else {
		const owner = backend.Scratch1
		c.asm.Constant(owner, uint64(c.addressOf(unsafe.Pointer(component))))
		missing = append(missing, c.asm.Branch(backend.NotBelow, table, c.fetch(store, field(owner, ecslayout.ComponentOrdinals+lengthField))))
		c.asm.Load(backend.Bits32, table, element(c.fetch(store, field(owner, ecslayout.ComponentOrdinals)), table, 2))
		c.asm.OpConstant(backend.Multiply, table, table, ecslayout.LinkSize)
		c.fetch(store, element(c.fetch(store, field(owner, ecslayout.ComponentLinks)), table, 0))
		if !c.expectNone(sample != nil, append(missing, c.asm.BranchConstant(backend.Equal, store, 0))...) {
			return false
		}
	}
	// Only now is the register sure to hold a pointer.
	found.words[storeWord].class = pointers
	for _, part := range []int{storeWord, rowWord} {
		v.words[part] = found.words[part]
		c.occupy(&v.words[part])
	}
	return true
}

func (c *compiler) findSlotIn(component *ecs.Component, e backend.Register) (backend.Address, []backend.Jump) {
	if component.Sparse() {
		return c.findSparseSlot(e, component)
	}
	return c.findSlot(e)
}

func (c *compiler) relyOnStore(store *ecs.Store) bool {
	component, id := store.Component(), store.Table().ID()
	return c.rely(place{unsafe.Pointer(store), "store", property}, func() bool { return component.At(id) == store })
}

// forgetRows follows anything that may have moved a row or advanced the world's clock.
func (c *compiler) forgetRows() {
	d, _ := c.driver.(passDriver)
	for v := range c.values() {
		if v.isMarked = false; (v.kind == view || v.kind == number) && !d.isPass {
			c.drop(&v.words[storeWord])
			c.drop(&v.words[rowWord])
		}
	}
}
