package macro

import (
	"gvm/internal/arch/amd64"
	"gvm/internal/arch/amd64/x86"
	"gvm/internal/arch/asm"
	"gvm/internal/memory/layout"
)

func (a *Assembler) reportOrder(order asm.Order) {
	if a.OnOrdering != nil && order != asm.Plain {
		a.OnOrdering(order)
	}
}

// Barrier emits code only to order a store before a load. The processor keeps every other order.
func (a *Assembler) Barrier(barrier asm.Barrier) {
	if a.OnOrdering != nil {
		a.OnOrdering(barrier)
	}
	switch barrier {
	case asm.StoreLoad:
		a.drainStoreBuffer()
	case asm.AfterVolatileStore:
		a.branchOnExclusiveMode(a.drainStoreBuffer, func() {})
	}
}

// drainStoreBuffer is a locked no-op on the stack, which is faster than mfence.
func (a *Assembler) drainStoreBuffer() {
	a.x.Lock()
	a.x.Add(asm.W32, x86.Mem(x86.RSP, -64), x86.Imm(0))
}

// EmitAtomically makes the one instruction that update emits atomic with respect to the
// VM's other threads, and preserves the flags that it sets.
func EmitAtomically(a *Assembler, update func()) {
	a.branchOnExclusiveMode(func() {
		a.x.Lock()
		update()
	}, update)
}

// branchOnExclusiveMode runs the code of exclusive while no other thread can run, and that of
// shared otherwise. shared is out of line: two jumps add little to a locked instruction.
func (a *Assembler) branchOnExclusiveMode(shared, exclusive func()) {
	done := a.NewLabel()
	a.x.Cmp(asm.W8, x86.Mem(amd64.Thread, layout.ThreadExclusive), x86.Imm(0))
	a.Remark("exclusive_mode")
	a.x.Jcc(x86.Equal, a.Cold(func() {
		shared()
		a.x.Jmp(done)
	}))
	exclusive()
	a.Bind(done)
}

func (a *Assembler) AcquireBit(word x86.Operand, bit int, alreadySet asm.Label) {
	a.reportOrder(asm.Acquire)
	EmitAtomically(a, func() { a.x.Bts(asm.W32, word, x86.Imm(int64(bit))) })
	a.x.Jcc(x86.Carry, alreadySet)
}

func (a *Assembler) ReleaseBit(word x86.Operand, bit int, fenced bool) {
	a.reportOrder(asm.Release)
	if fenced {
		a.x.Lock()
	}
	a.x.And(asm.W32, word, x86.Imm(^(1 << bit)))
}

func (a *Assembler) StoreIfZero(w asm.Width, dst x86.Operand, src x86.Reg) {
	a.x.Xor(asm.W32, rax, rax)
	a.x.Lock()
	a.x.Cmpxchg(w, dst, src)
}

func (a *Assembler) SpinWait() { a.x.Pause() }
