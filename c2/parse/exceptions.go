package parse

import (
	"slices"

	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
)

// mayCatch reports whether an exception at the present instruction has anything to
// do in the compiled frame: a handler to try, or a monitor to release.
func (b *builder) mayCatch() bool {
	for s := b.scope; s != nil && s.flow != nil; s = s.caller {
		if s.lock != nil || slices.ContainsFunc(s.body.Handlers, func(h classfile.Handler) bool { return h.Covers(s.in.BCI) }) {
			return true
		}
	}
	return false
}

// catchFrom adds an edge for the exceptions of the call just made, if it has ever
// thrown. The first exception from any other call deoptimizes the frame.
func (b *builder) catchFrom(call *ir.Value) {
	if call.Has(ir.Unwinds) || !b.hasTrapped(profile.Threw) && !b.hasTrapped(profile.Unhandled) || !b.isReachable() {
		return
	}
	from, returned, threw := b.block, b.newBlock(b.block), b.newBlock(b.block)
	b.endBlock(b.g.NewValue(ir.Invoke, ir.Void), returned, threw)
	from.Probabilities[0], from.Probabilities[1] = likelyProbability, 1-likelyProbability
	b.continueIn(threw)
	exception := b.addOp(ir.Catch, ir.Reference)
	exception.Type = ir.Type{Class: b.VM.Known.Throwable, NonNull: true}
	b.throw(exception)
	b.continueIn(returned)
	b.needsCheckpoint = true
}

// throw ends the present block by sending an exception to the first handler that
// takes it, or else out of the method.
func (b *builder) throw(exception *ir.Value) {
	if !b.isReachable() {
		return
	}
	if !b.mayCatch() {
		b.throwViaRuntime(exception, ir.Unwinds, profile.NoAction)
		return
	}
	slots := b.slots
	defer func() { b.slots = slots }()
	for _, h := range b.body.Handlers {
		if !h.Covers(b.in.BCI) || !b.isReachable() {
			continue
		}
		caught, next := exception, (*ir.Block)(nil)
		if h.CatchType != 0 {
			class, err := b.Resolver.Class(b.method.Version, h.CatchType)
			if err != nil {
				b.throwViaRuntime(exception, 0, b.limitRecompiles(profile.Unhandled, profile.Reinterpret))
				return
			}
			next = b.fork(b.isInstance(exception, class), evenProbability)
			caught = b.refine(exception, ir.Type{Class: class}, nil)
		}
		b.slots = append(slices.Clip(slots[:b.body.MaxLocals]), caught)
		b.goTo(h.Target)
		b.continueIn(next)
	}
	b.throws = b.endWithEdge(b.throws, exception)
}

// throwViaRuntime leaves the search for a handler to the runtime.
func (b *builder) throwViaRuntime(exception *ir.Value, flags ir.Flags, action profile.Action) {
	throw := b.g.NewValue(ir.Throw, ir.Void, exception)
	throw.State, throw.Site = b.stateAt(b.in.BCI, nmethod.Reexecute, b.slots[:b.body.MaxLocals]), b.in.BCI
	throw.Flags, throw.Action = flags, action
	b.endBlock(throw)
}

// mergeExceptions goes on where the exceptions that leave the present scope meet, and returns theirs.
func (b *builder) mergeExceptions() *ir.Value {
	exception := b.joinValue(ir.Reference, b.throws)
	if b.lock != nil {
		b.addOp(ir.Unlock, ir.Void, b.lock)
	}
	return exception
}

// emitRuntimeCheck guards a condition without which the present instruction throws, and returns
// the proof. The interpreter does the throwing, unless that happens all the time.
func (b *builder) emitRuntimeCheck(c condition, reason profile.Reason, action profile.Action) *ir.Value {
	if b.profile.TrapCount(b.in.BCI, reason) < profile.FastThrowThreshold || b.VM.GetPreallocatedException(reason) == heap.Null {
		return b.guard(c, reason, action)
	}
	fails := b.fork(c, 0.9)
	holds := b.detachBlock()
	b.continueIn(fails)
	b.throw(b.readConstantAt(ir.Reference, mem.Addr(b.VM.GetPreallocatedException(reason))))
	b.continueIn(holds)
	return b.addAnchor()
}
