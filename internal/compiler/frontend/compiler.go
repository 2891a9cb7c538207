package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
)

// Bounds on one compilation, so that no script can make it take long.
const (
	maxInstructions = 20000
	maxSteps        = 200000
	maxRecursion    = 12
)

// Function is what to compile.
type Function struct {
	Closure *lua.LFunction
	// Kind is what it is called for. Events and removals see each other's changes
	// at once, so their functions are only analysed, and always refused.
	Kind       sim.Kind
	Parameters []sim.Parameter
	// World is read for counts and the like. It may be nil if the kernel is never run.
	World *sim.Simulation
	Stage func() *scene.Stage
	// Foreseen is for a kernel that is only looked at. It takes each nil or false uniform
	// for something that the script has yet to set.
	Foreseen bool
	// ByName makes the kernel know a table's functions by their keys and not by
	// their addresses, which suits a table that is made anew each tick.
	ByName bool
}

// Dialect is what the compiler must know of a script's Lua state.
type Dialect struct {
	State *lua51.State
	// Name names a Go function, such as "math.sin" or "arena.contains", or gives "".
	Name func(*lua.LFunction) string
}

// A Compiler is one compilation. Its exported methods are for intrinsics.
type Compiler struct {
	*ir.Builder
	// Kernel is what is being made.
	Kernel *kernel.Kernel
	// Visited is the entity as scripts see it.
	Visited ir.Value
	// Discarded is set while an intrinsic's results are known to be unused.
	Discarded bool

	function Function
	dialect  Dialect
	library  *Library

	// now is the lanes at the current point of the walk, or nil if none gets there.
	now     *state
	escapes []escape
	active  *activation
	scope   *scope
	current ast.Stmt
	line    int
	// clock ticks at each loop, so that things can tell which loops they predate.
	clock, loopDepth         int
	locals, variables, spent int
	// inPath is set while evaluating a path more or less often than the interpreter would.
	inPath bool

	draws      *variable
	components []*componentUse
	fields     []*fieldUse
	cells      []*cellsUse
	outputs    []output
	views      map[*sim.Component]*viewOf
	uniforms   map[kernel.Route]*uniform
	helpers    map[any]*ir.Helper
	callSites  map[site]*site
	hints      map[site]*loopHints
	lines      map[site]int32
}

// Compile returns a function's kernel, which has no Program if it is refused.
func Compile(function Function, dialect Dialect, library *Library) *kernel.Kernel {
	proto := function.Closure.Proto
	c := &Compiler{
		Builder: ir.NewBuilder(), function: function, dialect: dialect, library: library,
		Kernel: &kernel.Kernel{
			Context: kernel.Context{World: function.World, Stage: function.Stage},
			Start:   sim.Position{File: proto.SourceName, Line: proto.LineDefined},
		},
		views: map[*sim.Component]*viewOf{}, uniforms: map[kernel.Route]*uniform{}, helpers: map[any]*ir.Helper{},
		callSites: map[site]*site{}, hints: map[site]*loopHints{}, lines: map[site]int32{},
	}
	c.body()
	c.listFields()
	if c.findDependences(); c.now != nil && len(c.Kernel.Dependences) == 0 {
		c.finish()
	}
	return c.Kernel
}

func (c *Compiler) body() {
	c.NewColumn(ir.Column{Name: "entity"})
	c.NewColumn(ir.Column{Name: "index"})
	c.now = &state{mask: c.True}
	c.draws = c.newVariable(0, c.Zero)
	c.active, c.line = &activation{file: c.Kernel.Start.File}, c.Kernel.Start.Line
	c.Line = c.currentLine
	c.Visited = c.ToFloat(c.Load(kernel.EntityColumn))
	for _, parameter := range c.function.Parameters {
		if parameter.Role == sim.ViewRole {
			c.componentUse(parameter.Component).Required = true
		}
	}
	c.try(func() {
		var args []Value
		for _, parameter := range c.function.Parameters {
			args = append(args, c.argument(parameter))
		}
		c.callLua(c.reach(kernel.Route{Source: kernel.PassFunction}, "function", nil), args, true)
	})
}

func (c *Compiler) argument(parameter sim.Parameter) Value {
	switch parameter.Role {
	case sim.EntityRole:
		return Entity(c.Visited)
	case sim.IndexRole:
		return Number(c.Load(kernel.IndexColumn), PlainZero)
	case sim.DespawnedRole:
		return Boolean(c.unknown())
	case sim.RecordRole:
		return c.newLocal(&local{record: parameter.Schema})
	}
	return c.OwnView(parameter.Component)
}

// unknown returns bits about which nothing is assumed, for a kernel that is never run.
func (c *Compiler) unknown() ir.Value { return c.Local(0) }

// Mask returns the lanes at the current point.
func (c *Compiler) Mask() ir.Value { return c.now.mask }

// NextDraw returns how many random numbers each lane has drawn, and counts one more.
func (c *Compiler) NextDraw() ir.Value {
	count := c.now.get(c.draws).Bits
	c.now.set(c.draws, Number(c.Op(ir.Add, count, c.Number(1)), PlainZero))
	return count
}

// Helper returns the kernel's one helper for a key, so that equal calls can be shared.
func (c *Compiler) Helper(key any, build func(*kernel.Kernel) *ir.Helper) *ir.Helper {
	if c.helpers[key] == nil {
		c.helpers[key] = build(c.Kernel)
	}
	return c.helpers[key]
}

// Invoke calls a helper for the current lanes.
func (c *Compiler) Invoke(h *ir.Helper, args ...ir.Value) ir.Value {
	return c.Call(h, c.now.mask, args...)
}

func (c *Compiler) spend() {
	if c.spent++; c.spent > maxSteps || c.Len() > maxInstructions {
		c.Exit("the function is too large for the vector tier", "split it into several systems")
	}
}

// finish ends the program with the stores of the entity's fields and of its effects.
func (c *Compiler) finish() {
	stores := storeList{flags: map[ir.Value]int{}}
	c.storeFields(&stores)
	c.storeOutputs(&stores)
	k := c.Kernel
	k.Program = c.Finish(stores.columns, stores.values)
	for _, use := range c.components {
		for i := range use.Columns {
			use.Columns[i].Loads, use.Columns[i].Stores = k.Program.Uses(use.Columns[i].Index)
		}
		use.Columns = slices.DeleteFunc(use.Columns, func(column kernel.Column) bool { return !column.Loads && !column.Stores })
		if len(use.Columns) > 0 || use.Present >= 0 || use.Writes {
			k.Components = append(k.Components, &use.Component)
		}
	}
}

type storeList struct {
	columns []int
	values  []ir.Value
	flags   map[ir.Value]int
}

func (s *storeList) add(column int, v ir.Value) int {
	s.columns, s.values = append(s.columns, column), append(s.values, v)
	return column
}

// storeFlags adds a column of bytes that are 1 in the lanes of a mask.
func (c *Compiler) storeFlags(stores *storeList, name string, mask ir.Value) int {
	flags := c.Op(ir.And, mask, c.Number(1))
	if _, stored := stores.flags[flags]; !stored {
		stores.flags[flags] = stores.add(c.NewColumn(ir.Column{Name: "did(" + name + ")", Element: ir.Uint8}), flags)
	}
	return stores.flags[flags]
}
