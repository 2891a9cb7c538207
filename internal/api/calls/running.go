package calls

// The run as a whole, and files.
var _ = define([]Call{
	{Signature: "ncs.start()", Surplus: Ignored},
	{Signature: "ncs.step(ticks)", Surplus: Ignored},
	{Signature: "ncs.stop(exit_code)", Surplus: Ignored},
	{Signature: "ncs.hash()", Surplus: Ignored},
	{Signature: "ncs.stats()", Surplus: Ignored},
	{Signature: "ncs.read(path)", Surplus: Ignored},
	{Signature: "ncs.data(path)"},

	{Signature: "ncs.save(slot)"},
	{Signature: "ncs.load(slot)"},
	{Signature: "ncs.restart()"},
	{Signature: "ncs.saves()"},
})
