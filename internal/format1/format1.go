// Package format1 reaches what package ecs keeps only so that recordings of
// format 1 replay, which is no part of its public API.
package format1

// Plan is ecs.World.Plan, but a field that goes back to a former name starts from
// its default. Package ecs sets it. The types, which cannot be named here without
// an import cycle, are *ecs.World, []ecs.Definition and *ecs.Plan.
var Plan func(world, definitions any) (plan any, err error)
