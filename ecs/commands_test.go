package ecs

import "testing"

func TestCallsRunInOrderWithChanges(t *testing.T) {
	w := NewWorld()
	commands := w.NewCommands()
	var alive []bool
	look := func(e Entity, argument uint64) {
		equal(t, int(argument), len(alive))
		alive = append(alive, w.Alive(e))
	}
	e := must(w.Reserve())
	commands.Call(look, e, 0)
	commands.SpawnReserved(e)
	commands.Call(look, e, 1)
	commands.Despawn(e)
	commands.Call(look, e, 2)
	w.OnDespawn(func(Entity) { commands.SpawnMany(4) })
	noError(t, commands.Apply())
	equalSlices(t, alive, []bool{false, true, false})
	equal(t, w.Len(), 4)
	equal(t, commands.empty(), true)
}

func TestCommandsCopyTheirValues(t *testing.T) {
	w := NewWorld()
	c, commands := define(w, "c", false, everyKind...), w.NewCommands()
	value := c.Value(Assignment{6, Datum{Text: "first"}}, Assignment{8, box("first")})
	e := must(commands.Spawn(value))
	value.Fields[0].Text, value.Fields[1].Datum = "later", box("later")
	panicsWith(t, "c.bool", func() { commands.Add(e, value, c.Value(Assignment{4, Datum{Bits: 2}})) })
	commands.Add(e, c.Value(given(0, 8)))
	noError(t, commands.Apply())
	equal(t, read(c, e, "string").Text, "first")
	equal(t, unbox(read(c, e, "any")), "first")
	equal(t, read(c, e, "f64"), number(Float64, 8))
}

func TestARefusedCommandDoesNotStopTheRest(t *testing.T) {
	w := NewWorld()
	c, commands := define(w, "c", false), w.NewCommands()
	old := must(w.Spawn())
	refused := must(commands.Spawn(c.Value()))
	commands.Despawn(old)
	w.SetGrowthCheck(func(Growth) error { return errLimit })
	equal(t, commands.Apply(), errLimit)
	equal(t, w.Resolve(refused), 0)
	equal(t, w.Len(), 0)
}

func TestApplyResumesAfterAPanic(t *testing.T) {
	w := NewWorld()
	commands := w.NewCommands()
	must(commands.Spawn())
	commands.Call(func(Entity, uint64) { panic("stop") }, 0, 0)
	must(commands.Spawn())
	panicsWith(t, "stop", func() { _ = commands.Apply() })
	equal(t, w.Len(), 1)
	noError(t, commands.Apply())
	equal(t, w.Len(), 2)
}
