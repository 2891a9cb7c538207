// Package sim is the world as scripts see it, in plain Go.
//
// A [Simulation] holds all that outlives a reload. A script is a set of
// [Declarations] that has touched nothing: [Simulation.Prepare] checks them against
// the live data and [Migration.Commit] binds them to it. The declared things
// ([Component], [Arena], [Event], [Grid], [Space], [Query]) and what is made
// from them ([Value], [Prefab], [View], [Record]) are the Go objects behind the
// script's userdata.
//
// Operations return errors, need no Lua stack, and do not allocate in the steady
// state. Those that change structure are queued inside a pass and immediate
// outside one. The interpreter does all its work through them. Compiled code
// calls some, but reads and writes fields, draws random numbers and checks
// arguments by itself. Nothing in the design makes the two agree: the tests that
// run generated scripts in every mode do.
//
// Every loop over entities, events or removals is a [Pass], which an [Executor]
// runs. [Interpret] is the default; a compiler takes over by being another.
package sim
