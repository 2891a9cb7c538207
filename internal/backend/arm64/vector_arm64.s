#include "textflag.h"

// func enterVector(entry uintptr, frame *uint64, columns *unsafe.Pointer, lane, end int) (reached, status int)
TEXT ·enterVector(SB), NOSPLIT, $16-56
	MOVD entry+0(FP), R0
	MOVD frame+8(FP), R1
	MOVD columns+16(FP), R2
	MOVD lane+24(FP), R3
	MOVD end+32(FP), R4
	LSL  $3, R3
	LSL  $3, R4
	CALL (R0)
	LSR  $3, R3
	MOVD R3, reached+40(FP)
	MOVD R0, status+48(FP)
	RET
