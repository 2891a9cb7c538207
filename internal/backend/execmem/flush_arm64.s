//go:build !windows

#include "textflag.h"

// macOS does not let a program read the size of a cache line, so this steps by
// the smallest that any processor has.
#define LINE 16

// func flush(address, size uintptr)
TEXT ·flush(SB), NOSPLIT, $0-16
	MOVD address+0(FP), R1
	MOVD size+8(FP), R2
	CBZ  R2, done
	ADD  R1, R2
	AND  $~(LINE-1), R1
	MOVD R1, R0

clean:
	WORD $0xd50b7b20 // DC CVAU, R0
	ADD  $LINE, R0
	CMP  R2, R0
	BLO  clean
	DSB  $11         // ISH
	MOVD R1, R0

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0
	ADD  $LINE, R0
	CMP  R2, R0
	BLO  invalidate
	DSB  $11
	ISB  $15

done:
	RET
