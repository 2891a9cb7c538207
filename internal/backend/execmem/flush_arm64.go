//go:build !windows

package execmem

// flush makes every core fetch the code anew. Without it an Arm processor may go
// on running what the memory held before.
func flush(address, size uintptr)
