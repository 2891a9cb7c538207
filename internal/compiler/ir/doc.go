// Package ir is the intermediate representation of the vector tier. It knows
// neither Lua nor any processor.
//
// A [Program] is a list of instructions in single-assignment form. It works on a
// batch of entities at once, each in a lane of its own, and an instruction
// computes one 64-bit word for every lane: a float64, a whole number, an address,
// or a mask (all ones or all zeros).
//
// Control flow is predicated. Both sides of a branch run, and Select picks by a
// mask. If and Loop only let a back end skip or repeat work, so a value made in
// an If that was skipped is garbage, and may be used only where its mask is off.
//
// A Trap gives up on a lane and on all lanes after it. Stores come last, so those
// lanes leave no trace, and the executor can run the first of them another way.
//
// A [Builder] makes a Program, [Optimize] runs the named [Passes] over it, and
// [Program.Verify] checks the rules above.
package ir
