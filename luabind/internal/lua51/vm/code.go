package vm

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Field is a run of bits in an instruction.
type Field struct{ shift, mask uint32 }

// The fields of an instruction.
var (
	FieldOpcode = Field{26, 0x3f}
	FieldA      = Field{18, 0xff}
	FieldB      = Field{0, 0x1ff}
	FieldC      = Field{9, 0x1ff}
	fieldBx     = Field{0, 0x3ffff}
)

// JumpRange is the most instructions that a jump can cross.
const JumpRange = 0x3ffff >> 1

// Get reads the field.
func (f Field) Get(instruction uint32) int { return int(instruction >> f.shift & f.mask) }

// With returns the instruction with the field replaced.
func (f Field) With(instruction uint32, value int) uint32 {
	return instruction&^(f.mask<<f.shift) | uint32(value)<<f.shift
}

// Opcode returns an instruction's operation.
func Opcode(instruction uint32) int { return FieldOpcode.Get(instruction) }

// Instructions yields the position and opcode of each word of a function that
// is executed, passing over those that are data for the word before.
func Instructions(proto *lua.FunctionProto) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for pc := 0; pc < len(proto.Code); pc++ {
			instruction := disarmed(proto.Code[pc])
			operation := Opcode(instruction)
			if !yield(pc, operation) {
				return
			}
			switch {
			case operation == lua.OP_CLOSURE:
				pc += int(proto.FunctionPrototypes[fieldBx.Get(instruction)].NumUpvalues)
			case operation == lua.OP_TFORLOOP, operation == lua.OP_SETLIST && FieldC.Get(instruction) == 0:
				pc++
			}
		}
	}
}

// trapped lists the operations that endless code cannot avoid. Armed, number i
// becomes the opcode firstTrap+i, which the machine lacks and panics on.
var trapped = []int{lua.OP_CALL, lua.OP_TAILCALL, lua.OP_RETURN, lua.OP_FORLOOP, lua.OP_TFORLOOP, lua.OP_JMP}

const firstTrap = lua.OP_NOP + 1

func disarmed(instruction uint32) uint32 {
	if trap := Opcode(instruction) - firstTrap; trap >= 0 {
		return FieldOpcode.With(instruction, trapped[trap])
	}
	return instruction
}

// SetTraps makes a function panic at its next call, return or jump, or undoes
// that. It may be called while another goroutine runs the function, which is
// how a script is stopped without paying for checks. O(instructions).
func SetTraps(proto *lua.FunctionProto, armed bool) {
	for pc, operation := range Instructions(proto) {
		trap := slices.Index(trapped, operation)
		if trap < 0 {
			continue
		}
		if armed {
			operation = firstTrap + trap
		}
		store(&proto.Code[pc], FieldOpcode.With(proto.Code[pc], operation))
	}
}

// store races with the interpreter's fetch by design. Go's memory model lets a
// racing read of one word see only a value that was written to it, and the
// instruction and its trap are both safe to fetch at any time.
//
//go:norace
//go:noinline
func store(word *uint32, value uint32) { *word = value }
