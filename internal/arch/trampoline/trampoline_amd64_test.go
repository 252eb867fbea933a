package trampoline

import (
	"cmp"
	"testing"

	"gvm/internal/arch/amd64/x86"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
)

func TestFaultCallsStub(t *testing.T) {
	const unmapped = 0x1230_0000
	space, err := layout.Reserve(mem.MB, mem.MB)
	if err != nil {
		t.Fatal(err)
	}
	cache, err := nmethod.NewCache(space.Code, mem.MB, nmethod.MapFile)
	if err != nil {
		t.Fatal(err)
	}
	thread := space.Heap.Start + 64*mem.KB // with its stack below it
	word := func(offset int32) x86.Operand { return x86.Mem(x86.R15, offset) }
	rax, rsp := x86.R(x86.RAX), x86.R(x86.RSP)
	write := func(emit func(*x86.Assembler)) mem.Region {
		a := new(x86.Assembler)
		emit(a)
		code, _ := cache.Write(a)
		return code
	}
	CatchFaults(cache.Region, write(func(a *x86.Assembler) {
		a.Pop(word(layout.ThreadResult))
		a.Mov(x86.W64, rsp, word(layout.ThreadGoSP))
		a.Ret()
	}).Start)

	for _, test := range []struct {
		name        string
		emit        func(*x86.Assembler)
		pc, address mem.Addr // 0 for that of the instruction
	}{
		{"a load", func(a *x86.Assembler) { a.Mov(x86.W64, rax, x86.Mem(x86.RAX, 8)) }, 0, unmapped + 8},
		{"an illegal instruction", (*x86.Assembler).Ud2, 0, 0},
		{"a call of an unmapped address", func(a *x86.Assembler) { a.CallIndirect(rax) }, unmapped, unmapped},
	} {
		var offset int
		code := write(func(a *x86.Assembler) {
			a.Mov(x86.W64, rsp, x86.R(x86.R15))
			a.Mov(x86.W64, rax, x86.Imm(unmapped))
			offset = a.Len()
			test.emit(a)
		})
		Enter(thread, code.Start)
		pc, address := mem.Addr((thread + layout.ThreadResult).U64()), mem.Addr((thread + layout.ThreadFault).U64())
		if at := code.Start.Plus(offset); pc != cmp.Or(test.pc, at) || address != cmp.Or(test.address, at) {
			t.Errorf("%s at %#x came back from %#x, with the address %#x", test.name, at, pc, address)
		}
	}
}
