package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// Bounds on one attempt, so that no script can make compiling take long.
const (
	maxInstructions = 20000
	maxSteps        = 200000
	maxRecursion    = 12
)

// The first two columns of every kernel. For a removal, the second holds
// whether the entity was despawned.
const (
	entityColumn = iota
	indexColumn
)

// findings are what one attempt at a kernel learns for the next. The first
// attempt takes entities to be independent.
type findings struct {
	// foreseen is set for a kernel that is only looked at. It takes each nil
	// uniform for something that the script has yet to set.
	foreseen bool
	routes   map[route]*uniform
	// sharedFields are those that one entity may write and another use.
	sharedFields map[*sim.Field]bool
	// serialHeap is set if an entity may read what an earlier one wrote to the Lua heap.
	serialHeap bool
	// observed has the lines that append, or store a new table, where an entity may
	// see it. Such a line is often rare, so it exits rather than make all serial.
	observed map[sim.Position]bool
	// keepsHistories is set if a local table is traversed or stored.
	keepsHistories bool
	// checksApart is set if lanes check that looked-up tables are not those used by name.
	checksApart bool
	// reservesAll is set if a spawn's id is used, so that all must take theirs in order.
	reservesAll bool
	// serialBecause has the lines that make entities depend on each other.
	serialBecause []sim.Note
}

// A compiler is one attempt. It walks the function's syntax tree once, as the
// interpreter would, with lanes of values where that has values.
type compiler struct {
	*kernel.Builder
	*Engine
	*compiled
	pass     *sim.Pass
	function *lua.LFunction

	now     *state
	escapes []escape
	active  *activation
	scope   *scope
	line    int
	// clock ticks at each loop, so that things can tell which loops they predate.
	clock, loopDepth         int
	locals, variables, spent int
	// inPath is set while evaluating a path more or less often than the interpreter would.
	inPath bool
	// discarded is set while a builtin's results are known to be unused.
	discarded                   bool
	usesSpawned, wantsHistories bool

	// entity is the raw id of the visited entity, and 0 for events and removals.
	entity kernel.Value
	// visited is that id as a number.
	visited kernel.Value
	draws   *variable
	// unsettled marks lanes that have made a change which should be visible at
	// once, but is only recorded.
	unsettled, unsettledIDs *variable
	views                   map[*sim.Component]*viewOf
	functions               map[string]*kernel.Function
}

// compile tries again until its assumptions hold.
func (e *Engine) compile(p *sim.Pass, entry *entry, foreseen bool) *compiled {
	found := &findings{foreseen: foreseen, routes: map[route]*uniform{}, sharedFields: map[*sim.Field]bool{}, observed: map[sim.Position]bool{}}
	for {
		for _, u := range found.routes {
			u.listed = false
		}
		c := &compiler{
			Builder: kernel.NewBuilder(), Engine: e, pass: p, function: p.Function,
			compiled: &compiled{findings: found, entry: entry, keyUniform: -1, start: positionOf(p.Function)},
			views:    map[*sim.Component]*viewOf{}, functions: map[string]*kernel.Function{},
		}
		if c.body(); c.wantsHistories {
			found.keepsHistories = true
		} else if c.now == nil || !c.findDependences() {
			return c.finish()
		}
	}
}

func positionOf(function *lua.LFunction) sim.Position {
	return sim.Position{File: function.Proto.SourceName, Line: function.Proto.LineDefined}
}

func (c *compiler) body() {
	c.NewColumn(kernel.Column{Name: "entity"})
	c.NewColumn(kernel.Column{Name: "index"})
	if c.pass.Kind == sim.Matches || c.pass.Kind == sim.Initializer {
		c.entity = c.Load(entityColumn)
	}
	c.visited = c.idNumber(c.Load(entityColumn))
	c.now = &state{mask: c.True}
	c.draws, c.unsettled, c.unsettledIDs = c.newVariable(0, c.zero), c.newVariable(0, c.never), c.newVariable(0, c.never)
	c.active, c.line = &activation{file: c.start.File}, c.start.Line
	for _, parameter := range c.pass.Parameters {
		if parameter.Role == sim.ViewRole {
			c.feed(parameter.Component).required = true
		}
	}
	c.try(func() {
		var args []value
		for _, parameter := range c.pass.Parameters {
			args = append(args, c.argument(parameter))
		}
		c.callLua(c.reach(route{source: passFunction}, "function", nil), args, true)
	})
}

func (c *compiler) argument(parameter sim.Parameter) value {
	switch parameter.Role {
	case sim.EntityRole:
		return value{kinds: isNumber, bits: c.visited, entity: true}
	case sim.IndexRole:
		return number(c.Load(indexColumn), plainZero)
	case sim.DespawnedRole:
		return boolean(c.Load(indexColumn))
	case sim.RecordRole:
		return c.newLocal(&local{record: parameter.Schema})
	}
	return c.ownView(parameter.Component)
}

// ownView is a view of the visited entity, or nil where it lacks the component.
func (c *compiler) ownView(component *sim.Component) value {
	return c.choose(c.feed(component).presence(c), value{kinds: isView, bits: c.visited, view: c.viewOf(component).own}, c.none())
}

func (c *compiler) spend() {
	if c.spent++; c.spent > maxSteps || c.Len() > maxInstructions {
		c.exit("the function is too large to compile", "split it into several systems")
	}
}
