package vm

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// largeTable is the size from which Foreign does not go through a table at every call.
const largeTable = 1024

// Border stands between scripts and Go functions that know only gopher-lua's API.
type Border struct {
	limits  Limits
	globals *lua.LTable
	library map[*lua.LTable]bool // which scripts do not fill
	seen    map[*lua.LTable]bool
	work    []*lua.LTable
}

// NewBorder must be called before a script has added to the globals.
func NewBorder(globals *lua.LTable, limits Limits) *Border {
	b := &Border{limits: limits, globals: globals, library: map[*lua.LTable]bool{}, seen: map[*lua.LTable]bool{}}
	for _, value := range Entries(globals) {
		if module, ok := value.(*lua.LTable); ok && module != globals {
			b.library[module] = true
		}
	}
	return b
}

// Foreign wraps function so that gopher-lua's methods are right for the tables
// that it can reach from its arguments, from the results of its calls and from
// the globals. Its arguments and results stay so for good, since it may keep them.
func (b *Border) Foreign(function lua.LGFunction) lua.LGFunction {
	return func(l *lua.LState) int {
		t := threadOf(l)
		run := t.mainLoop
		var callBack func(*lua.LState, *Frame)
		callBack = func(l *lua.LState, base *Frame) {
			t.mainLoop = run
			defer func() { t.mainLoop = callBack }()
			run(l, base)
			b.shareReachable(Arguments(l), b.limits)
		}
		t.mainLoop = callBack
		defer func() { t.mainLoop = run }()

		b.shareReachable(Arguments(l), b.limits)
		results := function(l)
		shareEach(Arguments(l), b.limits)
		return results
	}
}

// Share does the same for l's stack and the globals while nothing runs, when no
// script is there to be stopped by a limit.
func (b *Border) Share(l *lua.LState) {
	registers := threadOf(l).reg
	b.shareReachable(registers.array[:registers.top], nil)
}

// AfterCalls has after called whenever a call from Go on l has returned.
func AfterCalls(l *lua.LState, after func()) {
	run := threadOf(l).mainLoop
	threadOf(l).mainLoop = func(l *lua.LState, base *Frame) {
		run(l, base)
		after()
	}
}

func shareEach(values []lua.LValue, limits Limits) {
	for _, value := range values {
		if t, ok := value.(*lua.LTable); ok {
			tableOf(t).share(limits)
		}
	}
}

// share returns t to gopher-lua's layout for good.
func (t *table) share(limits Limits) {
	annex := t.needAnnex()
	if annex.extent > 0 {
		if limits != nil {
			limits.Reserve(float64(annex.extent) * float64(unsafe.Sizeof(t.Metatable)))
		}
		t.makeDense()
	}
	annex.shared, annex.first = true, 0
	annex.removed.ClearAll()
}

// shareReachable costs nothing until some table has left gopher-lua's layout.
// From then on it is O(size), except that it goes through a large table again
// only if another has left since.
func (b *Border) shareReachable(roots []lua.LValue, limits Limits) {
	shareEach(roots, limits)
	now := departures.Load()
	if now == 0 {
		return
	}
	defer func() {
		clear(b.seen)
		clear(b.work)
		b.work = b.work[:0]
	}()
	b.add(b.globals)
	for _, root := range roots {
		b.add(root)
	}
	for i := 0; i < len(b.work); i++ {
		t := tableOf(b.work[i])
		if large := Size(t.public()) >= largeTable; large || t.annex() != nil {
			if t.share(limits); large && t.annex().visited == now {
				continue
			}
			t.annex().visited = now
		}
		b.add(t.Metatable)
		t.public().ForEach(func(key, value lua.LValue) {
			b.add(key)
			b.add(value)
		})
	}
}

func (b *Border) add(value lua.LValue) {
	if t, ok := value.(*lua.LTable); ok && !b.library[t] && !b.seen[t] {
		b.seen[t], b.work = true, append(b.work, t)
	}
}
