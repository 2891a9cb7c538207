package calls

// Tasks.
var _ = define([]Call{
	{Signature: "ncs.task(name, spec, fn)", Declares: true},
	{Signature: "ncs.wait(seconds, label)"},
	{Signature: "task:start(...)"},
	{Signature: "task:start_for(e, ...)"},
	{Signature: "task:stop(e)", Surplus: NoSecondEntity, CountsNil: true},
	{Signature: "task:count()"},
	{Signature: "task:await(...)"},
})
