#include "textflag.h"

// func enterVector(entry uintptr, frame *uint64, columns *unsafe.Pointer, lane, end int) (reached, status int)
TEXT ·enterVector(SB), NOSPLIT, $8-56
	MOVQ entry+0(FP), AX
	MOVQ frame+8(FP), DI
	MOVQ columns+16(FP), SI
	MOVQ lane+24(FP), CX
	MOVQ end+32(FP), DX
	CALL AX
	VZEROUPPER
	MOVQ CX, reached+40(FP)
	MOVQ AX, status+48(FP)
	RET
