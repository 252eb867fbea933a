package codegen

import (
	"gvm/c2/ir"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/layout"
	"gvm/nmethod"
)

// emitValue emits the current step, which does not end its block.
func (e *Emitter) emitValue() {
	a, kind := e.Asm, e.Value.Kind
	switch e.Op {
	case ir.Catch, ir.KeepAlive, ir.Blackhole: // these only constrain the register allocator
	case ir.Param:
		a.MoveValue(kind, e.GetResult(), masm.Arg(int(e.Aux)))
	case ir.ThreadWord:
		a.MoveValue(kind, e.GetResult(), masm.ThreadWord(int32(e.Aux)))
	case ir.SeededAddress:
		a.Binary(asm.Add, asm.W32, e.GetResult(), e.GetArg(0), masm.ThreadWord(layout.ThreadHashSeed))
	case ir.LoadClass:
		e.emitHeaderLoad(layout.ObjectClass)
	case ir.Length:
		e.emitHeaderLoad(layout.ArrayLength)
	case ir.Fence:
		if e.Aux == ir.SpinWaitFence {
			a.SpinWait()
		}
	case ir.Subtype:
		e.emitSubtypeTest()
	case ir.New, ir.NewArray, ir.NewMultiArray:
		e.emitAllocation()
	case ir.Box:
		e.emitBox()
	case ir.Lock:
		slow, resume := e.addSlowPath(nmethod.MonitorEnter, nil)
		a.Lock(e.GetArg(0), slow)
		a.Bind(resume)
	case ir.Unlock:
		var notOwner asm.Label
		if e.State != nil {
			notOwner = e.addTrap(e.Value, describeUnownedMonitor).label
		}
		a.Unlock(e.GetArg(0), notOwner)
	case ir.Poll:
		slow, resume := e.addSlowPath(nmethod.Poll, nil)
		a.Poll(slow)
		a.Bind(resume)
	case ir.Guard:
		e.emitGuard()
	case ir.Call:
		e.emitCall()
	case ir.IntrinsicStub:
		e.emitIntrinsicStubCall()
	default:
		e.machine.EmitInstruction()
	}
	if barrier, ok := e.TrailingBarrier(); ok {
		a.Barrier(barrier)
	}
}

func (e *Emitter) emitHeaderLoad(offset int) {
	field := e.Asm.Field(e.GetArg(0).Reg(), offset)
	e.RecordFault(e.Asm.Len())
	e.Asm.Load(ir.Int, asm.Plain, e.GetResult(), field)
}
