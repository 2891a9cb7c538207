#include "textflag.h"

// func elements(base unsafe.Pointer, bits uintptr, indexes []uint32)
TEXT ·elements(SB), NOSPLIT, $0-40
	MOVD base+0(FP), R0
	MOVD bits+8(FP), R1
	MOVD indexes_base+16(FP), R2
	MOVD indexes_len+24(FP), R3
	CBZ  R3, done

next:
	MOVWU.P 4(R2), R4
	MUL     R1, R4
	ADD     R4>>3, R0, R4
	PRFM    (R4), PLDL2KEEP
	SUB     $1, R3
	CBNZ    R3, next

done:
	RET
