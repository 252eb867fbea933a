package deopt

import (
	"fmt"

	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
	"gvm/trace"
)

// traceFailure reports that witness has broken a dependency of n, and keeps the event for the deoptimizations of n's frames.
func (v *Invalidator) traceFailure(t *rt.Thread, n *nmethod.Nmethod, failed nmethod.Dependency, witness *model.Class) {
	if v.Events.IsEnabled(trace.KindDependencyFailure | trace.KindDeoptimization) {
		n.Invalidation = new(describe.Failure(n, failed, witness, t.ClassEvents.GetTrigger(witness)))
		v.Events.Emit(*n.Invalidation)
	}
}

// describeFrame starts the event for the deoptimization of f, or returns nil if none is to be emitted.
// It must precede rebuildFrames, which may collect, and so move or free an operand of the guard.
//
// There is no event when c1 leaves an exception to the interpreter, which is no deoptimization on HotSpot.
func (d *Deoptimizer) describeFrame(t *rt.Thread, f stack.Frame, failed *trap) *trace.Deoptimization {
	if !d.Events.IsEnabled(trace.KindDeoptimization) || !f.IsOptimized() && !f.Code.IsMarked() && failed == nil {
		return nil
	}
	e := &trace.Deoptimization{
		NMethod: describe.Nmethod(f.Code), PC: uintptr(f.PC), SP: t.GetTraceAddress(f.Body()), Frames: describe.Frames(f),
		ThreadID: int(t.ID), ThreadName: t.Name(), ThreadAddress: t.GetTraceAddress(t.Base), IsUnloaded: f.Code.IsUnloaded,
	}
	inspector := &describe.Inspector{Heap: d.Heap, Frame: f}
	if failed != nil {
		e.Trap = describeTrap(inspector, failed)
	} else {
		e.Evicted = f.Code.Invalidation
	}
	if !d.Events.IsEnabledForEvent(trace.KindValues, *e) {
		return e
	}
	if guard := f.Code.GuardAt(f.PC); guard != nil && failed != nil {
		e.Trap.Repeats = int(guard.Failures.Add(1))
		e.Trap.Guard = &trace.FailedGuard{
			ID: fmt.Sprintf("%d.%d", guard.CompileID, guard.Index), Offset: int(guard.Branch), Profile: describe.Receivers(guard.Profile),
		}
		e.Trap.Guard.Operands, e.Trap.Guard.Expected = inspector.Guard(guard, t.Registry)
	}
	if failed == nil || e.Trap.Repeats <= trace.MaxRepeats {
		e.Frames = inspector.Frames()
	}
	e.Contradictions = inspector.Contradictions
	return e
}

func describeTrap(inspector *describe.Inspector, failed *trap) *trace.Trap {
	f := &inspector.Frame
	e := &trace.Trap{
		Reason: failed.reason.String(), Action: failed.action.String(), Site: describe.Position(f.State().Method, f.Safepoint.BCI),
		Failures: failed.failureCount, Repeats: failed.failureCount, Limit: trapLimit, MakesNotEntrant: failed.makesNotEntrant(),
	}
	if !f.IsOptimized() {
		return e
	}
	if c := inspector.OperandClass(failed.reason); c != nil {
		e.ActualClass = new(describe.Class(c))
	}
	e.IsLoopExit = describe.LeavesLoop(f.Code, f.Safepoint, failed.reason)
	return e
}

// traceDeoptimization adds the reallocated objects and the addresses of the new frames to e, and emits it.
func (d *Deoptimizer) traceDeoptimization(t *rt.Thread, e *trace.Deoptimization, objects []heap.Handle) {
	for _, object := range objects {
		ref := object.Ref()
		e.Objects = append(e.Objects, trace.RematerializedObject{
			Class: describe.Class(t.ClassOf(object)), Address: uintptr(ref.Addr()), Size: heap.SizeOf(ref.Addr(), ref.Table()),
		})
	}
	index := 0
	for rebuilt := range t.Frames { // the new frames are the newest, in the order of e.Frames
		e.Frames[index].Address = t.GetTraceAddress(rebuilt.Body())
		index++
		if index == len(e.Frames) {
			break
		}
	}
	d.Events.Emit(*e)
}
