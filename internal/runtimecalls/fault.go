package runtimecalls

import (
	"gvm/internal/arch"
	"gvm/internal/launcher/crash"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

// dispatchFault turns a fault at an implicit check into a jump to its trap. Any
// other fault in generated code is a bug in the VM.
func (x *Executor) dispatchFault(t *rt.Thread) {
	call := getNewestCall(t)
	pc, address := mem.Addr(call.callerSP().U64()), t.Word(layout.ThreadFault)
	site, resumeAt := pc, call.callerSP()
	if stubs := &x.Target.Stubs; pc >= stubs.Copy && pc < stubs.CopyReturn {
		// The stub has no frame. It returns immediately, to the trap of its call site.
		resumeAt.SetU64(uint64(stubs.CopyReturn))
		resumeAt += arch.ReturnAddressSize
		site = mem.Addr(resumeAt.U64()) - 1
	}
	n := x.Code.Cache.Find(site)
	if n != nil && n.FaultDispatch(site, address) != 0 {
		resumeAt.SetU64(uint64(n.FaultDispatch(site, address)))
		return
	}
	fault := &crash.Fault{PC: pc, SP: call.callerSP() + arch.ReturnAddressSize, Address: address}
	for r := range arch.FirstFloatRegister {
		if r == arch.ThreadRegister {
			continue
		}
		value := (mem.Addr(call) + arch.RegisterSize*mem.Addr(r)).U64()
		if r == arch.StackPointer {
			value = uint64(fault.SP)
		}
		fault.Registers = append(fault.Registers, crash.Register{Name: arch.RegisterName(r, arch.RegisterSize), Value: value})
	}
	panic(fault)
}
