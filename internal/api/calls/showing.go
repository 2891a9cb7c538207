package calls

// What the player sees and does.
var _ = define([]Call{
	{Signature: "ncs.draw(name, spec)", Declares: true},
	{Signature: "ncs.plot(name, value)", Surplus: Ignored},

	{Signature: "ncs.input.down(key)"},
	{Signature: "ncs.input.pressed(key)"},
	{Signature: "ncs.input.mouse()", Surplus: Ignored},
	{Signature: "ncs.input.hold(key)"},
	{Signature: "ncs.input.release(key)"},
	{Signature: "ncs.input.point(x, y)", Surplus: Ignored},
})
