package calls

// Grids, cells, spaces and maps.
var _ = define([]Call{
	{Signature: "ncs.grid(name, source)", Declares: true},
	{Signature: "grid:walkable(x, y)", Surplus: Ignored},
	{Signature: "grid:set_walkable(x, y, walkable)", Surplus: Ignored},
	{Signature: "grid:char(x, y)", Surplus: Ignored},
	{Signature: "grid:distance(x, y, x2, y2)", Surplus: Ignored},
	{Signature: "grid:direction(x, y, x2, y2)", Surplus: Ignored},
	{Signature: "grid:path(x, y, x2, y2)", Surplus: Ignored},
	{Signature: "grid:cost(x, y)"},
	{Signature: "grid:set_cost(x, y, cost)"},
	{Signature: "grid:sees(x, y, x2, y2)"},
	{Signature: "grid:nearest_walkable(x, y)"},
	{Signature: "ncs.tiled(path)"},

	{Signature: "ncs.cells(name, spec)", Declares: true},
	{Signature: "cells:get(x, y)"},
	{Signature: "cells:set(x, y, value)"},
	{Signature: "cells:add(x, y, amount)"},
	{Signature: "cells:fill(value)"},

	{Signature: "ncs.space(name, spec)", Declares: true},
	{Signature: "space:near(x, y, radius)", Surplus: Ignored, Results: &Views{Numbers: 3}},
	{Signature: "space:nearest(x, y, radius, except)", Surplus: Ignored},
	{Signature: "space:count(x, y, radius)", Surplus: Ignored},
})
