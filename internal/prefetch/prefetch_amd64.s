#include "textflag.h"

// func elements(base unsafe.Pointer, bits uintptr, indexes []uint32)
TEXT ·elements(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), BX
	MOVQ bits+8(FP), DX
	MOVQ indexes_base+16(FP), SI
	MOVQ indexes_len+24(FP), CX
	TESTQ CX, CX
	JZ   done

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
