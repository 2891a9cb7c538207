// Package escape finds the arguments that a Lua function may keep after it returns.
package escape

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Cache remembers the answer for each function. The zero Cache is empty.
type Cache struct{ masks map[*lua.FunctionProto]uint64 }

// Arguments has a bit for each of the first 64 arguments that might outlive a
// call of function. The others are only indexed or tested for truth.
func (c *Cache) Arguments(function *lua.LFunction) uint64 {
	if function.IsG || function.Proto.IsVarArg != 0 {
		return ^uint64(0)
	}
	mask, known := c.masks[function.Proto]
	if !known {
		// Code from loadstring must not pile up here.
		if c.masks == nil || len(c.masks) > 1<<12 {
			c.masks = map[*lua.FunctionProto]uint64{}
		}
		mask = escapingRegisters(function.Proto) & (1<<function.Proto.NumParameters - 1)
		c.masks[function.Proto] = mask
	}
	return mask
}

// escapingRegisters finds the registers whose value is copied anywhere. A
// parameter stays in its own register, and an operand that is a constant has a
// number too large to count.
func escapingRegisters(proto *lua.FunctionProto) (mask uint64) {
	for pc, operation := range vm.Instructions(proto) {
		word := proto.Code[pc]
		a, b, c := uint64(1)<<vm.FieldA.Get(word), uint64(1)<<vm.FieldB.Get(word), uint64(1)<<vm.FieldC.Get(word)
		switch operation {
		case lua.OP_LOADK, lua.OP_LOADBOOL, lua.OP_LOADNIL, lua.OP_GETUPVAL, lua.OP_GETGLOBAL, lua.OP_NEWTABLE,
			lua.OP_JMP, lua.OP_TEST, lua.OP_NOT, lua.OP_FORPREP, lua.OP_FORLOOP, lua.OP_CLOSE, lua.OP_NOP:
		case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
			mask |= c
		case lua.OP_MOVE, lua.OP_MOVEN, lua.OP_TESTSET, lua.OP_UNM, lua.OP_LEN:
			mask |= b
		case lua.OP_SETGLOBAL, lua.OP_SETUPVAL:
			mask |= a
		case lua.OP_RETURN:
			// What a visit returns is dropped.
		case lua.OP_CALL, lua.OP_TAILCALL, lua.OP_TFORLOOP, lua.OP_SETLIST:
			mask |= -a
		case lua.OP_CONCAT:
			mask |= -b
		case lua.OP_CLOSURE:
			// The words after it name the registers that it captures.
			captures := int(proto.FunctionPrototypes[word&(1<<18-1)].NumUpvalues)
			for _, capture := range proto.Code[pc+1:][:captures] {
				if vm.Opcode(capture) != lua.OP_GETUPVAL {
					mask |= 1 << vm.FieldB.Get(capture)
				}
			}
		default:
			mask |= b | c
		}
	}
	return mask
}
