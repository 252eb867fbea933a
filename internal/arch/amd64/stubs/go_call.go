package stubs

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/macro"
	"gvm/internal/arch/amd64/x86"
)

// EmitGoCall emits a stub that calls a Go function of one or two doubles on the Java stack, by
// Go's register ABI. The function must do only arithmetic. It gets a fake goroutine in r14,
// whose stack limit is zero, so that its prologue never asks for more stack.
func EmitGoCall(m *macro.Assembler, function uintptr) {
	a := newAssembler(m)
	const frame, savedThread, goroutine, stackLimit = 64, 56, 32, 16
	a.Sub(x86.W64, rsp, x86.Imm(frame))
	a.Mov(x86.W64, x86.Mem(x86.RSP, savedThread), x86.R(amd64.Thread))
	a.Lea(x86.W64, x86.R14, x86.Mem(x86.RSP, goroutine))
	a.Mov(x86.W64, x86.Mem(x86.R14, stackLimit), x86.Imm(0))
	a.SSE(x86.Xorps, x86.X(x86.XMM15), x86.X(x86.XMM15))
	a.Movq(x86.X(x86.XMM0), getArg(0))
	a.Movq(x86.X(x86.XMM1), getArg(1))
	a.Mov(x86.W64, rax, x86.Imm(int64(function)))
	a.CallIndirect(rax)
	a.Movq(scratch, x86.X(x86.XMM0))
	a.Mov(x86.W64, x86.R(amd64.Thread), x86.Mem(x86.RSP, savedThread))
	a.Add(x86.W64, rsp, x86.Imm(frame))
	a.Ret()
}
