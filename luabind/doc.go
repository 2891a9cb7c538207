// Package luabind runs a Lua script on an [ecs.World], in a loop of your own.
// Package runtime is built on it, and adds a loop, config files, watching,
// snapshot files and the inspector.
//
// A [Simulation] is the world and all else that outlives a reload; a [Script] is
// one Lua state. A script comes into force in three steps, which are the same for
// a first start, a reload and a loaded snapshot:
//
//	script, err := luabind.Load(options)         // runs the top level; sees no world
//	migration, err := script.Prepare(simulation) // checks the live data; touches nothing
//	migration.Commit()                           // cannot fail
//
// [Script.Start] then runs the startups. A tick is [Simulation.BeginTick],
// [System.Run] for each system of [Script.Schedule], and [Simulation.EndTick].
// A fault in the script comes back as an *[Error].
//
// A simulation and its script belong to one goroutine at a time. The next script
// may be loaded on another.
package luabind
