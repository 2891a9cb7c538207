#include "textflag.h"

// func enter(code uintptr, memory *uint64, columns *unsafe.Pointer, lanes int)
TEXT ·enter(SB), NOSPLIT, $8-32
	MOVQ code+0(FP), AX
	MOVQ memory+8(FP), DI
	MOVQ columns+16(FP), SI
	MOVQ lanes+24(FP), DX
	CALL AX
	VZEROUPPER
	RET
