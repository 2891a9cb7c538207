#include "textflag.h"

// func elements(base unsafe.Pointer, bits uintptr, indexes []uint32)
TEXT ·elements(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), BX
	MOVQ bits+8(FP), DX
	MOVQ indexes_base+16(FP), SI
	MOVQ indexes_len+24(FP), CX
	TESTQ CX, CX
	JZ   done

	// The first and last indexes hint at the array's size. One of under 4 MB is
	// seldom far away, and is better asked for in the first level.
	MOVL  (SI), AX
	ORL   -4(SI)(CX*4), AX
	IMULQ DX, AX
	CMPQ  AX, $(8*4<<20)
	JAE   next

near:
	MOVL  (SI), AX
	IMULQ DX, AX
	SHRQ  $3, AX
	PREFETCHT0 (BX)(AX*1)
	ADDQ  $4, SI
	DECQ  CX
	JNZ   near
	RET

next:
	MOVL  (SI), AX
	IMULQ DX, AX
	SHRQ  $3, AX
	PREFETCHT1 (BX)(AX*1)
	ADDQ  $4, SI
	DECQ  CX
	JNZ   next

done:
	RET
