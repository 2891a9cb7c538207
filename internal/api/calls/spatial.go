package calls

// Grids and spaces.
var _ = define([]Call{
	{Signature: "ncs.grid(name, source)", Declares: true},
	{Signature: "grid:walkable(x, y)", Surplus: Ignored},
	{Signature: "grid:set_walkable(x, y, walkable)", Surplus: Ignored},
	{Signature: "grid:char(x, y)", Surplus: Ignored},
	{Signature: "grid:distance(x, y, x2, y2)", Surplus: Ignored},
	{Signature: "grid:direction(x, y, x2, y2)", Surplus: Ignored},
	{Signature: "grid:path(x, y, x2, y2)", Surplus: Ignored},

	{Signature: "ncs.space(name, spec)", Declares: true},
	{Signature: "space:near(x, y, radius)", Surplus: Ignored, Results: &Views{Numbers: 3}},
	{Signature: "space:nearest(x, y, radius, except)", Surplus: Ignored},
	{Signature: "space:count(x, y, radius)", Surplus: Ignored},
})
