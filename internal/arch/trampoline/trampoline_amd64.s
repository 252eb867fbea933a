#include "go_asm.h"
#include "textflag.h"

// func enter(thread, pc mem.Addr)
// Generated code may use every register. Go's wrapper of this function restores
// R14 and X15, and we restore BP.
TEXT ·enter(SB), NOSPLIT, $8-16
	MOVQ thread+0(FP), R15
	MOVQ pc+8(FP), AX
	MOVQ BP, 0(SP)
	CALL saveSPAndJump<>(SB)
	MOVQ 0(SP), BP
	RET

// Generated code comes back by loading the saved SP and returning.
TEXT saveSPAndJump<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ SP, const_threadGoSP(R15)
	JMP  AX

// Offsets in the kernel's siginfo_t and ucontext_t.
#define INFO_CODE 8
#define INFO_ADDRESS 16
#define CONTEXT_R15 96
#define CONTEXT_SP 160
#define CONTEXT_PC 168

// onFault runs on the signal stack, with DI = signal, SI = info and DX = context.
TEXT onFault<>(SB), NOSPLIT|NOFRAME, $0-0
	CMPL INFO_CODE(SI), $0 // sent by a process, not raised by the kernel
	JLE  forwardToGo
	MOVQ CONTEXT_PC(DX), AX
	MOVQ AX, CX
	CMPQ AX, INFO_ADDRESS(SI)
	JNE  checkCodeRange
	CMPL DI, $const_sigsegv
	JNE  checkCodeRange
	MOVQ CONTEXT_SP(DX), CX // there is no code at the pc, so test the return address
	MOVQ (CX), CX

checkCodeRange:
	CMPQ CX, ·codeStart(SB)
	JCS  forwardToGo
	CMPQ CX, ·codeEnd(SB)
	JCC  forwardToGo

	SUBQ $8, CONTEXT_SP(DX)
	MOVQ CONTEXT_SP(DX), CX
	MOVQ AX, (CX)
	MOVQ CONTEXT_R15(DX), CX
	MOVQ INFO_ADDRESS(SI), AX
	MOVQ AX, const_threadFault(CX)
	MOVQ ·faultStub(SB), AX
	MOVQ AX, CONTEXT_PC(DX)
	RET

forwardToGo:
	MOVQ ·goHandler(SB), AX
	JMP  AX

// func faultHandler() uintptr
TEXT ·faultHandler(SB), NOSPLIT, $0-8
	LEAQ onFault<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET
