// Package vector runs programs of the vector tier, and holds all that their back
// ends share: the choice of loops, register allocation and the frame's layout.
//
// [Compile] makes a [Plan] for one [Target], and a [Frame] holds what one
// goroutine needs to run it. Each stretch of a program that calls no helper is
// fused into one loop of machine code, branches and inner loops included. It takes
// a group of lanes a round, as many as fill a vector register. When a lane would
// trap or needs a helper after all, the loop abandons that group, which package
// portable then runs from the start of the stretch.
//
// A processor's package supplies a Target: encodings, and which instructions to use.
package vector

import (
	"unsafe"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// A Target is one processor's vector instructions. Nil stands for the portable back end.
type Target struct {
	// Name is what the report shows.
	Name string
	// Width is the lanes in a register: a power of two, at most 4.
	Width int
	// Registers is how many the allocator may use, counting from 0.
	Registers int
	// MemoryOperand returns which of an operation's arguments may be in memory, or -1.
	MemoryOperand func(ir.Op) int
	NewAssembler  func() Assembler
	// Enter runs the code at an entry over the lanes from lane to end, a whole
	// number of rounds. It returns the first lane of the round that it has come
	// to, and the status of the Return that it met. It is nil if this processor
	// cannot run the target's code.
	Enter func(entry uintptr, frame *uint64, columns *unsafe.Pointer, lane, end int) (reached, status int)
}

// Register is a vector register.
type Register uint8

// Label is a place in the code, counting from 0. It may be used before it is bound.
type Label int

// Where says what kind of thing a Place is.
type Where uint8

// The places of a value.
const (
	InRegister Where = iota
	InCell           // at Index bytes into the frame, with room for one group
	InSlot           // at Index bytes into the frame, with a word for every lane
	InColumn         // in the column numbered Index
)

// A Place holds one group's lanes of a value.
type Place struct {
	Where Where
	Index int
	// Group counts from the round's first. It matters only for a column.
	Group int
}

// Register returns the register of a place that is one.
func (p Place) Register() Register { return Register(p.Index) }

// An Assembler encodes fused loops. A destination register may be one of the sources.
type Assembler interface {
	// Entry starts code that Target.Enter can call, and returns its offset. It
	// should keep the addresses of the first of these columns in registers, and
	// must let JumpIfBudget jump so many times. The loop takes so many groups a round.
	Entry(columns []int, budget, groups int) int
	// Next moves on to the next round, and jumps if there is one.
	Next(Label)
	Return(status int)

	Bind(Label)
	Jump(Label)
	JumpIfAny(mask Register, to Label)
	JumpIfNone(mask Register, to Label)
	JumpIfBudget(Label)

	Move(to Register, from Place)
	Spill(from Register, to Place)
	// Broadcast fills a register with the word at an offset in the frame.
	Broadcast(to Register, offset int)
	Load(to Register, column Place, element ir.Element)
	Store(from Register, column Place, element ir.Element)
	Fetch(to, addresses Register, element ir.Element)
	// FetchOnce is Fetch of a word, from an address that all lanes share.
	FetchOnce(to, address Register)
	Shift(op ir.Op, to, from Register, bits int)
	// Op emits any other lane-wise operation but Copy.
	Op(op ir.Op, to Register, args []Place)

	// Code resolves the jumps, and returns all that was emitted, or nil if that is too long for them.
	Code() []byte
}
