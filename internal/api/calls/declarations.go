package calls

// Declarations, and the values that go into them.
var _ = define([]Call{
	{Signature: "ncs.component(name, fields, options)", Declares: true},
	{Signature: "ncs.event(name, fields)", Declares: true},
	{Signature: "ncs.system(name, spec, fn)", Declares: true},
	{Signature: "ncs.startup(name, fn)", Declares: true},
	{Signature: "ncs.shutdown(name, fn)", Declares: true},
	{Signature: "ncs.test(name, fn)", Declares: true},
	{Signature: "ncs.resource(name, defaults)", Declares: true},
	{Signature: "ncs.param(name, default)", Declares: true},

	{Signature: "ncs.enum(name, ...)"},
	{Signature: "ncs.ref(options)", Surplus: Ignored},
	{Signature: "ncs.f32(default)", Surplus: Ignored},
	{Signature: "ncs.i32(default)", Surplus: Ignored},
	{Signature: "ncs.u8(default)", Surplus: Ignored},
	{Signature: "ncs.prefab(...)"},
})
