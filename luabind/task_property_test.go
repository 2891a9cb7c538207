package luabind

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/jit"
	"github.com/ncsrun/ncs/internal/lua51/reference"
)

// coroutineTasks is ncs.task for lua5.1, with a tick as one turn of each task.
const coroutineTasks = `
local tasks = {}
ncs = { dt = 1 / 60, resource = function(_, t) return t end, startup = function(_, f) ncs.begin = f end }
function ncs.wait(seconds) coroutine.yield(math.max(1, math.floor((seconds or 0) / ncs.dt + 0.5))) end
function ncs.task(_, f)
  local task = { runs = {} }
  function task:await(...) return f(...) end
  function task:start(...)
    local n, arguments = select("#", ...), { ... }
    table.insert(self.runs, { due = 1, thread = coroutine.create(function() f(unpack(arguments, 1, n)) end) })
  end
  tasks[#tasks + 1] = task
  return task
end
function play(ticks)
  ncs.begin()
  for tick = 1, ticks do
    ncs.tick = tick
    for _, task in ipairs(tasks) do
      for _, run in ipairs(task.runs) do
        if run.due == tick then
          local _, turns = assert(coroutine.resume(run.thread))
          run.due = turns and tick + turns
        end
      end
    end
  end
end
`

// taskWriter draws a task's body. Its variables all hold numbers, and reuse a few names so that they shadow.
type taskWriter struct {
	*rand.Rand
	scope   []string
	awaited int // how many tasks come before this one
	depth   int
	labels  int
	inLoop  bool
}

func (w *taskWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }
func (w *taskWriter) name() string                  { return w.pick("a", "b", "c", "G") }
func (w *taskWriter) variable() string              { return w.pick(w.scope...) }

func (w *taskWriter) await(depth int) string {
	if w.awaited == 0 {
		return "pair(" + w.number(depth) + ")"
	}
	return fmt.Sprintf("t%d:await(%s, %s, 7)", w.IntN(w.awaited), w.number(depth), w.number(depth))
}

func (w *taskWriter) number(depth int) string {
	if depth == 0 {
		return w.pick(w.variable(), w.variable(), "R.n", "note(3)", "1", "2")
	}
	depth--
	switch w.IntN(9) {
	case 0:
		return "(" + w.number(depth) + w.pick(" + ", " - ") + w.number(depth) + ") % 97"
	case 1:
		return "(" + w.await(depth) + ")"
	case 2:
		return "(" + w.condition(depth) + " and " + w.number(depth) + " or " + w.number(depth) + ")"
	case 3:
		return "#{ " + w.number(depth) + ", k = " + w.number(depth) + ", " + w.await(depth) + " }"
	case 4:
		return "math.max(" + w.number(depth) + ", " + w.await(depth) + ")"
	case 5:
		return "select('#', ...)"
	}
	return w.number(0)
}

func (w *taskWriter) condition(depth int) string {
	return w.pick("", "not ") + "(" + w.number(depth) + " % 3 " + w.pick("<", "==", ">=") + " 1)"
}

func (w *taskWriter) block(names ...string) string {
	defer func(scope []string) { w.scope, w.depth = scope, w.depth-1 }(w.scope)
	w.scope, w.depth = append(slices.Clip(w.scope), names...), w.depth+1
	var lines []string
	for range 1 + w.IntN(4) {
		lines = append(lines, w.statement())
	}
	return "\n" + strings.Join(lines, ";\n") + "\n"
}

func (w *taskWriter) loopBody(names ...string) string {
	defer func(outer bool) { w.inLoop = outer }(w.inLoop)
	w.inLoop = true
	return w.block(names...)
}

