// Package ecs stores entities and their components in columns.
//
// An [Entity] is an id. A [Component] is a named list of fields that an entity
// may have, and each field is a column of its own, so a loop over one field
// reads a plain slice. Entities with the same components share an archetype
// [Table], with their rows aligned across all its columns; gaining or losing a
// component moves an entity to another table. A component with sparse storage
// lives in a set beside the tables instead: it comes and goes without a move,
// and costs a lookup when it is read together with others.
//
// # Tasks
//
//	define a component       Register, World.Define
//	make and end entities    World.Spawn, World.SpawnMany, World.Despawn
//	work on one entity       Typed.Get, Typed.Set, World.Add, World.Remove
//	loop over many           World.Query, Query.All, FieldOf
//	change things in a loop  Commands
//	see what changed         Filter.Changed, World.Advance, Component.ReadRemovals,
//	                         Table.ActivitySince, Component.Version
//	react at once            Component.OnAdd, Component.OnRemove, World.OnDespawn
//	follow references        Field.Cascade, Component.Referrers, World.Resolve
//	share among goroutines   Component.Read, Component.Write
//	bound and return memory  World.SetGrowthCheck, World.Shrink
//	change definitions       World.Plan
//	keep a world             World.Save, Load
//
// # Components known only at run time
//
// A language binding or an editor has no struct to register. It works with
// field numbers and [Datum] values, a layer that other programs can ignore:
//
//	read and write a row     Component.Locate, Store.Get, Store.Set
//	work on whole columns    Component.LocateAll, Component.At, Column, Store.Base
//	know when rows moved     World.Epoch
//	issue ids ahead of time  World.Reserve, World.SpawnReserved, World.Release
//
// # Structural changes
//
// Spawn, Despawn, Add, Remove, Shrink and redefinition are structural changes.
// They may move rows and reallocate columns, so rows, spans and slices taken
// earlier must not be used afterwards. Inside a loop, queue them in [Commands].
// Writing a field is not a structural change.
//
// # Errors
//
// What depends on data is an error: a bad definition, a refused growth, a
// damaged save. A change to a dead entity does nothing. A mistake in the calling
// code panics: a component of another world, a column of the wrong type, a
// conflict between guards.
//
// # Limits
//
// A world has at most about two billion entity slots and 262,143 tables. The
// number of component types is not limited. The same calls always give the same
// ids and the same order of rows, also across Save and Load.
package ecs
