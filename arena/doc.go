// Package arena keeps sets of active entities.
//
// In a large world few entities are busy at a time. Tagging them with a
// component moves each between archetypes twice; testing a flag visits them all.
// An arena lists the busy ones beside the world, so joining and leaving are O(1),
// move nothing, and a visit costs what the arena holds.
//
// Members live in up to three tiers, which the methods hide. The hot tier is a
// packed list. The warm tier is a second one that exists only while the first
// overflows. The fallback is a bitset of about one bit for each entity in the
// world. A member that leaves a packed tier is out at once, but its slot stays
// as a tombstone until a sweep closes all the gaps in one pass.
//
// A clustered arena has no tiers. It moves its members' rows to the front of
// their tables, so that a loop over them reads plain slices.
//
//	make one             [Attach] to a world, or [New] over any [Directory]
//	join and leave       [Arena.Register], [Arena.MarkInactive], their batch forms, [Arena.Clear]
//	ask                  [Arena.Contains], [Arena.Count], [Arena.Stats]
//	visit, fast          [Arena.Cursor], [Arena.AppendTo]
//	visit in place       [Config.Clustered], [Arena.Arrange], [Arena.Within]
//	visit and change     [Arena.All], [Arena.Iterator]
//	reclaim slots        [Arena.Sweep], [Arena.EndTick]
//	retune in place      [Arena.Prepare], then [Change.Commit]
//	keep                 [Arena.Save], [Arena.Load]
//
// Once its tiers have grown to the workload, an arena does not allocate, but
// for a warm tier that comes and goes.
package arena
