// Package runtimecalls enters compiled code, and handles the calls that compiled code makes to Go.
//
// Compiled code exits to Go for anything that can block or collect. The loop in [Executor.runCode]
// handles the exit, and then either enters generated code again, or returns the interpreter's next step:
//
//	services.go  allocation, locks, polls, counter overflows and uncommon traps
//	resolve.go   constant pool resolution for c1's code
//	unwind.go    exceptions
//	fault.go     implicit null checks
package runtimecalls

import (
	"gvm/deopt"
	"gvm/internal/arch/trampoline"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/interp"
	"gvm/internal/runtime/rt"
	"gvm/internal/tiering"
	"gvm/nmethod"
)

// Executor implements interp.JIT.
type Executor struct {
	// Target may be the initial one: the stubs that are used here do not depend on the encoding of references.
	Target      *masm.Target
	Code        *nmethod.Manager
	Profiles    *profile.Store
	Policy      *tiering.Policy
	Deoptimizer *deopt.Deoptimizer
}

// Compile passes the interpreter's report that m is called often to the tier policy.
func (x *Executor) Compile(t *rt.Thread, m *model.Method) { x.Policy.OnInterpretedCall(t, m) }

// Enter runs the code of m with the arguments in t.Args. It returns false if m has no code.
func (x *Executor) Enter(t *rt.Thread, m *model.Method) (interp.Step, bool) {
	entry := m.Entry()
	if entry == x.Target.Stubs.Call {
		return interp.Step{}, false
	}
	for i, kind := range m.Body().Params {
		t.Args[i] = heap.ZeroExtend(t.Args[i], kind)
	}
	return x.runCode(t, x.prepareCall(t, m, entry)), true
}

// Return passes result to the newest frame, which is compiled.
func (x *Executor) Return(t *rt.Thread, result heap.Value) interp.Step {
	if t.PC() == t.Deoptimize {
		return x.resumeRedirected(t, t.FrameAt(t.SP()), result)
	}
	return x.runCode(t, x.prepareResume(t, t.PC(), result))
}

// Continue moves the newest frame, which is at a loop header or an exception handler, from the
// interpreter to compiled code. It returns false if there is no code with an entry at that bytecode.
func (x *Executor) Continue(t *rt.Thread, isHotLoop bool) (interp.Step, bool) {
	activation, m := t.Activation()
	bci, _, _ := activation.Position()
	if isHotLoop {
		x.Policy.OnInterpretedLoop(t, m, bci)
	}
	if t.IsStopping() { // only the interpreter checks this
		return interp.Step{}, false
	}
	if n := x.Code.OSRAt(m, bci); n != nil && isHotLoop {
		return x.runCode(t, x.prepareOSR(t, n)), true
	}
	if n := x.Code.Baseline(m); n != nil && n.EntryAt(bci) != 0 {
		return x.runCode(t, x.prepareResume(t, n.EntryAt(bci), 0)), true
	}
	return interp.Step{}, false
}

// prepareCall returns the stub that calls entry as the code of m, with the arguments in t.Args.
func (x *Executor) prepareCall(t *rt.Thread, m *model.Method, entry mem.Addr) mem.Addr {
	t.SetWord(layout.ThreadTarget, m.Record)
	t.SetWord(layout.ThreadResult, entry)
	return x.Target.Stubs.Start
}

// prepareResume returns the stub that resumes the newest frame at pc, with result in the result register.
func (x *Executor) prepareResume(t *rt.Thread, pc mem.Addr, result heap.Value) mem.Addr {
	t.SP().SetU64(uint64(pc))
	t.SetWord(layout.ThreadResult, mem.Addr(result))
	return x.Target.Stubs.Return
}

// prepareOSR is on-stack replacement. It pops the newest frame, which is interpreted, and
// returns the stub that calls n with the frame's live slots and its lock as arguments.
func (x *Executor) prepareOSR(t *rt.Thread, n *nmethod.Nmethod) mem.Addr {
	activation, m := t.Activation()
	for i, slot := range n.OSRSlots {
		t.Args[i] = heap.ZeroExtend(heap.Value(activation.Slot(slot.Index).U64()), slot.Kind)
	}
	t.Args[len(n.OSRSlots)] = activation.Lock().Value()
	t.PopActivation(m.Body())
	return x.prepareCall(t, m, n.Code.Start)
}

// runCode enters generated code at stub, and handles its exits until one needs the interpreter.
func (x *Executor) runCode(t *rt.Thread, stub mem.Addr) interp.Step {
	for {
		trampoline.Enter(t.Base, stub)
		stub = x.Target.Stubs.Restore
		operand := (t.Base + layout.ThreadTarget).Low()
		switch layout.Exit((t.Base + layout.ThreadExit).U32()) {
		case layout.ExitCall:
			return interp.Step{Action: interp.Call, Method: t.Registry.MethodAt(operand)}
		case layout.ExitInterpret:
			return interp.Step{Action: interp.Interpret, Method: t.Registry.MethodAt(operand)}
		case layout.ExitDispatch:
			m, err := t.Registry.Dispatch(t.Registry.ClassOf(t.Args[0].Ref()), operand)
			if err != nil {
				return interp.Throwing(t, err)
			}
			return interp.Step{Action: interp.Call, Method: m}
		case layout.ExitReturn:
			return interp.Step{Action: interp.Return, Value: heap.Value(t.Word(layout.ThreadResult))}
		case layout.ExitThrow:
			return interp.Step{Action: interp.Throw}
		case layout.ExitLeaf:
			x.handleLeafCall(t, layout.Leaf(operand))
		case layout.ExitFault:
			x.dispatchFault(t)
		default:
			var next interp.Step
			next, stub = x.handleRuntimeCall(t)
			if stub == 0 {
				return next
			}
		}
	}
}
