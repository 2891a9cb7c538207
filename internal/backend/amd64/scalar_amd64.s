#include "textflag.h"

// The offsets are those of backend.Saved, and the order is that of scalarRegisters.
#define INTEGERS(MOVE) \
	MOVE(32, BX); MOVE(40, R8); MOVE(48, R9); MOVE(56, R10); MOVE(64, R11); \
	MOVE(72, R12); MOVE(80, R13); MOVE(88, R14); MOVE(96, R15)

#define FLOATS(MOVE) \
	MOVE(144, X2); MOVE(152, X3); MOVE(160, X4); MOVE(168, X5); MOVE(176, X6); \
	MOVE(184, X7); MOVE(192, X8); MOVE(200, X9); MOVE(208, X10); MOVE(216, X11); \
	MOVE(224, X12); MOVE(232, X13); MOVE(240, X14)

#define LOAD(offset, register) MOVQ offset(DI), register
#define SAVE(offset, register) MOVQ register, offset(DI)
#define LOADFLOAT(offset, register) VMOVSD offset(DI), register
#define SAVEFLOAT(offset, register) VMOVSD register, offset(DI)

// Go restores R14 and X15 after a call of an assembly function.
//
// func enterScalar(code uintptr, saved *backend.Saved) (result int32, frame *backend.Saved)
TEXT ·enterScalar(SB), NOSPLIT, $8-32
	MOVQ code+0(FP), AX
	MOVQ saved+8(FP), DI
	INTEGERS(LOAD)
	FLOATS(LOADFLOAT)
	CALL AX
	INTEGERS(SAVE)
	FLOATS(SAVEFLOAT)
	MOVL AX, result+16(FP)
	MOVQ DI, frame+24(FP)
	RET
