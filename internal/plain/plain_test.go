package plain

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/paths"
	"github.com/ncsrun/ncs/internal/wire"
)

func build(t *testing.T, source string) *lua.LTable {
	t.Helper()
	state := lua.NewState()
	defer state.Close()
	if err := state.DoString(source); err != nil {
		t.Fatal(err)
	}
	return state.CheckTable(-1)
}

const tangled = `
	local shared = { 1, 2, [0] = "zero", [2.5] = true }
	local t = { a = shared, b = shared, [shared] = false }
	t.self = t
	for i = 1, 20000 do t.deep = { t.deep } end
	return t`

func TestCopyAndCodecKeepSharingAndCycles(t *testing.T) {
	original := build(t, tangled)
	var buffer bytes.Buffer
	out := wire.NewWriter(&buffer)
	(&Encoder{}).Encode(out, original, "t")
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	decoded := new(Decoder).Decode(wire.NewReader(&buffer)).(*lua.LTable)
	for _, table := range []*lua.LTable{Clone(original), decoded} {
		shared := table.RawGetString("a")
		if shared == original.RawGetString("a") || shared != table.RawGetString("b") ||
			table.RawGet(shared) != lua.LFalse || table.RawGetString("self") != table {
			t.Error("the shape changed")
		}
		if Digest(table) != Digest(original) {
			t.Error("the digest changed")
		}
	}
}

func TestCopyNamesWhatIsNotPlain(t *testing.T) {
	_, err := Copy(build(t, `return { list = { 1, { ["a b"] = print } } }`), "bag", Rules{})
	if err == nil || !strings.HasPrefix(err.Error(), `bag.list[2]["a b"] is a function`) {
		t.Fatal(err)
	}
}

func TestDigestIgnoresOrderOfInsertionOnly(t *testing.T) {
	digest := func(source string) uint64 { return Digest(build(t, "return "+source)) }
	if digest(`{ a = 1, b = { 0 } }`) != digest(`{ b = { -0 }, a = 1 }`) {
		t.Error("equal data differ")
	}
	seen := map[uint64]string{}
	for _, source := range []string{`{}`, `{ 1 }`, `{ "1" }`, `{ {} }`, `{ a = 1 }`, `{ true }`, `{ "true" }`, `{ {}, { 1 } }`, `{ { 1 }, {} }`} {
		if other, clash := seen[digest(source)]; clash {
			t.Errorf("%s and %s agree", source, other)
		}
		seen[digest(source)] = source
	}
}

func TestScrubRemovesAndRedirects(t *testing.T) {
	old := build(t, `local t = { f = print, inner = setmetatable({ n = 1 }, {}) }; t.inner.owner = t; return t`)
	successor := NewTable(0, 0)
	*successor = *old
	var leftOut []string
	scrubber := Scrubber{Survey: &paths.Survey{}, Moved: map[*lua.LTable]*lua.LTable{old: successor}, LeftOut: func(what string) { leftOut = append(leftOut, what) }}
	scrubber.Scrub(successor, "r")
	if !slices.Equal(leftOut, []string{"r.f is a function", "r.inner has a metatable"}) {
		t.Error(leftOut)
	}
	if _, err := Copy(successor, "r", Rules{}); err != nil || successor.RawGetString("inner").(*lua.LTable).RawGetString("owner") != successor {
		t.Error("not clean", err)
	}
}

func TestACompactedKeyComesBackLast(t *testing.T) {
	root := build(t, `local t = { back = 1, kept = 1 }; t.back = nil; for id = 2^27, 2^27 + 50 do t[id] = true; t[id] = nil end; return { t }`)
	inner := root.RawGetInt(1).(*lua.LTable)
	var compactor Compactor
	compactor.Add(root)
	compactor.Survey()
	vm.Store(inner, lua.LString("back"), lua.LTrue)
	if first, _, _ := vm.Next(inner, lua.LNil); first != lua.LString("kept") {
		t.Errorf("%v is first", first)
	}
}

func TestASurveyOfMuchDataIsBounded(t *testing.T) {
	var compactor Compactor
	compactor.Add(build(t, `local t = {}; for i = 1, 1e5 do t[i] = {} end; return { t }`))
	if compactor.Survey(); cap(compactor.work) > 4*mostWatched {
		t.Errorf("it made room for %d tables", cap(compactor.work))
	}
}

func TestGoValuesComeBack(t *testing.T) {
	table, err := FromGo(map[string]any{"n": 3, "list": []string{"a", "b"}, "on": true})
	if err != nil {
		t.Fatal(err)
	}
	got, err := ToGo(table)
	if want := (map[string]any{"n": 3.0, "list": []any{"a", "b"}, "on": true}); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatal(got, err)
	}
	if _, err := FromGo(make(chan int)); err == nil {
		t.Error("a channel passed")
	}
}

func TestAFarKeyIsSavedInAFewBytes(t *testing.T) {
	table := NewTable(0, 0)
	vm.StoreIndex(table, 6e7, lua.LTrue)
	var buffer bytes.Buffer
	out := wire.NewWriter(&buffer)
	new(Encoder).Encode(out, table, "t")
	if err := out.Flush(); err != nil || buffer.Len() > 20 {
		t.Fatal(buffer.Len(), err)
	}
	// Format 1 has gaps before such a key.
	padded := slices.Insert(buffer.Bytes(), 1, tagGap, tagGap)
	if back := new(Decoder).Decode(wire.NewReader(bytes.NewReader(padded))).(*lua.LTable); vm.GetIndex(back, 6e7) != lua.LTrue || vm.Size(back) != 1 {
		t.Errorf("it came back with %d slots", vm.Size(back))
	}
}
