#include "textflag.h"

// The offsets are those of backend.Saved.
#define INTEGERS(MOVE) \
	MOVE(32, R4, R5); MOVE(48, R6, R7); MOVE(64, R8, R9); \
	MOVE(80, R10, R11); MOVE(96, R12, R13); MOVE(112, R14, R15)

#define FLOATS(MOVE) \
	MOVE(144, F2, F3); MOVE(160, F4, F5); MOVE(176, F6, F7); MOVE(192, F8, F9); \
	MOVE(208, F10, F11); MOVE(224, F12, F13); MOVE(240, F14, F15)

#define LOAD(offset, a, b) LDP offset(R0), (a, b)
#define SAVE(offset, a, b) STP (a, b), offset(R0)
#define LOADFLOATS(offset, a, b) FLDPD offset(R0), (a, b)
#define SAVEFLOATS(offset, a, b) FSTPD (a, b), offset(R0)

// func enterScalar(code uintptr, saved *backend.Saved) (result int32, frame *backend.Saved)
TEXT ·enterScalar(SB), NOSPLIT, $16-32
	MOVD code+0(FP), R1
	MOVD saved+8(FP), R0
	INTEGERS(LOAD)
	FLOATS(LOADFLOATS)
	CALL (R1)
	INTEGERS(SAVE)
	FLOATS(SAVEFLOATS)
	MOVW R1, result+16(FP)
	MOVD R0, frame+24(FP)
	RET
