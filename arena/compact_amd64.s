#include "textflag.h"

// FOUR compacts the four slots at offset(SI), by the low four bits of AX.
#define FOUR(offset) \
	MOVL    AX, BX             \
	SHRQ    $4, AX             \
	ANDL    $15, BX            \
	SHLL    $5, BX             \
	VMOVDQU (R8)(BX*1), Y0     \
	VPERMD  offset(SI), Y0, Y0 \
	VMOVDQU Y0, (DI)(DX*8)     \
	POPCNTL BX, BX             \
	ADDQ    BX, DX

// func compactAVX2(to, from *ecs.Entity, holes []uint64, shuffles *[16][8]uint32) int
TEXT ·compactAVX2(SB), NOSPLIT, $0-56
	MOVQ to+0(FP), DI
	MOVQ from+8(FP), SI
	MOVQ holes_base+16(FP), R9
	MOVQ holes_len+24(FP), R10
	MOVQ shuffles+40(FP), R8
	XORL DX, DX

word:
	MOVQ (R9), AX
	XORQ $-1, AX
	JNZ  survivors
	ADDQ $512, SI
	JMP  next

survivors:
	MOVL $4, CX

sixteen:
	FOUR(0)
	FOUR(32)
	FOUR(64)
	FOUR(96)
	ADDQ $128, SI
	DECL CX
	JNZ  sixteen

next:
	ADDQ $8, R9
	DECQ R10
	JNZ  word
	VZEROUPPER
	MOVQ DX, ret+48(FP)
	RET
