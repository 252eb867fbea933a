package runtimecalls

import (
	"slices"

	"gvm/classfile"
	"gvm/deopt"
	"gvm/internal/arch"
	"gvm/internal/compilers/masm"
	"gvm/internal/library/fastmath"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/interp"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
)

// A runtimeCall is the address of the registers that a call from compiled code to Go has saved.
type runtimeCall mem.Addr

func getNewestCall(t *rt.Thread) runtimeCall { return runtimeCall(t.SP() + arch.ReturnAddressSize) }

// firstOperand is also the register that receives the result.
func (c runtimeCall) firstOperand() *heap.Value {
	return (mem.Addr(c) + arch.RegisterSize*mem.Addr(masm.Scratch)).At[heap.Value]()
}

func (c runtimeCall) secondOperand() heap.Value {
	return *(mem.Addr(c) + arch.RegisterSize*mem.Addr(masm.Scratch2)).At[heap.Value]()
}

func (c runtimeCall) callerSP() mem.Addr { return mem.Addr(c) + stack.RuntimeFrameSize }

// handleRuntimeCall performs the service of the safepoint at which the newest frame has called Go.
// It returns either the stub that resumes generated code, or 0 and the interpreter's next step.
func (x *Executor) handleRuntimeCall(t *rt.Thread) (next interp.Step, stub mem.Addr) {
	call := getNewestCall(t)
	f := t.FrameAt(call.callerSP())
	f.Registers = mem.Addr(call)
	first, second := *call.firstOperand(), call.secondOperand()
	defer t.Release(t.Scope())

	var result heap.Ref
	var err error
	switch f.Safepoint.Service {
	case nmethod.Trap:
		if err := x.Deoptimizer.HandleTrap(t, f); err != nil {
			return interp.Throwing(t, err), 0
		}
		return interp.Step{Action: interp.Resume}, 0
	case nmethod.Poll:
		t.Poll()
	case nmethod.NewInstance:
		result, err = t.Allocator.Allocate(t.Registry.ClassAt(mem.Addr(first)))
	case nmethod.NewArray:
		result, err = t.Allocator.AllocateArray(t.Registry.ClassAt(mem.Addr(first)), int(second.Int()))
	case nmethod.NewMultiArray:
		result, err = t.Allocator.AllocateMultiArray(t.Registry.ClassAt(mem.Addr(first)), slices.Clone(t.Args[:second]))
	case nmethod.MonitorEnter:
		err = t.VM.Monitors.Enter(t, t.Handle(first.Ref()))
		if err != nil && f.GetResume() == nmethod.Reexecute {
			return x.throwInCaller(t, f, err), 0
		}
	case nmethod.Throw:
		t.Pending().Set(first.Ref())
		err = rt.ErrPending
	case nmethod.Resolve:
		var value mem.Addr
		value, err = resolveSlot(t, f, mem.Addr(first))
		result = heap.Ref(value)
	case nmethod.HotMethod:
		x.Policy.OnProfiledCall(t, f.Method)
	case nmethod.HotLoop:
		n := x.Policy.OnProfiledLoop(t, f.Method, f.Safepoint.BCI)
		if n != nil && !t.IsStopping() {
			deopt.ConvertBaselineFrame(t, f)
			return interp.Step{}, x.prepareOSR(t, n)
		}
	}
	switch {
	case err != nil:
		t.Raise(err)
		return x.unwindFrame(t, f)
	case f.IsRedirected():
		return x.resumeRedirected(t, f, 0), 0
	}
	*call.firstOperand() = result.Value()
	return interp.Step{}, x.Target.Stubs.Restore
}

// resumeRedirected deoptimizes the redirected frame f, to which control has returned.
// If f has called a Java method, result is the value that this has returned.
func (x *Executor) resumeRedirected(t *rt.Thread, f stack.Frame, result heap.Value) interp.Step {
	defer t.Release(t.Scope())
	var resultHandle heap.Handle
	if f.IsOptimized() && f.Safepoint.Service == nmethod.JavaCall &&
		deopt.ResultKind(stack.Position{Method: f.Safepoint.State.Method, BCI: f.Safepoint.State.BCI}) == classfile.Reference {
		resultHandle = t.Handle(result.Ref()) // Deoptimize may collect
	}
	resume, err := x.Deoptimizer.Deoptimize(t, f)
	switch {
	case err != nil:
		return interp.Throwing(t, err)
	case resume == nmethod.Reexecute:
		return interp.Step{Action: interp.Resume}
	case resultHandle != heap.Null:
		result = resultHandle.Value()
	}
	return interp.Step{Action: interp.Return, Value: result}
}

// handleLeafCall handles a call that has no safepoint, so it must neither block nor throw.
func (x *Executor) handleLeafCall(t *rt.Thread, leaf layout.Leaf) {
	call := getNewestCall(t)
	first, second := *call.firstOperand(), call.secondOperand()
	var result heap.Value
	switch leaf {
	case layout.LeafSubtype:
		result = layout.SubtypeNo
		isSubtype := t.Registry.CheckAndCacheSubtype(t.Registry.ClassAt(mem.Addr(first)), t.Registry.ClassAt(mem.Addr(second)))
		if isSubtype {
			result = layout.SubtypeYes
		}
	case layout.LeafUnlock:
		result = heap.Bool(t.VM.Monitors.Exit(t, first.Ref()) != nil)
	case layout.LeafWake:
		t.VM.Monitors.Wake(t, first.Ref())
	case layout.LeafInlineCache: // called only while inline caches are traced
		f := t.FrameAt(call.callerSP() + arch.ReturnAddressSize) // above the return address into the stub
		x.Profiles.OnReceiver(f.Method, f.Safepoint.BCI, mem.Addr(second))
		result = first
	case layout.LeafFrem:
		result = heap.Float(float32(fastmath.Mod(float64(first.Float()), float64(second.Float()))))
	case layout.LeafDrem:
		result = heap.Double(fastmath.Mod(first.Double(), second.Double()))
	}
	*call.firstOperand() = result
}
