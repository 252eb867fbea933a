// Package interp is the bytecode interpreter, and the loop that runs a thread.
//
// The interpreter is the readable reference for what each bytecode means, and the target of
// deoptimization. Only cold code stays in it, and compiled code leaves everything rare to it: each
// implicit exception is thrown here.
//
// Go never recurses for a Java call. Whichever tier has the newest frame runs
// until it must call, return or throw across tiers, and says so with a Step.
package interp

import (
	"cmp"

	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
)

// Action is what a thread does next.
type Action uint8

const (
	Call      Action = iota // Method, with the arguments in the thread's buffer
	Interpret               // the same, but not by its compiled code
	Return                  // Value to the newest frame; the callee's frame is gone
	Throw                   // the pending exception in the newest frame
	Resume                  // the newest frame, which is interpreted, at its bci
)

// Step is an Action and its operand.
type Step struct {
	Action Action
	Method *model.Method
	Value  heap.Value
}

// Throwing returns the step that throws err.
func Throwing(t *rt.Thread, err error) Step {
	t.Raise(err)
	return Step{Action: Throw}
}

// JIT is the interpreter's interface to the compiled tiers.
type JIT interface {
	// Compile is called when m has exceeded CallThreshold. It may block.
	Compile(t *rt.Thread, m *model.Method)
	// Enter runs the code of m, and fails if it has none.
	Enter(t *rt.Thread, m *model.Method) (Step, bool)
	// Continue moves the newest frame, which is at a loop header or a handler, to
	// compiled code. It fails if there is none.
	Continue(t *rt.Thread, compile bool) (Step, bool)
	// Return and Throw are for a newest frame that is compiled.
	Return(t *rt.Thread, result heap.Value) Step
	Throw(t *rt.Thread) Step
}

// Engine runs threads.
type Engine struct {
	JIT      JIT // nil to interpret everything
	Profiles *profile.Store
	// The JIT is notified of a method after this many calls, or this many loop iterations.
	CallThreshold, LoopThreshold int32

	// OnCall, if set, sees each call that is interpreted, with its arguments in t.Args.
	OnCall func(t *rt.Thread, m *model.Method)

	natives model.Table[model.MethodID, rt.NativeFunc]
}

// Run calls m from Go, with the arguments in t.Args.
func (e *Engine) Run(t *rt.Thread, m *model.Method) (heap.Value, error) {
	t.Push(t.Entry, 0)
	for next := (Step{Action: Call, Method: m}); ; {
		if t.IsReservedZoneOpen() {
			next = checkReservedZone(t, next)
		}
		switch pc := t.PC(); {
		case t.IsStopping():
			next = Throwing(t, t.TakeStop())
		case next.Action <= Interpret:
			next = e.call(t, next.Method, next.Action == Call)
		case pc == t.Entry:
			t.SetSP(t.SP() + arch.ReturnAddressSize)
			if next.Action == Throw {
				return 0, rt.ErrPending
			}
			return next.Value, nil
		case pc != t.Interpreted && next.Action == Throw:
			next = e.JIT.Throw(t)
		case pc != t.Interpreted:
			next = e.JIT.Return(t, next.Value)
		default:
			f := e.loadNewestFrame(t)
			next = f.step(next)
		}
	}
}

// checkReservedZone turns the return of the method that has used the reserved zone into the
// delayed StackOverflowError. An exception that ends that method propagates instead.
func checkReservedZone(t *rt.Thread, next Step) Step {
	hasEnded := t.CloseReservedZone()
	if hasEnded && next.Action != Throw {
		return Throwing(t, rt.ErrDelayedOverflow)
	}
	return next
}

func (e *Engine) call(t *rt.Thread, m *model.Method, mayBeCompiled bool) Step {
	if t.IsFull() {
		if err := t.HandleOverflow(); err != nil {
			return Throwing(t, err)
		}
	}
	mayBeCompiled = mayBeCompiled && e.JIT != nil
	if mayBeCompiled && !t.PollRequested() {
		if next, ok := e.JIT.Enter(t, m); ok {
			return next
		}
	}
	if m.IsAbstract() {
		_, err := t.Registry.ClassOf(t.Args[0].Ref()).Select(m)
		return Throwing(t, cmp.Or(err, model.Errorf(model.AbstractMethodError, "'%s'", m.Declaration())))
	}

	if e.OnCall != nil {
		e.OnCall(t, m)
	}

	// The collector finds the arguments only in a frame, so build one before any stop.
	m = m.Current()
	f := e.newFrame(t, t.PushActivation(m, m.Body()), m)
	f.moveArguments(func(slot, arg *heap.Value) { *slot = *arg })
	f.SetPosition(0, f.body.ArgSlots, 0)
	t.Poll()
	m.Invocations++
	if mayBeCompiled && m.Invocations > e.CallThreshold {
		e.JIT.Compile(t, m)
		if m.Entry() != t.Registry.CallStub {
			return f.forwardCall(m)
		}
	}
	if m.Linker != model.NotALinker {
		target, err := findLinkerTarget(t, m, f.slots[0].Ref(), f.slots[len(f.body.Params)-1].Ref())
		if next := f.forwardCall(target); err == nil {
			return next
		}
		return Throwing(t, err)
	}
	if m.IsSynchronized() {
		if err := f.lock(); err != nil {
			t.PopActivation(f.body) // the method has not begun, so none of its handlers apply
			return Throwing(t, err)
		}
	}
	if m.HasUnbalancedMonitors() {
		t.CallerLockCounts = append(t.CallerLockCounts, len(t.Locks()))
	}
	if f.body.Code == nil {
		return f.callNative()
	}
	if m.RegistersFinalizer() {
		if err := f.registerFinalizer(); err != nil {
			return Throwing(t, err)
		}
	}
	f.sp = f.body.MaxLocals
	return f.interpret()
}

