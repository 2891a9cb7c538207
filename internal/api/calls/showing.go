package calls

// What the player sees and does.
var _ = define([]Call{
	{Signature: "ncs.draw(name, spec)", Declares: true},
	{Signature: "ncs.camera(x, y, width)"},
	{Signature: "ncs.text(x, y, text, options)", Tables: []*Table{3: {Name: "the options of ncs.text", Keys: []string{"size", "color", "align"}}}},
	{Signature: "ncs.box(x, y, width, height, color)"},
	{Signature: "ncs.sound(path, options)", Tables: []*Table{1: {Name: "the options of ncs.sound", Keys: []string{"volume", "loop"}}}},
	{Signature: "ncs.silence(path)"},
	{Signature: "ncs.hosted(name)"},
	{Signature: "ncs.plot(name, value)", Surplus: Ignored},

	{Signature: "ncs.input.down(key)"},
	{Signature: "ncs.input.pressed(key)"},
	{Signature: "ncs.input.mouse()", Surplus: Ignored},
	{Signature: "ncs.input.hold(key)"},
	{Signature: "ncs.input.release(key)"},
	{Signature: "ncs.input.point(x, y)", Surplus: Ignored},
})
