package rewrite

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// exactHints is the largest size that NEWTABLE holds as a plain number.
const exactHints = 15

// correctHints makes a small constructor ask for room for its literal names only.
// gopher-lua also counts computed keys and a closing call, and a table with room
// for names costs five times as much as a list.
func correctHints(proto *lua.FunctionProto) {
	var building [256]struct { // by the register of the table
		newTable *uint32
		left     int // of the fields that were counted as names
	}
	for pc, operation := range vm.Instructions(proto) {
		instruction := &proto.Code[pc]
		table := &building[vm.FieldA.Get(*instruction)]
		endsInCall := operation == lua.OP_SETLIST && vm.FieldB.Get(*instruction) == 0
		switch {
		case operation == lua.OP_NEWTABLE:
			if table.newTable, table.left = instruction, vm.FieldC.Get(*instruction); table.left > exactHints {
				table.left = 0
			}
		case table.left == 0:
		case operation == lua.OP_SETTABLEKS:
			table.left--
		case operation == lua.OP_SETTABLE || endsInCall:
			table.left--
			*table.newTable = vm.FieldC.With(*table.newTable, vm.FieldC.Get(*table.newTable)-1)
			if items := vm.FieldB.Get(*table.newTable); endsInCall && items < exactHints {
				*table.newTable = vm.FieldB.With(*table.newTable, items+1)
			}
		}
	}
}
