package ecs

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestRandomOperationsMatchTheModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { t.Repeat(rapid.StateMachineActions(newMachine(t))) })
}

// machine does everything to a world and to a model. Its exported methods are
// the operations.
type machine struct {
	world       *World
	model       model
	definitions []Definition
	components  []*Component
	issued      []Entity
	seen        map[Entity]bool
	watchers    []*watcher
	clusters    [2]clusterModel
	readers     [modelComponents]*RemovalReader
}

type watcher struct {
	filter    modelFilter
	query     *Query
	since     Tick
	modelTime int
}

var anyComponent = rapid.IntRange(0, modelComponents-1)

func newMachine(t *rapid.T) *machine {
	m := &machine{world: NewWorld(), seen: map[Entity]bool{}}
	m.model = model{entities: map[Entity]map[int]*modelRow{}, reserved: map[Entity]bool{}}
	for i := range modelComponents {
		m.definitions = append(m.definitions, Definition{strconv.Itoa(i), modelFields, rapid.Bool().Draw(t, "sparse")})
	}
	must(m.world.Plan(m.definitions)).Commit()
	for range 6 {
		w := &watcher{}
		for range rapid.IntRange(0, 3).Draw(t, "terms") {
			list := &w.filter[rapid.SampledFrom([]int{4, 5, 5, 3, 0, 1, 2}).Draw(t, "list")]
			*list = append(*list, anyComponent.Draw(t, "term"))
		}
		m.watchers = append(m.watchers, w)
	}
	m.attach()
	return m
}

func (m *machine) attach() {
	m.components = m.world.Components()
	for _, w := range m.watchers {
		f := w.filter
		w.query = m.world.Query(Filter{m.list(f[0]), m.list(f[1]), m.list(f[2]), m.list(f[3]), m.list(f[4]), m.list(f[5])})
	}
	m.attachClusters()
	for i, old := range m.readers {
		m.readers[i] = m.components[i].ReadRemovals()
		if old != nil {
			m.readers[i].MoveTo(old.Position())
		}
	}
}

func (m *machine) list(numbers []int) (components []*Component) {
	for _, c := range numbers {
		components = append(components, m.components[c])
	}
	return components
}

// entity draws any id ever issued, living or not.
func (m *machine) entity(t *rapid.T) Entity {
	if len(m.issued) == 0 {
		return 0
	}
	return m.issued[len(m.issued)-1-rapid.IntRange(0, len(m.issued)-1).Draw(t, "entity")]
}

func (m *machine) assignment(t *rapid.T) Assignment {
	field := rapid.IntRange(0, len(modelFields)-1).Draw(t, "field")
	switch n := rapid.Uint8().Draw(t, "datum"); modelFields[field].Kind {
	case Ref:
		return refTo(field, m.entity(t))
	case String:
		return Assignment{field, Datum{Text: strconv.Itoa(int(n))}}
	default:
		return Assignment{field, number(modelFields[field].Kind, float64(n))}
	}
}

func (m *machine) values(t *rapid.T) (values []Value, modelled []modelValue) {
	for range rapid.IntRange(0, 4).Draw(t, "values") {
		value := modelValue{anyComponent.Draw(t, "component"), nil}
		for range rapid.IntRange(0, 2).Draw(t, "fields") {
			value.fields = append(value.fields, m.assignment(t))
		}
		values, modelled = append(values, m.components[value.component].Value(value.fields...)), append(modelled, value)
	}
	return values, modelled
}

func (m *machine) noteIssued(t *rapid.T, e Entity) {
	equal(t, m.seen[e], false)
	m.seen[e], m.issued = true, append(m.issued, e)
}

func (m *machine) Spawn(t *rapid.T) {
	values, modelled := m.values(t)
	e := m.world.peek(0)
	equal(t, m.world.Issued(e), false)
	equal(t, must(m.world.Spawn(values...)), e)
	m.noteIssued(t, e)
	m.model.spawn(e, modelled)
}

func (m *machine) SpawnMany(t *rapid.T) {
	values, modelled := m.values(t)
	ids := make([]Entity, rapid.SampledFrom([]int{3, 0, 9, 2*blockSize + 5}).Draw(t, "count"))
	if len(m.issued) > blockSize {
		ids = ids[:min(len(ids), 9)]
	}
	for i := range ids {
		ids[i] = m.world.peek(i)
	}
	if span := must(m.world.SpawnMany(len(ids), values...)); span.Len() > 0 {
		equalSlices(t, span.Entities(), ids)
	}
	for _, e := range ids {
		m.noteIssued(t, e)
		m.model.spawn(e, modelled)
	}
}

func (m *machine) Add(t *rapid.T) {
	values, modelled := m.values(t)
	e, moves := m.entity(t), m.world.ArchetypeMoves()
	equal(t, must(m.world.Add(e, values...)), m.model.add(e, modelled))
	equal(t, m.world.ArchetypeMoves()-moves <= 1, true)
}

func (m *machine) Remove(t *rapid.T) {
	e, list := m.entity(t), rapid.SliceOfN(anyComponent, 1, 3).Draw(t, "components")
	equal(t, must(m.world.Remove(e, m.list(list)...)), m.model.remove(e, list, false))
}

func (m *machine) Despawn(t *rapid.T) {
	e := m.entity(t)
	equal(t, m.world.Despawn(e), m.model.despawn(e))
}

