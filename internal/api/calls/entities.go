package calls

// Entities, queries, events and arenas.
var _ = define([]Call{
	{Signature: "ncs.spawn(...)"},
	{Signature: "ncs.spawn_many(n, { value, ... }, fn)", Callback: &Views{Numbers: 2, Argument: 2}},
	{Signature: "ncs.despawn(e)", Surplus: NoSecondEntity},
	{Signature: "ncs.add(e, ...)"},
	{Signature: "ncs.remove(e, ...)"},
	{Signature: "ncs.get(e, Component)", Results: &Views{Argument: 2}},
	{Signature: "ncs.has(e, Component)"},
	{Signature: "ncs.alive(e)", Surplus: Ignored},
	{Signature: "ncs.referrers(e, Component, field)", Surplus: Ignored},
	{Signature: "ncs.count()", Advice: "it counts all entities and takes no arguments; for some, use ncs.query{ ... }:count()"},
	{Signature: "ncs.fields(view)", Surplus: Ignored},

	{Signature: "ncs.optional(Component)"},
	{Signature: "ncs.query{ Component, ..., key = value }", Results: &Views{Argument: 1, Query: true}, Tables: []*Table{QuerySpec}},
	{Signature: "query:each(fn)", Surplus: Ignored, Callback: &Views{Numbers: 1}},
	{Signature: "query:iter()", Surplus: Ignored, Results: &Views{Numbers: 1}},
	{Signature: "query:first()", Surplus: Ignored, Results: &Views{Numbers: 1}},
	{Signature: "query:count()", Surplus: Ignored},

	{Signature: "event:emit(fields, { delay = n })", Tables: []*Table{ReceiverFields, {"the options table of emit", []string{"delay"}}}},

	{Signature: "ncs.arena(name, options)", Declares: true},
	{Signature: "ncs.profile(name, options)", Declares: true},
	{Signature: "arena:register_active(e)", Surplus: NoSecondEntity},
	{Signature: "arena:mark_inactive(e)", Surplus: NoSecondEntity},
	{Signature: "arena:register_active_batch(list)", Surplus: Ignored},
	{Signature: "arena:mark_inactive_batch(list)", Surplus: Ignored},
	{Signature: "arena:sweep_inactive()", Surplus: Ignored},
	{Signature: "arena:clear()", Surplus: Ignored},
	{Signature: "arena:contains(e)", Surplus: Ignored},
	{Signature: "arena:count()", Surplus: Ignored},
	{Signature: "arena:iter()", Surplus: Ignored},
	{Signature: "arena:stats()", Surplus: Ignored},
})
