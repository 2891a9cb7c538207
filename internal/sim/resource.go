package sim

import (
	"fmt"
	"math/bits"

	lua "github.com/yuin/gopher-lua"
)

// Resource is a declared resource. What its table holds when the top level ends
// is its defaults.
type Resource struct {
	Declaration
	Table *lua.LTable
}

type resourceState struct {
	table, defaults *lua.LTable
	declared        bool
}

// leftOutWarnings reports what is not plain data, up to a screenful.
type leftOutWarnings struct {
	warn     func(string)
	occasion string
	count    int
}

func (l *leftOutWarnings) add(what string) {
	l.tell(fmt.Sprintf("%s, which %s left out: only plain data carries over, and functions and metatables that the top level made", what, l.occasion))
}

func (l *leftOutWarnings) addStale(what string) {
	l.tell(what + ", so it is now a copy of the old one")
}

func (l *leftOutWarnings) tell(warning string) {
	const most = 20
	if l.count++; l.count <= most {
		l.warn(warning)
	} else if l.count == most+1 {
		l.warn(l.occasion + " left out more than these")
	}
}

// compactResources frees deleted keys. The larger the resources, the rarer the
// ticks on which it looks for their tables, down to one in 1,024.
func (w *Simulation) compactResources() {
	const entriesPerTick = 64
	if w.Tick&w.compactMask != 0 {
		w.compactor.Recheck()
		return
	}
	for _, resource := range w.script.Resources {
		w.compactor.Add(resource.Table)
	}
	w.compactMask = 1<<bits.Len(uint(w.compactor.Survey()/entriesPerTick)) - 1
}
