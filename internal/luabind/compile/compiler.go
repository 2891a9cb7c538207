package compile

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/luabind/kernel"
	"github.com/ncsrun/ncs/internal/luabind/sim"
)

// Bounds on one attempt, so that no script can make compiling take long.
const (
	maxInstructions = 20000
	maxSteps        = 200000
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
	// discarded is set while a builtin's results are known to be unused.
	discarded   bool
	usesSpawned bool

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
	found := &findings{foreseen: foreseen, routes: map[route]*uniform{}, sharedFields: map[*sim.Field]bool{}}
	for {
		for _, u := range found.routes {
			u.listed = false
		}
		c := &compiler{
			Builder: kernel.NewBuilder(), Engine: e, pass: p, function: p.Function,
			compiled: &compiled{findings: found, entry: entry, keyUniform: -1, start: positionOf(p.Function)},
			views:    map[*sim.Component]*viewOf{}, functions: map[string]*kernel.Function{},
		}
		c.body()
		if c.now == nil || !c.findDependences() {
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
	c.draws = c.newVariable(0, func() value { return number(c.False, plainZero) })
	c.unsettled = c.newVariable(0, func() value { return boolean(c.False) })
	c.unsettledIDs = c.newVariable(0, c.unsettled.initial)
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

// once makes one kernel function for each verb and subject, so that equal calls can be shared.
//
// Go inlines nothing inside a closure that it has copied while inlining the
// function around it. So the makers of kernel functions are never inlined.
//
//go:noinline
func (c *compiler) once(verb, subject string, build func() *kernel.Function) *kernel.Function {
	name := verb + " " + subject
	if c.functions[name] == nil {
		c.functions[name] = build()
		c.functions[name].Name = name
	}
	return c.functions[name]
}

// findDependences reports whether this attempt assumed too much.
func (c *compiler) findDependences() (news bool) {
	for _, use := range c.fields {
		if use.writtenAt.Line != 0 && use.foreignAt.Line != 0 && !c.sharedFields[use.field] {
			c.sharedFields[use.field], news = true, true
			reason := fmt.Sprintf("%s of another entity is used here, and the field is written at line %d", use.field, use.writtenAt.Line)
			if use.foreignAt == use.writtenAt {
				reason = fmt.Sprintf("%s of another entity is used on a line that writes the field", use.field)
			}
			c.becauseOf(use.foreignAt, reason, "write the result to another field or emit an event, and apply it in a later system")
		}
	}
	if c.usesSpawned && !c.reservesAll {
		c.reservesAll, news = true, true
	}
	if !c.checksApart {
		c.conflicts(func(write, other *access) bool {
			c.checksApart = (write.table == nil) != (other.table == nil)
			return !c.checksApart
		})
		if c.checksApart {
			return true
		}
	}
	wasSerial := c.serialHeap
	conflict := !c.conflicts(func(write, other *access) bool {
		if other.uniform != nil {
			other.uniform.volatile = true
		}
		if !wasSerial {
			c.becauseOf(other.at, fmt.Sprintf("%s is used here, and may be assigned at line %d", other.name(), write.at.Line),
				"only add to it during the pass (x = x + amount), and read it afterwards")
		}
		return true
	})
	c.serialHeap = c.serialHeap || conflict
	return news || conflict
}
