package backend_test

import (
	"strings"
	"testing"

	. "github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/amd64"
	"github.com/ncsrun/ncs/internal/backend/arm64"
	"github.com/ncsrun/ncs/internal/backend/backendtest"
)

// Each case has the instructions of x86-64 and of arm64.
var encodings = []struct {
	emit         func(Scalar)
	amd64, arm64 string
}{
	{func(s Scalar) { s.Load(Bits64, 5, inFrame(1024)) }, "mov r8,[rdi+0x400]", "ldr x5,[x0,#1024]"},
	{func(s Scalar) { s.Load(Bits32, 4, address(9, 10, 2, 0)) }, "mov ebx,[r12+r13*4]", "ldr w4,[x9,x10,lsl #2]"},
	{func(s Scalar) { s.Load(Signed32, 4, address(10, NoRegister, 0, -4)) }, "movsxd rbx,[r13-0x4]", "ldursw x4,[x10,#-4]"},
	{func(s Scalar) { s.Load(Bits16, 6, address(1, 2, 3, 6)) }, "movzx r9d,[rcx+rdx*8+0x6]", "add x16,x1,x2,lsl #3; ldrh w6,[x16,#6]"},
	{func(s Scalar) { s.Load(Bits8, 6, address(NoRegister, 2, 0, 0xc000001234)) }, "movabs rax,0xc000001234; movzx r9d,[rax+rdx*1]", "mov x16,#0x1234; movk x16,#0xc0,lsl #32; ldrb w6,[x16,x2]"},
	{func(s Scalar) { s.Store(Bits64, inFrame(1<<20), 12) }, "mov [rdi+0x100000],r15", "mov x17,#0x100000; str x12,[x0,x17]"},
	{func(s Scalar) { s.Store(Bits32, inFrame(4), 5) }, "mov [rdi+0x4],r8d", "str w5,[x0,#4]"},
	{func(s Scalar) { s.Store(Bits16, inFrame(4), 5) }, "mov [rdi+0x4],r8w", "strh w5,[x0,#4]"},
	{func(s Scalar) { s.Store(Bits8, inFrame(4), 3) }, "mov [rdi+0x4],sil", "strb w3,[x0,#4]"},
	{func(s Scalar) { s.LoadAddress(4, address(5, 6, 1, -16)) }, "lea rbx,[r8+r9*2-0x10]", "add x4,x5,x6,lsl #1; sub x4,x4,#0x10"},
	{func(s Scalar) { s.Constant(5, 1<<64-2) }, "mov r8,0xfffffffffffffffe", "mov x5,#0xfffffffffffffffe"},
	{func(s Scalar) { s.Constant(5, 0x3ffff) }, "mov r8d,0x3ffff", "mov x5,#0x3ffff"},
	{func(s Scalar) { s.Move(5, 1) }, "mov r8,rcx", "mov x5,x1"},
	{func(s Scalar) { s.Op(Add, 4, 4, 5) }, "add rbx,r8", "add x4,x4,x5"},
	{func(s Scalar) { s.Op(Subtract, 4, 5, 4) }, "mov rax,rbx; mov rbx,r8; sub rbx,rax", "sub x4,x5,x4"},
	{func(s Scalar) { s.Op(Multiply, 4, 4, 5) }, "imul rbx,r8", "mul x4,x4,x5"},
	{func(s Scalar) { s.Op(And, 4, 4, 5) }, "and rbx,r8", "and x4,x4,x5"},
	{func(s Scalar) { s.Op(Xor, 4, 4, 5) }, "xor rbx,r8", "eor x4,x4,x5"},
	{func(s Scalar) { s.OpConstant(Add, 4, 4, 0x5000) }, "add rbx,0x5000", "add x4,x4,#0x5,lsl #12"},
	{func(s Scalar) { s.OpConstant(And, 4, 4, 0xff0) }, "and rbx,0xff0", "and x4,x4,#0xff0"},
	{func(s Scalar) { s.OpConstant(Xor, 4, 4, 5) }, "xor rbx,0x5", "mov x16,#0x5; eor x4,x4,x16"},
	{func(s Scalar) { s.OpConstant(ShiftLeft, 4, 4, 4) }, "shl rbx,0x4", "lsl x4,x4,#4"},
	{func(s Scalar) { s.OpConstant(ShiftRight, 4, 4, 32) }, "shr rbx,0x20", "lsr x4,x4,#32"},
	{func(s Scalar) { s.LoadFloat(Bits64, 9, inFrame(8)) }, "vmovsd xmm9,[rdi+0x8]", "ldr d9,[x0,#8]"},
	{func(s Scalar) { s.LoadFloat(Bits32, 2, inFrame(8)) }, "vmovss xmm2,[rdi+0x8]; vcvtss2sd xmm2,xmm2,xmm2", "ldr s2,[x0,#8]; fcvt d2,s2"},
	{func(s Scalar) { s.StoreFloat(Bits64, address(5, 6, 3, 0), 2) }, "vmovsd [r8+r9*8],xmm2", "str d2,[x5,x6,lsl #3]"},
	{func(s Scalar) { s.StoreFloat(Bits32, inFrame(8), 2) }, "vcvtsd2ss xmm15,xmm2,xmm2; vmovss [rdi+0x8],xmm15", "fcvt s16,d2; str s16,[x0,#8]"},
	{func(s Scalar) { s.FloatConstant(2, 0) }, "vxorpd xmm2,xmm2,xmm2", "movi d2,#0x0"},
	{func(s Scalar) { s.FloatConstant(2, 1) }, "movabs rax,0x3ff0000000000000; vmovq xmm2,rax", "fmov d2,#1.000000000000000000e+00"},
	{func(s Scalar) { s.FloatConstant(2, -31) }, "movabs rax,0xc03f000000000000; vmovq xmm2,rax", "fmov d2,#-3.100000000000000000e+01"},
	{func(s Scalar) { s.FloatConstant(2, 100) }, "movabs rax,0x4059000000000000; vmovq xmm2,rax", "mov x16,#0x4059000000000000; fmov d2,x16"},
	{func(s Scalar) { s.MoveFloat(2, 14) }, "vmovapd xmm2,xmm14", "fmov d2,d14"},
	{func(s Scalar) { s.FloatOp(FloatAdd, 2, 9, 4) }, "vaddsd xmm2,xmm9,xmm4", "fadd d2,d9,d4"},
	{func(s Scalar) { s.FloatOp(FloatSubtract, 2, 3, 4) }, "vsubsd xmm2,xmm3,xmm4", "fsub d2,d3,d4"},
	{func(s Scalar) { s.FloatOp(FloatMultiply, 2, 3, 4) }, "vmulsd xmm2,xmm3,xmm4", "fmul d2,d3,d4"},
	{func(s Scalar) { s.FloatOp(FloatDivide, 2, 3, 4) }, "vdivsd xmm2,xmm3,xmm4", "fdiv d2,d3,d4"},
	{func(s Scalar) { s.FloatOp(Min, 2, 3, 4) }, "vminsd xmm2,xmm3,xmm4", "fcmp d3,d4; fcsel d2,d3,d4,mi"},
	{func(s Scalar) { s.FloatOp(Max, 2, 3, 4) }, "vmaxsd xmm2,xmm3,xmm4", "fcmp d3,d4; fcsel d2,d3,d4,gt"},
	{func(s Scalar) { s.FloatOp(Sqrt, 2, 3, 4) }, "vsqrtsd xmm2,xmm3,xmm3", "fsqrt d2,d3"},
	{func(s Scalar) { s.FloatOp(Floor, 2, 3, 4) }, "vroundsd xmm2,xmm3,xmm3,0x9", "frintm d2,d3"},
	{func(s Scalar) { s.FloatOp(Ceil, 2, 3, 4) }, "vroundsd xmm2,xmm3,xmm3,0xa", "frintp d2,d3"},
	{func(s Scalar) { s.FloatOp(Trunc, 2, 3, 4) }, "vroundsd xmm2,xmm3,xmm3,0xb", "frintz d2,d3"},
	{func(s Scalar) { s.FloatOp(Abs, 2, 3, 4) }, "movabs rax,0x7fffffffffffffff; vmovq xmm15,rax; vandpd xmm2,xmm3,xmm15", "fabs d2,d3"},
	{func(s Scalar) { s.ClearUnless(NotLess, 2, 3, 4) }, "vcmpnltsd xmm15,xmm3,xmm4; vandpd xmm2,xmm2,xmm15", "fcmp d3,d4; movi d16,#0x0; fcsel d2,d2,d16,pl"},
	{func(s Scalar) { s.Truncate(5, 2) }, "vcvttsd2si r8,xmm2", "fcvtzs x5,d2"},
	{func(s Scalar) { s.Convert(2, 5) }, "vxorpd xmm2,xmm2,xmm2; vcvtsi2sd xmm2,xmm2,r8", "scvtf d2,x5"},
	{func(s Scalar) { s.Link(s.Branch(NotBelow, 4, 5), 0) }, "cmp rbx,r8; jae 0x0", "cmp x4,x5; b.cs 0x0"},
	{func(s Scalar) { s.Link(s.BranchConstant(Less, 4, -3), 0) }, "cmp rbx,0xfffffffffffffffd; jl 0x0", "cmn x4,#0x3; b.lt 0x0"},
	{func(s Scalar) { s.Link(s.BranchConstant(NotEqual, 4, 0), 0) }, "cmp rbx,0x0; jne 0x0", "cbnz x4,0x0"},
	{func(s Scalar) { s.Link(s.BranchFloat(NotEqual, 2, 3), 0) }, "vucomisd xmm3,xmm2; jne 0x0; jp 0x0", "fcmp d2,d3; b.ne 0x0"},
	{func(s Scalar) { s.Link(s.BranchFloat(NotLessOrEqual, 2, 3), 0) }, "vucomisd xmm3,xmm2; jb 0x0", "fcmp d2,d3; b.hi 0x0"},
	{func(s Scalar) { s.Link(s.BranchFloat(Less, 2, 3), 1<<20-4) }, "vucomisd xmm3,xmm2; ja 0xffffc", "fcmp d2,d3; b.mi 0xffffc"},
	{func(s Scalar) { s.Link(s.Jump(), 1<<22) }, "jmp 0x400000", "b 0x400000"},
	{func(s Scalar) { s.JumpTo(5) }, "jmp r8", "br x5"},
	{func(s Scalar) { s.Return(7) }, "rex mov eax,0x7; ret", "mov x1,#0x7; ret"},
}

func TestEncodingsAgreeWithBinutils(t *testing.T) {
	for architecture, target := range map[string]*ScalarTarget{"amd64": amd64.Scalar, "arm64": arm64.Scalar} {
		t.Run(architecture, func(t *testing.T) {
			var code Code
			var want []string
			for _, c := range encodings {
				c.emit(target.Assemble(&code))
				want = append(want, strings.Split(map[string]string{"amd64": c.amd64, "arm64": c.arm64}[architecture], "; ")...)
			}
			got := backendtest.Disassemble(t, architecture, code.Bytes)
			if len(got) != len(want) {
				t.Errorf("got %d instructions, want %d", len(got), len(want))
			}
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Errorf("got %q, want %q", got[i], want[i])
				}
			}
		})
	}
}

func address(base, index Register, shift uint8, offset int64) Address {
	return Address{Base: base, Index: index, Shift: shift, Offset: offset}
}
