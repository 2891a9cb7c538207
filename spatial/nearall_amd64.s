#include "go_asm.h"
#include "textflag.h"

// How many scans ahead the members are asked for.
#define AHEAD 6

// func offerScansAVX2(hits *Hits, p *points, scans []scan, packings *[16][8]uint32)
TEXT ·offerScansAVX2(SB), NOSPLIT, $8-48
	MOVQ hits+0(FP), AX
	MOVQ Hits_Entities(AX), R8
	MOVQ Hits_DX(AX), R9
	MOVQ Hits_DY(AX), R10
	MOVQ (Hits_DX+8)(AX), DI // the number of hits
	MOVQ p+8(FP), AX
	MOVQ points_entities(AX), R11
	MOVQ points_xs(AX), R12
	MOVQ points_ys(AX), R13
	MOVQ scans_base+16(FP), SI
	MOVQ scans_len+24(FP), AX
	MOVQ AX, left-8(SP)
	MOVQ packings+40(FP), R14
	VPMOVZXDQ lanes<>(SB), Y6

scan:
	CMPQ left-8(SP), $AHEAD
	JLE  start
	MOVL (AHEAD*scan__size+scan_from)(SI), AX
	PREFETCHT0 (R11)(AX*8)
	PREFETCHT0 (R12)(AX*8)
	PREFETCHT0 (R13)(AX*8)
	PREFETCHT0 64(R11)(AX*8)
	PREFETCHT0 64(R12)(AX*8)
	PREFETCHT0 64(R13)(AX*8)

start:
	VBROADCASTSD (scan_circle+circle_x)(SI), Y0
	VBROADCASTSD (scan_circle+circle_y)(SI), Y1
	VBROADCASTSD (scan_circle+circle_squared)(SI), Y2
	MOVL scan_from(SI), BX
	MOVL scan_to(SI), DX

four:
	// Y5 marks the lanes that are within the run, and then those that are hits.
	MOVQ DX, AX
	SUBQ BX, AX
	VMOVQ AX, X5
	VPBROADCASTQ X5, Y5
	VPCMPGTQ Y6, Y5, Y5
	VMOVUPD (R12)(BX*8), Y3
	VMOVUPD (R13)(BX*8), Y4
	VSUBPD Y0, Y3, Y3
	VSUBPD Y1, Y4, Y4
	VMULPD Y3, Y3, Y7
	VMULPD Y4, Y4, Y8
	VADDPD Y8, Y7, Y7
	VCMPPD $2, Y2, Y7, Y7 // less or equal
	VANDPD Y7, Y5, Y5
	VMOVMSKPD Y5, AX
	POPCNTL AX, CX
	SHLL $5, AX
	VMOVDQU (R14)(AX*1), Y7
	VPERMD (R11)(BX*8), Y7, Y8
	VPERMD Y3, Y7, Y3
	VPERMD Y4, Y7, Y4
	VMOVDQU Y8, (R8)(DI*8)
	VMOVDQU Y3, (R9)(DI*8)
	VMOVDQU Y4, (R10)(DI*8)
	ADDQ CX, DI
	ADDQ $4, BX
	CMPQ BX, DX
	JLT  four

	MOVQ DI, scan_end(SI)
	ADDQ $scan__size, SI
	DECQ left-8(SP)
	JNZ  scan
	VZEROUPPER
	RET

DATA  lanes<>+0(SB)/8, $0x100000000
DATA  lanes<>+8(SB)/8, $0x300000002
GLOBL lanes<>(SB), RODATA|NOPTR, $16
