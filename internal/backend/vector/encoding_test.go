package vector_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/backend/amd64"
	"github.com/ncsrun/ncs/internal/backend/arm64"
	"github.com/ncsrun/ncs/internal/backend/backendtest"
	"github.com/ncsrun/ncs/internal/backend/vector"
	"github.com/ncsrun/ncs/internal/compiler/ir"
)

type (
	assembler = vector.Assembler
	register  = vector.Register
)

func registers(numbers ...int) (places []vector.Place) {
	for _, number := range numbers {
		places = append(places, vector.Place{Index: number})
	}
	return places
}

func column(index, group int) vector.Place {
	return vector.Place{Where: vector.InColumn, Index: index, Group: group}
}

func op(op ir.Op, to register, args ...int) func(assembler) {
	return func(a assembler) { a.Op(op, to, registers(args...)) }
}

// Each case follows an entry that keeps the address of column 1, but not of column 2, in a register.
var encodings = []struct {
	emit       func(assembler)
	avx2, neon string
}{
	{op(ir.Sqrt, 1, 12), "vsqrtpd ymm1,ymm12", "fsqrt v1.2d,v12.2d"},
	{op(ir.Floor, 9, 2), "vroundpd ymm9,ymm2,0x9", "frintm v9.2d,v2.2d"},
	{op(ir.Ceil, 9, 2), "vroundpd ymm9,ymm2,0xa", "frintp v9.2d,v2.2d"},
	{op(ir.Trunc, 9, 2), "vroundpd ymm9,ymm2,0xb", "frintz v9.2d,v2.2d"},
	{op(ir.Round, 9, 2), "vroundpd ymm9,ymm2,0x8", "frintn v9.2d,v2.2d"},
	{op(ir.Narrow, 9, 2), "vcvtpd2ps xmm15,ymm2; vcvtps2pd ymm9,xmm15", "fcvtn v9.2s,v2.2d; fcvtl v9.2d,v9.2s"},
	{op(ir.Add, 1, 10, 3), "vaddpd ymm1,ymm10,ymm3", "fadd v1.2d,v10.2d,v3.2d"},
	{op(ir.Sub, 14, 2, 13), "vsubpd ymm14,ymm2,ymm13", "fsub v14.2d,v2.2d,v13.2d"},
	{op(ir.Mul, 1, 2, 3), "vmulpd ymm1,ymm2,ymm3", "fmul v1.2d,v2.2d,v3.2d"},
	{op(ir.Div, 1, 2, 3), "vdivpd ymm1,ymm2,ymm3", "fdiv v1.2d,v2.2d,v3.2d"},
	{op(ir.Min, 2, 2, 3), "vminpd ymm2,ymm2,ymm3", "fcmgt v30.2d,v3.2d,v2.2d; bif v2.16b,v3.16b,v30.16b"},
	{op(ir.Max, 3, 2, 3), "vmaxpd ymm3,ymm2,ymm3", "fcmgt v30.2d,v2.2d,v3.2d; bit v3.16b,v2.16b,v30.16b"},
	{op(ir.Less, 1, 2, 3), "vcmpltpd ymm1,ymm2,ymm3", "fcmgt v1.2d,v3.2d,v2.2d"},
	{op(ir.LessEqual, 1, 2, 3), "vcmplepd ymm1,ymm2,ymm3", "fcmge v1.2d,v3.2d,v2.2d"},
	{op(ir.Equal, 1, 2, 3), "vcmpeqpd ymm1,ymm2,ymm3", "fcmeq v1.2d,v2.2d,v3.2d"},
	{op(ir.Same, 1, 2, 3), "vpcmpeqq ymm1,ymm2,ymm3", "cmeq v1.2d,v2.2d,v3.2d"},
	{op(ir.And, 1, 2, 3), "vandpd ymm1,ymm2,ymm3", "and v1.16b,v2.16b,v3.16b"},
	{op(ir.Or, 1, 2, 3), "vorpd ymm1,ymm2,ymm3", "orr v1.16b,v2.16b,v3.16b"},
	{op(ir.Xor, 1, 2, 3), "vxorpd ymm1,ymm2,ymm3", "eor v1.16b,v2.16b,v3.16b"},
	{op(ir.AndNot, 1, 2, 3), "vandnpd ymm1,ymm3,ymm2", "bic v1.16b,v2.16b,v3.16b"},
	{op(ir.AddInt, 1, 2, 3), "vpaddq ymm1,ymm2,ymm3", "add v1.2d,v2.2d,v3.2d"},
	{op(ir.SubInt, 1, 2, 3), "vpsubq ymm1,ymm2,ymm3", "sub v1.2d,v2.2d,v3.2d"},
	{op(ir.LessInt, 1, 2, 3), "vpcmpgtq ymm1,ymm3,ymm2", "cmgt v1.2d,v3.2d,v2.2d"},
	{op(ir.MulHalves, 1, 2, 3), "vpmuludq ymm1,ymm2,ymm3", "xtn v30.2s,v2.2d; xtn v31.2s,v3.2d; umull v1.2d,v30.2s,v31.2s"},
	{op(ir.MulAdd, 4, 2, 3, 4), "vfmadd231pd ymm4,ymm2,ymm3", "fmla v4.2d,v2.2d,v3.2d"},
	{op(ir.MulAdd, 3, 2, 3, 4), "vfmadd213pd ymm3,ymm2,ymm4", "mov v30.16b,v4.16b; fmla v30.2d,v2.2d,v3.2d; mov v3.16b,v30.16b"},
	{op(ir.Select, 1, 12, 3, 4), "vblendvpd ymm1,ymm4,ymm3,ymm12", "mov v1.16b,v12.16b; bsl v1.16b,v3.16b,v4.16b"},
	{func(a assembler) { a.Shift(ir.ShiftLeft, 9, 2, 52) }, "vpsllq ymm9,ymm2,0x34", "shl v9.2d,v2.2d,#52"},
	{func(a assembler) { a.Shift(ir.ShiftRight, 1, 10, 3) }, "vpsrlq ymm1,ymm10,0x3", "ushr v1.2d,v10.2d,#3"},
	{func(a assembler) { a.Move(3, vector.Place{Where: vector.InCell, Index: 96}) }, "vmovupd ymm3,[rdi+0x60]", "ldr q3,[x1,#96]"},
	{
		func(a assembler) { a.Spill(11, vector.Place{Where: vector.InSlot, Index: 0x21040}) },
		"vmovupd [rdi+rcx*8+0x21040],ymm11", "add x6,x1,x3,lsr #0; add x6,x6,#0x21,lsl #12; str q11,[x6,#64]",
	},
	{func(a assembler) { a.Broadcast(3, 16) }, "vbroadcastsd ymm3,[rdi+0x10]", "add x6,x1,#0x10; ld1r {v3.2d},[x6]"},
	{func(a assembler) { a.Load(3, column(1, 0), ir.Float64) }, "vmovupd ymm3,[r8+rcx*8+0x0]", "ldr q3,[x8,x3]"},
	{
		func(a assembler) { a.Load(3, column(2, 0), ir.Float32) },
		"mov rax,[rsi+0x10]; vcvtps2pd ymm3,[rax+rcx*4+0x0]", "ldr x6,[x2,#16]; add x6,x6,x3,lsr #1; ldr d3,[x6]; fcvtl v3.2d,v3.2s",
	},
	{
		func(a assembler) { a.Load(3, column(1, 0), ir.Int32) },
		"vcvtdq2pd ymm3,[r8+rcx*4+0x0]", "add x6,x8,x3,lsr #1; ldr d3,[x6]; sxtl v3.2d,v3.2s; scvtf v3.2d,v3.2d",
	},
	{
		func(a assembler) { a.Load(3, column(1, 0), ir.Uint8) }, "vpmovzxbd xmm3,[r8+rcx*1+0x0]; vcvtdq2pd ymm3,xmm3",
		"add x6,x8,x3,lsr #3; ldr h3,[x6]; uxtl v3.8h,v3.8b; uxtl v3.4s,v3.4h; sxtl v3.2d,v3.2s; scvtf v3.2d,v3.2d",
	},
	{func(a assembler) { a.Store(3, column(1, 1), ir.Float64) }, "vmovupd [r8+rcx*8+0x20],ymm3", "str q3,[x8,x23]"},
	{
		func(a assembler) { a.Store(3, column(1, 0), ir.Float32) },
		"vcvtpd2ps xmm15,ymm3; vmovupd [r8+rcx*4+0x0],xmm15", "fcvtn v30.2s,v3.2d; add x6,x8,x3,lsr #1; str d30,[x6]",
	},
	{
		func(a assembler) { a.Store(3, column(1, 0), ir.Int32) },
		"vcvttpd2dq xmm15,ymm3; vmovupd [r8+rcx*4+0x0],xmm15", "fcvtzs v30.2d,v3.2d; xtn v30.2s,v30.2d; add x6,x8,x3,lsr #1; str d30,[x6]",
	},
	{
		func(a assembler) { a.Store(3, column(1, 0), ir.Uint8) },
		"vcvttpd2dq xmm15,ymm3; vpackusdw xmm15,xmm15,xmm15; vpackuswb xmm15,xmm15,xmm15; vmovd [r8+rcx*1+0x0],xmm15",
		"fcvtzs v30.2d,v3.2d; mov v30.b[1],v30.b[8]; add x6,x8,x3,lsr #3; str h30,[x6]",
	},
	{
		func(a assembler) { a.Fetch(3, 4, ir.Float64) },
		"vextractf128 xmm15,ymm4,0x1; vmovq rax,xmm4; vpextrq r15,xmm4,0x1; vmovsd xmm3,[rax+0x0]; vmovhpd xmm3,xmm3,[r15+0x0]; " +
			"vmovq rax,xmm15; vpextrq r15,xmm15,0x1; vmovsd xmm15,[rax+0x0]; vmovhpd xmm15,xmm15,[r15+0x0]; vinsertf128 ymm3,ymm3,xmm15,0x1",
		"fmov x6,d4; mov x7,v4.d[1]; ldr d3,[x6]; ld1 {v3.d}[1],[x7]",
	},
	{
		func(a assembler) { a.Fetch(3, 4, ir.Float32) },
		"vextractf128 xmm15,ymm4,0x1; vmovq rax,xmm4; vpextrq r15,xmm4,0x1; vpinsrd xmm3,xmm3,[rax+0x0],0x0; vpinsrd xmm3,xmm3,[r15+0x0],0x1; " +
			"vmovq rax,xmm15; vpextrq r15,xmm15,0x1; vpinsrd xmm3,xmm3,[rax+0x0],0x2; vpinsrd xmm3,xmm3,[r15+0x0],0x3; vcvtps2pd ymm3,xmm3",
		"fmov x6,d4; mov x7,v4.d[1]; ldr s3,[x6]; ld1 {v3.s}[1],[x7]; fcvtl v3.2d,v3.2s",
	},
	{
		func(a assembler) { a.Fetch(3, 4, ir.Uint8) },
		"vextractf128 xmm15,ymm4,0x1; vmovq rax,xmm4; vpextrq r15,xmm4,0x1; vpinsrb xmm3,xmm3,[rax+0x0],0x0; vpinsrb xmm3,xmm3,[r15+0x0],0x1; " +
			"vmovq rax,xmm15; vpextrq r15,xmm15,0x1; vpinsrb xmm3,xmm3,[rax+0x0],0x2; vpinsrb xmm3,xmm3,[r15+0x0],0x3; vpmovzxbd xmm3,xmm3; vcvtdq2pd ymm3,xmm3",
		"fmov x6,d4; mov x7,v4.d[1]; ldr b3,[x6]; ld1 {v3.b}[1],[x7]; uxtl v3.8h,v3.8b; uxtl v3.4s,v3.4h; sxtl v3.2d,v3.2s; scvtf v3.2d,v3.2d",
	},
	{func(a assembler) { a.FetchOnce(3, 12) }, "vmovq rax,xmm12; vbroadcastsd ymm3,[rax+0x0]", "fmov x6,d12; ld1r {v3.2d},[x6]"},
	// Label 0 is at offset 0.
	{func(a assembler) { a.JumpIfAny(9, 0) }, "vtestpd ymm9,ymm9; jne 0x0", "umaxp v30.4s,v9.4s,v9.4s; fmov x6,d30; cbnz x6,0x0"},
	{func(a assembler) { a.JumpIfNone(9, 0) }, "vtestpd ymm9,ymm9; je 0x0", "umaxp v30.4s,v9.4s,v9.4s; fmov x6,d30; cbz x6,0x0"},
	{func(a assembler) { a.JumpIfBudget(0) }, "dec ebx; jne 0x0", "sub x5,x5,#0x1; cbnz x5,0x0"},
	{func(a assembler) { a.Jump(0) }, "jmp 0x0", "b 0x0"},
	{func(a assembler) { a.Next(0) }, "add rcx,0x8; cmp rcx,rdx; jb 0x0", "add x3,x3,#0x20; add x23,x3,#0x10; cmp x3,x4; b.cc 0x0"},
	{func(a assembler) { a.Return(3) }, "mov eax,0x3; ret", "mov x0,#0x3; ret"},
}

func TestEncodingsAgreeWithBinutils(t *testing.T) {
	for _, cpu := range []struct {
		target       *vector.Target
		architecture string
		entry        string
	}{
		{amd64.Vector, "amd64", "mov r8,[rsi+0x8]; mov ebx,0x7"},
		{arm64.Vector, "arm64", "ldr x8,[x2,#8]; mov x5,#0x7; add x23,x3,#0x10"},
	} {
		t.Run(cpu.target.Name, func(t *testing.T) {
			a, want := cpu.target.NewAssembler(), strings.Split(cpu.entry, "; ")
			a.Entry([]int{1}, 7, 2) // which leaves label 0 unbound, and so at the start
			for _, c := range encodings {
				c.emit(a)
				want = append(want, strings.Split(map[string]string{"avx2": c.avx2, "neon": c.neon}[cpu.target.Name], "; ")...)
			}
			got := backendtest.Disassemble(t, cpu.architecture, a.Code())
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Errorf("got %q, want %q", got[i], want[i])
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %d instructions, want %d", len(got), len(want))
			}
		})
	}
}
