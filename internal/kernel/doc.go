// Package kernel runs small programs over batches of rows. It knows no Lua.
//
// A [Program] is a list of instructions in single-assignment form. Each computes
// one 64-bit word for every lane of a batch: a float64, a mask (all ones or all
// zeros), or bits that only the program's author understands. Control flow is
// masks: both sides of a branch run, and Select picks. If and Loop only let an
// executor skip or repeat work, so a value made inside a skipped If is garbage,
// and must be read under a mask that is off.
//
// A [Builder] makes a Program, [Compile] turns it into a [Plan] for one
// [Backend], and a [Frame] holds what one goroutine needs to run that Plan.
// Every backend gives the same bits, the sign and payload of NaN aside.
//
// A Trap gives up on a lane and on all lanes after it. Stores come last in a
// program and wait for [Frame.Commit], so the lanes given up leave no trace.
package kernel