func (m *machine) Set(t *rapid.T) {
	e, c, assignment := m.entity(t), anyComponent.Draw(t, "component"), m.assignment(t)
	if store, row := m.components[c].Locate(e); store != nil {
		if store.Set(assignment.Field, row, assignment.Datum) {
			m.world.Despawn(e)
		}
		m.model.add(e, []modelValue{{c, []Assignment{assignment}}})
	}
}

func (m *machine) WriteRun(t *rapid.T) {
	c := anyComponent.Draw(t, "component")
	for _, store := range m.components[c].Stores() {
		rows := store.Table().Len()
		start := rapid.IntRange(0, rows).Draw(t, "start")
		span := Span{store.Table(), start, rows - rapid.IntRange(0, rows-start).Draw(t, "left")}
		fillSlice(FieldOf[float64](m.components[c], "number").Write(span), 0.5)
		for _, e := range span.Entities() {
			m.model.add(e, []modelValue{{c, []Assignment{given(modelNumber, 0.5)}}})
		}
	}
}

func (m *machine) Queue(t *rapid.T) {
	commands := m.world.NewCommands()
	var later []func()
	for range rapid.IntRange(1, 8).Draw(t, "commands") {
		values, modelled := m.values(t)
		switch e, c := m.entity(t), anyComponent.Draw(t, "component"); rapid.IntRange(0, 3).Draw(t, "command") {
		case 0:
			e = must(commands.Spawn(values...))
			m.noteIssued(t, e)
			m.model.reserved[e] = true
			later = append(later, func() { m.model.spawn(e, modelled) })
		case 1:
			commands.Add(e, values...)
			later = append(later, func() { m.model.add(e, modelled) })
		case 2:
			commands.Remove(e, m.components[c])
			later = append(later, func() { m.model.remove(e, []int{c}, false) })
		case 3:
			commands.Despawn(e)
			later = append(later, func() { m.model.despawn(e) })
		}
	}
	noError(t, commands.Apply())
	for _, apply := range later {
		apply()
	}
}

func (m *machine) Look(t *rapid.T) {
	for _, w := range m.watchers {
		if rapid.Bool().Draw(t, "looks") {
			w.since, w.modelTime = m.world.Advance(), m.model.time
		}
	}
}

func (m *machine) ReadRemovals(t *rapid.T) {
	c := anyComponent.Draw(t, "component")
	var got []modelRemoval
	for r := range m.readers[c].Drain {
		got = append(got, modelRemoval{r.Entity, r.Despawned, r.Old.Get(modelNumber, r.Row).Bits, r.Old.Get(modelText, r.Row).Text})
	}
	// The order within a cascade is not the model's to say.
	byEntity := func(a, b modelRemoval) int { return cmp.Compare(a.entity, b.entity) }
	slices.SortStableFunc(got, byEntity)
	slices.SortStableFunc(m.model.removals[c], byEntity)
	equalSlices(t, got, m.model.removals[c])
	m.model.removals[c] = nil
}

func (m *machine) Referrers(t *rapid.T) {
	c, field := anyComponent.Draw(t, "component"), rapid.IntRange(modelFriend, modelOwner).Draw(t, "field")
	for _, target := range m.issued[max(0, len(m.issued)-12):] {
		var want []Entity
		if m.model.entities[target] != nil {
			want = m.model.referrers(target, c, field)
		}
		equalSlices(t, m.components[c].Referrers(target, field, nil), want)
	}
}

func (m *machine) Reorganize(t *rapid.T) {
	switch rapid.IntRange(0, 2).Draw(t, "how") {
	case 0:
		m.world.Shrink()
	case 1:
		m.world = reloaded(t, m.world)
		m.attach()
	case 2:
		for i := range m.definitions {
			m.definitions[i].Sparse = rapid.Bool().Draw(t, "sparse")
		}
		must(m.world.Plan(m.definitions)).Commit()
	}
}

func (m *machine) Check(t *rapid.T) {
	checkConsistent(t, m.world)
	m.checkClusters(t)
	equal(t, m.world.Len(), len(m.model.entities))
	for _, e := range m.issued {
		if !m.world.Issued(e) || m.world.Alive(e) != (m.model.entities[e] != nil) {
			t.Fatalf("entity %d: issued %v, alive %v", e, m.world.Issued(e), m.world.Alive(e))
		}
		for c := range m.components {
			m.checkRow(t, e, c)
		}
	}
	alive := m.model.sorted()
	for _, w := range m.watchers {
		var want []Entity
		for _, e := range alive {
			matches := m.model.matches(e, w.filter, w.modelTime)
			if matches {
				want = append(want, e)
			}
			if w.query.Matches(e, w.since) != matches {
				t.Fatalf("filter %v should give %v for %d", w.filter, matches, e)
			}
		}
		got := w.query.Entities(w.since, nil)
		equal(t, w.query.Count(w.since), len(want))
		equal(t, w.query.First(w.since), append(got, 0)[0])
		slices.Sort(got)
		equalSlices(t, got, want)
	}
}

func (m *machine) checkRow(t *rapid.T, e Entity, c int) {
	want := m.model.entities[e][c]
	store, row := m.components[c].Locate(e)
	if (store == nil) != (want == nil) {
		t.Fatalf("entity %d, component %d: present is %v", e, c, store != nil)
	}
	for field := 0; want != nil && field < len(modelFields); field++ {
		datum := want.fields[field]
		if modelFields[field].Kind == Ref {
			datum.Bits = uint64(m.model.resolve(datum))
		}
		if got := store.Get(field, row); got != datum {
			t.Fatalf("entity %d, component %d, field %d: got %v, want %v", e, c, field, got, datum)
		}
	}
}