// findLinkerTarget returns the method that one of MethodHandle's linkers passes its
// arguments on to.
func findLinkerTarget(t *rt.Thread, linker *model.Method, first, last heap.Ref) (*model.Method, error) {
	known := &t.VM.Known
	switch {
	case linker.Linker == model.LinkToStatic:
		return t.VM.MemberTarget(last), nil
	case first == 0:
		return nil, model.NullPointerException
	case linker.Linker == model.InvokeBasic:
		return t.VM.MemberTarget(first.Ref(known.HandleForm.Offset).Ref(known.FormEntry.Offset)), nil
	case linker.Linker == model.LinkToSpecial:
		return t.VM.MemberTarget(last), nil
	}
	return t.Registry.Dispatch(t.Registry.ClassOf(first), mem.Addr(known.MemberSelector.Get(last)))
}

// frame is the newest frame of a thread while the interpreter has it.
type frame struct {
	stack.Activation
	engine  *Engine
	t       *rt.Thread
	method  *model.Method
	body    *model.Body
	profile *profile.Method // nil unless c1 has compiled the method
	slots   []heap.Value
	bci     classfile.BCI
	sp      int // index of the first free slot
}

func (e *Engine) newFrame(t *rt.Thread, a stack.Activation, m *model.Method) frame {
	body := m.Body()
	return frame{Activation: a, engine: e, t: t, method: m, body: body, profile: e.Profiles.Of(m), slots: a.Slots(body)}
}

func (e *Engine) loadNewestFrame(t *rt.Thread) frame {
	a, m := t.Activation()
	f := e.newFrame(t, a, m)
	f.bci, f.sp, _ = a.Position()
	return f
}

// savePosition stores bci and sp in the frame, for stack walks.
func (f *frame) savePosition() { f.SetPosition(f.bci, f.sp, 0) }

// moveArguments pairs each argument in the thread's buffer with its slot.
func (f *frame) moveArguments(move func(slot, arg *heap.Value)) {
	slot := 0
	for i, kind := range f.body.Params {
		move(&f.slots[slot], &f.t.Args[i])
		slot++
		if kind.Slots() == 2 && f.body.Code != nil {
			slot++
		}
	}
}

// forwardCall pops a frame that has not started to execute, and calls m with its arguments.
func (f *frame) forwardCall(m *model.Method) Step {
	f.moveArguments(func(slot, arg *heap.Value) { *arg = *slot })
	f.t.PopActivation(f.body)
	return Step{Action: Call, Method: m}
}

// registerFinalizer registers the receiver of a frame that has not begun.
func (f *frame) registerFinalizer() error {
	defer f.t.Release(f.t.Scope())
	return f.t.RegisterFinalizer(f.t.Handle(f.slots[0].Ref()))
}

func (f *frame) returnValue(result heap.Value) Step {
	isUnbalanced := f.method.HasUnbalancedMonitors()
	if isUnbalanced && len(f.getOwnLocks()) > 0 {
		return f.throw(model.IllegalMonitorStateException)
	}
	if err := f.unlock(); err != nil {
		return f.throw(err)
	}
	if isUnbalanced {
		f.releaseOwnLocks()
	}
	f.t.PopActivation(f.body)
	return Step{Action: Return, Value: heap.Narrow(result, f.body.Result)}
}

func (f *frame) throw(err error) Step {
	f.savePosition()
	return Throwing(f.t, err)
}

func (f *frame) callNative() Step {
	native := f.engine.natives.Get(f.method.ID)
	if native == nil {
		found := f.t.VM.Natives.Find(f.method)
		if found == nil {
			return Throwing(f.t, model.Errorf(model.UnsatisfiedLinkError, "'%s'", f.method.Declaration()))
		}
		native = f.engine.natives.SetIfAbsent(f.method.ID, &found)
	}
	scope := f.t.Scope()
	result, err := (*native)(f.t, rt.Args{Method: f.method, Frame: f.Activation})
	f.t.Release(scope)
	if err != nil {
		return Throwing(f.t, err)
	}
	return f.returnValue(result)
}
