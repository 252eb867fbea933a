package codegen

import (
	"gvm/c2/ir"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
)

func (e *Emitter) passArguments() {
	moves := make([]Move, len(e.Locations))
	for n, l := range e.Locations {
		moves[n] = Move{masm.Arg(n), l}
	}
	e.EmitParallelMove(moves)
}

func (e *Emitter) emitCall() {
	a := e.Asm
	e.passArguments()
	if b := e.Block; b.Control.Op == ir.Invoke && b.Values[len(b.Values)-1] == e.Value {
		e.handlers[e.Safepoint] = e.getLabel(b.Succs[1])
	}
	returned := a.NewLabel()
	e.loadMethodRecord(returned)
	if e.Aux == ir.InGo {
		a.CallStub(a.Stubs.Interpret, "native")
	} else {
		a.CallRecord()
		e.annotateCall()
	}
	e.recordSafepoint(e.Step, e.Value, nmethod.JavaCall)
	a.Bind(returned)
	if ir.IsFloating(e.Value.Kind) {
		a.MoveValue(e.Value.Kind, e.GetResult(), masm.R(masm.Result))
	}
}

// loadMethodRecord loads the callee's record into Method. If the first probe of the receiver's
// lookup cache misses, cold code makes the call through the dispatch stub and jumps to returned.
func (e *Emitter) loadMethodRecord(returned asm.Label) {
	a, step, method := e.Asm, e.Step, masm.R(masm.Method)
	if e.Aux == ir.Direct || e.Aux == ir.InGo {
		a.Move(asm.W32, method, masm.Address(e.Value.Method.Record))
		return
	}
	a.Move(asm.W32, method, a.Field(masm.Args[0], layout.ObjectClass))
	if e.Aux == ir.ByVtable {
		a.Move(asm.W32, method, masm.Mem(masm.Method, int32(e.Value.Method.Dispatch())))
		return
	}
	selector := mem.Addr(e.Aux)
	a.LoadFromLookupCache(masm.Method, masm.Method, masm.Address(selector), a.Cold(func() {
		a.Move(asm.W32, method, masm.Address(selector))
		a.CallStub(a.Stubs.Dispatch, "dispatch")
		e.recordSafepoint(step, step.Value, nmethod.JavaCall)
		a.Jump(returned)
	}))
}

func (e *Emitter) emitIntrinsicStubCall() {
	e.passArguments()
	e.Asm.CallIntrinsicStub(layout.IntrinsicStub(e.Aux))
	if e.Value.Kind != ir.Void {
		e.Asm.MoveValue(e.Value.Kind, e.GetResult(), scratch)
	}
}
