package ecs

import "testing"

type mood uint8

type unit struct {
	Alert   bool
	MaxHP   int32
	Speed   float64 `ecs:"pace"`
	Weight  float32
	Mood    mood `ecs:",enum=calm|angry"`
	Name    string
	Leader  Entity `ecs:",cascade"`
	Notes   any
	level   uint8
	Skipped int `ecs:"-"`
}

func fieldNames(c *Component) (names []string) {
	for _, field := range c.Fields() {
		names = append(names, field.Name)
	}
	return names
}

func TestAStructRoundTrips(t *testing.T) {
	for _, options := range [][]Option{nil, {WithSparseStorage()}} {
		w := NewWorld()
		units, leader := MustRegister[unit](w, options...), must(w.Spawn())
		equalSlices(t, fieldNames(units.Component), []string{"alert", "max_hp", "pace", "weight", "mood", "name", "leader", "notes", "level"})
		want := unit{true, -5, 1.5, 2.5, 1, "ann", leader, 7, 3, 0}
		commands := w.NewCommands()
		entities := append(spawnMany(w, 1, units.Value(want)), must(w.Spawn(units.Value(want))),
			must(commands.Spawn(units.Value(want))), must(w.Spawn(units.Component.Value())))
		noError(t, commands.Apply())
		equal(t, units.Set(entities[3], want), true)
		for _, e := range entities {
			got, _ := units.Get(e)
			equal(t, got, want)
		}
		equal(t, units.Set(leader, want), false)
		w.Despawn(leader)
		_, ok := units.Get(entities[0])
		equal(t, ok, false)
		units.Set(must(w.Spawn(units.Value(unit{}))), want)
		equal(t, w.Len(), 0)
	}
}

func TestAStructBecomesAViewOfAnExistingComponent(t *testing.T) {
	w := NewWorld()
	c := define(w, "position", true, Field{Name: "z", Default: number(Float64, 3)}, Field{Name: "y", Default: number(Float64, 2)})
	old := must(w.Spawn(c.Value()))
	p := MustRegister[position](w)
	equal(t, p.Component, c)
	equal(t, c.Sparse(), true)
	got, _ := p.Get(old)
	equal(t, got, position{0, 2})
	equal(t, read(c, must(w.Spawn(p.Value(position{8, 9}))), "z"), number(Float64, 3))
	equal(t, MustRegister[position](w).binding, p.binding)
}

func TestARegisteredStructOutlivesRedefinition(t *testing.T) {
	w := NewWorld()
	p := MustRegister[position](w, WithDefaults(position{4, 5}))
	e, y := must(w.Spawn(p.Component.Value())), FieldOf[float64](p.Component, "y")
	redefine(w)
	equal(t, w.Component("position"), p.Component)
	redefine(w, Definition{Name: "position", Sparse: true, Fields: []Field{{Name: "y"}, {Name: "name", Kind: String}}})
	got, _ := p.Get(e)
	equal(t, got, position{4, 5})
	equalSlices(t, y.Read(Span{p.set, 0, 1}), []float64{5})
	errorWith(t, second(w.Plan([]Definition{{Name: "position", Fields: []Field{{Name: "x", Kind: Int32}}}})), `"x"`, "in Go")
	name := FieldOf[string](p.Component, "name")
	redefine(w, Definition{Name: "position"})
	panicsWith(t, "no longer has", func() { name.Get(e) })
}

func TestBadStructsNameTheCause(t *testing.T) {
	w := NewWorld()
	errorWith(t, second(Register[int](w)), "must be a struct")
	errorWith(t, second(Register[struct{ X float64 }](w)), "needs a name")
	errorWith(t, second(Register[struct{ Count int }](w)), "Count", "int32")
	errorWith(t, second(Register[struct{ ID uint64 }](w)), "ID", "Entity")
	errorWith(t, second(Register[struct {
		X float64 `ecs:",cascde"`
	}](w)), "cascde")
	errorWith(t, second(Register[position](w, WithDefaults(1))), "defaults")
	define(w, "velocity", false, Field{Name: "x", Kind: Float32})
	errorWith(t, second(Register[velocity](w)), "float64 in Go")
	units := MustRegister[unit](w)
	reordered := []Field{{Name: "mood", Kind: Enum, Names: []string{"angry", "calm"}}}
	errorWith(t, second(w.Plan([]Definition{{Name: "unit", Fields: reordered}})), "mood", "in Go")
	panicsWith(t, "unit.pace is a float64 column", func() { FieldOf[float32](units.Component, "pace") })
	panicsWith(t, "write it with Set", func() { FieldOf[Entity](units.Component, "leader").Write(Span{}) })
}

func TestSnakeCase(t *testing.T) {
	for name, want := range map[string]string{"X": "x", "HPLeft": "hp_left", "GoalX2": "goal_x2", "A_B": "a_b", "ID": "id"} {
		equal(t, snakeCase(name), want)
	}
}