func (w *taskWriter) statement() string {
	kinds := 19
	if w.depth > 2 {
		kinds = 11
	}
	w.labels++
	switch name, own := w.name(), fmt.Sprint("n", w.labels); w.IntN(kinds) {
	case 0, 1:
		return w.pick("ncs.wait()", "wait(0.05)", fmt.Sprintf("ncs.wait(%s %% 3 / 60, %q)", w.number(1), own))
	case 2:
		defer func() { w.scope = append(w.scope, name) }()
		return "local " + name + " = " + w.number(2)
	case 3:
		defer func() { w.scope = append(w.scope, name, own) }()
		return "local " + name + ", " + own + " = " + w.await(1)
	case 4:
		return w.pick(w.scope[1:]...) + " = " + w.number(2)
	case 5:
		return "R.n = " + w.number(2)
	case 6:
		return fmt.Sprintf("do local function bump() %s = (%[1]s + 1) %% 97 end bump() end", w.pick(w.scope[1:]...))
	case 7:
		return fmt.Sprintf("do local box = Box.new(%s); ncs.wait(); print(box:twice(), ...) end", w.number(1))
	case 8:
		if w.inLoop {
			return "if " + w.condition(1) + " then break end"
		}
		return "if " + w.condition(1) + " and R.n > 50 then return " + w.number(1) + ", " + w.await(0) + " end"
	case 9, 10:
		return "print(ncs.tick, " + w.number(1) + ", " + w.variable() + ", " + w.await(0) + ")"
	case 11:
		return "if " + w.condition(2) + " then" + w.block() + "elseif " + w.condition(1) + " then" + w.block() + "else" + w.block() + "end"
	case 12:
		return "do" + w.block() + "end"
	case 13:
		return "for " + name + " = " + w.pick("1, 2", "2, 1, -0.5", w.number(1)+" % 2, "+w.number(1)+" % 3", `"1", 2, R.n % 2 + 1`) + " do" + w.loopBody(name) + "end"
	case 14:
		return "for " + own + ", " + name + " in ipairs{ " + w.number(1) + ", 5 } do" + w.loopBody(own, name) + "end"
	case 15:
		return "for " + name + ", " + own + " in " + w.pick("pairs(LIST)", "next, { 4, 6 }", "countdown, nil, 3") + " do" + w.loopBody(name, own) + "end"
	case 16:
		return fmt.Sprintf("do local %s = 0 while %[1]s < 2 and %s do %[1]s = %[1]s + 1;%[3]send end", own, w.condition(1), w.loopBody())
	case 17:
		return fmt.Sprintf("do local %s = 0 repeat %[1]s = %[1]s + 1; local last = %[1]s > 1;%suntil last or %s end", own, w.loopBody(), w.condition(1))
	}
	return fmt.Sprintf("do local seen = {} for i = 1, 2 do seen[i] = (function() return i end)() + %s end print(unpack(seen)) end", w.number(1))
}

func generatedTasks(seed uint64) string {
	source := `local R, LIST, wait = ncs.resource("R", { n = 0 }), { 8, 9 }, ncs.wait
G = 11
local Box = {}
Box.__index = Box
function Box.new(n) return setmetatable({ n = n }, Box) end
function Box:twice() return 2 * self.n end
local function pair(n) return n, n + 1 end
local function note(n) R.n = (R.n + n) % 97; return R.n end
local function countdown(_, n) if n > 1 then return n - 1, n end end
`
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range 3 {
		w := &taskWriter{Rand: random, scope: []string{"G", "a", "b"}, awaited: i}
		source += fmt.Sprintf("local t%d = ncs.task('t%[1]d', function(a, b, ...)%sreturn a, b end)\n", i, w.block())
	}
	return source + "ncs.startup('s', function() t2:start(1, 2, nil, 4) t1:start(3, 4) t2:start(5, 6) t0:start(0, 1, 2) end)\n"
}

var taskPrograms = flag.Int("tasks", 50, "how many generated programs of tasks to compare with lua5.1")

func TestGeneratedTasksPrintWhatCoroutinesDo(t *testing.T) {
	const ticks, batch = 60, 50
	usual := jit.HotAfter
	defer func() { jit.HotAfter = usual }()
	for first := 0; first < *taskPrograms; first += batch {
		var all strings.Builder
		for seed := first; seed < first+batch; seed++ {
			fmt.Fprintf(&all, "assert(loadstring([==[%s%s play(%d)]==]))() print('--')\n", coroutineTasks, generatedTasks(uint64(seed)), ticks)
		}
		for i, want := range strings.Split(reference.Run(t, all.String()), "--\n")[:batch] {
			seed := uint64(first + i)
			jit.HotAfter = []int{usual, 0, 3}[seed%3] // these runs are too short to get hot by themselves
			source, random := generatedTasks(seed), rand.New(rand.NewPCG(seed, 1))
			g, got := play(t, source), ""
			for range ticks {
				hash := g.step(1).world.Hash()
				switch random.IntN(12) {
				case 0:
					got += g.output.String()
					g = restore(t, g.save()).reload(source)
				case 1:
					g.reload("\n" + source)
				}
				if len(g.warnings) > 0 || g.world.Hash() != hash {
					t.Fatalf("seed %d: the hash has changed, or there are warnings: %q\n%s", seed, g.warnings, source)
				}
			}
			if got += g.output.String(); got != want {
				t.Fatalf("seed %d:\n%s\ngot:\n%s\nwant:\n%s", seed, source, got, want)
			}
		}
	}
}
