// Package luabind is the ncs module: it lets a Lua script declare and run a game
// on an [ecs.World]. Package runtime drives it.
//
// A [World] is all that outlives a reload; a [Script] is one Lua state. A script
// comes into force in three steps, which are the same for a first start, a
// reload and a loaded snapshot:
//
//	script, _, err := luabind.Load(options) // runs the top level; sees no world
//	plan, err := script.Prepare(world)      // checks the live data; touches nothing
//	plan.Commit()                           // cannot fail
//
// A tick is then [Script.Start], [World.BeginTick], [System.Run] for each system
// in the caller's order, and [World.EndTick].
//
// A world and its script belong to one goroutine at a time. The next script may
// be loaded on another.
package luabind
