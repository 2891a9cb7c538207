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

// func Prefetch(base unsafe.Pointer, size uintptr, rows []uint32)
TEXT ·Prefetch(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), DI
	MOVQ size+8(FP), DX
	MOVQ rows_base+16(FP), SI
	MOVQ rows_len+24(FP), CX
	JMP  test

next:
	MOVL       (SI), AX
	IMULQ      DX, AX
	MOVBLZX    (DI)(AX*1), AX
	ADDQ       $4, SI

test:
	DECQ CX
	JGE  next
	RET
