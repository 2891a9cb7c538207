package vm

import (
	"iter"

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
			instruction := proto.Code[pc]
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
