package parse

import (
	"errors"
	"math"
	"slices"

	"gvm/c2/ir"
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/flow"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/nmethod"
)

// A scope is a method being parsed: the one compiled, or one inlined into its caller.
type scope struct {
	method  *model.Method
	body    *model.Body
	flow    *flow.Flow
	profile *profile.Method
	lock    *ir.Value // of a synchronized method

	caller      *scope
	callerState *ir.State
	callOrigin  *ir.Origin
	depth       int  // of inlining
	isForced    bool // inlining was forced, and counts towards no limit
	receiver    *ir.Value
	freq        float64 // calls for each of the compiled method
	callerShare float64 // of the calls that its profile has counted, that came by way of these callers

	*parseOrder
	node       *node
	slots      []*ir.Value // the locals, then the operand stack; nil where there is nothing to read
	in         bc.Instruction
	entrySlots []*ir.Value // slots as they were when the instruction began, up to its first push
	state      *ir.State   // made from those, once it is needed

	returns, throws []edge
}

func (b *builder) newScope(m *model.Method) *scope {
	s := &scope{method: m, body: m.Body(), profile: b.Profiles.Of(m), freq: 1, callerShare: 1}
	b.HasScopedAccess = b.HasScopedAccess || m.Has(model.Scoped)
	if s.body.Code != nil {
		s.flow, s.slots = m.Flow(), b.g.NewValueList(s.body.Slots)[:s.body.MaxLocals]
	}
	return s
}

func (s *scope) push(v *ir.Value) {
	if v == nil {
		return
	}
	s.slots = append(s.slots, v)
	if v.Kind.Slots() == 2 {
		s.slots = append(s.slots, nil)
	}
}

func (s *scope) pop(kind ir.Kind) *ir.Value {
	top := len(s.slots) - kind.Slots()
	v := s.slots[top]
	s.slots = s.slots[:top]
	return v
}

// maxCopiedSlots bounds the memory of frame states, which is the product of a method's length and its locals.
const maxCopiedSlots = 1 << 23

// copyLiveSlots copies slots, without the locals that nothing reads from bci on.
func (b *builder) copyLiveSlots(bci classfile.BCI, slots []*ir.Value, extra int) []*ir.Value {
	b.copiedSlots += len(slots)
	if b.copiedSlots > maxCopiedSlots {
		panic(bailout{errors.New("too large to optimize: too many locals for its length")})
	}
	copied, live := append(b.g.NewValueList(len(slots) + extra)[:0], slots...), b.flow.LiveAt(bci)
	for i := range b.body.MaxLocals {
		if !live.Has(i) {
			copied[i] = nil
		}
	}
	return copied
}

func (b *builder) stateAt(bci classfile.BCI, resume nmethod.Resume, slots []*ir.Value) *ir.State {
	state := &ir.State{Method: b.method, BCI: bci, Resume: resume, Caller: b.callerState}
	if b.flow != nil {
		slots = b.copyLiveSlots(bci, slots, 1)
	}
	state.Slots = append(slots, b.lock)
	return state
}

// stateBefore is the state in which the interpreter would run the present instruction.
func (b *builder) stateBefore() *ir.State {
	if b.state == nil {
		b.state = b.stateAt(b.in.BCI, nmethod.Reexecute, b.entrySlots)
	}
	return b.state
}

// stateAfterPop is the state once the present instruction has popped its operands.
func (b *builder) stateAfterPop() *ir.State { return b.stateAt(b.in.BCI, nmethod.After, b.slots) }

// beginInstruction makes the instruction at bci the present one.
func (b *builder) beginInstruction(bci classfile.BCI) {
	b.in, b.entrySlots, b.state = bc.Decode(b.body.Bytes, bci), b.slots, nil
	b.checkpoint(b.stateBefore)
}

// checkpoint gives escape analysis a state for an allocation that it moves to here.
func (b *builder) checkpoint(state func() *ir.State) {
	if b.needsCheckpoint && b.hasAllocation && b.flow != nil {
		b.addWithState(state(), ir.Checkpoint, ir.Void)
		b.needsCheckpoint = false
	}
}

func (b *builder) origin() *ir.Origin {
	if !b.Asm.Listing && !b.LogSpeculations {
		return nil
	}
	return &ir.Origin{Method: b.method, BCI: b.in.BCI, Caller: b.callOrigin}
}

// param takes the nth argument, which arrives as bits in a general register.
func (b *builder) param(n int, kind ir.Kind) *ir.Value {
	kind = kind.OnStack()
	switch kind {
	case ir.Float:
		return b.addOp(ir.Bitcast, kind, b.param(n, ir.Int))
	case ir.Double:
		return b.addOp(ir.Bitcast, kind, b.param(n, ir.Long))
	}
	return b.addWithAux(int64(n), ir.Param, kind)
}

// parseRootMethod parses the method being compiled.
func (b *builder) parseRootMethod() {
	m := b.Method
	b.scope = b.newScope(m)
	if b.OSR != nmethod.NoOSR {
		b.enterOSR()
		b.parse(b.OSR)
	} else if args := b.params(); b.flow == nil {
		b.emitReturn(b.wrapIntrinsic(args))
		return
	} else {
		b.enterMethod(args)
		b.parse(0)
	}
	for _, e := range b.returns {
		b.continueIn(e.block)
		b.emitReturn(e.values...)
	}
	if exception := b.mergeExceptions(); b.isReachable() {
		throw := b.g.NewValue(ir.Throw, ir.Void, exception)
		throw.State, throw.Flags = &ir.State{Method: m, Slots: []*ir.Value{nil}}, ir.Unwinds
		b.endBlock(throw)
	}
}

func (b *builder) emitReturn(result ...*ir.Value) {
	b.endBlock(b.g.NewValue(ir.Return, ir.Void, slices.DeleteFunc(result, func(v *ir.Value) bool { return v == nil })...))
}

func (b *builder) params() []*ir.Value {
	args := make([]*ir.Value, len(b.body.Params))
	for n, t := range b.parameterTypes() {
		args[n] = b.param(n, b.body.Params[n])
		args[n].Type = t
	}
	return args
}

// enterMethod sets up the frame at the start of the method.
func (b *builder) enterMethod(args []*ir.Value) {
	slot := 0
	for _, arg := range args {
		b.slots[slot] = arg
		slot += arg.Kind.Slots()
	}
	if b.method.IsSynchronized() {
		if b.method.IsStatic() {
			b.synchronize(b.mirror(b.method.Class))
		} else {
			b.synchronize(args[0])
		}
	}
}

// synchronize takes the method's lock, unless a caller in this code holds it. A frame
// with no lock recorded releases none, in any tier.
func (b *builder) synchronize(obj *ir.Value) {
	for s := b.caller; s != nil; s = s.caller {
		if s.lock != nil && s.lock.StripPis() == obj.StripPis() {
			return
		}
	}
	b.lock = obj
	b.addWithState(b.stateAt(0, nmethod.Reexecute, b.slots), ir.Lock, ir.Void, obj)
}

// enterOSR sets up the frame of a loop that is running already.
func (b *builder) enterOSR() {
	kinds, live, types := b.flow.KindsAt(b.OSR), b.flow.LiveAt(b.OSR), b.inferSlotTypes(b.OSR)
	b.slots = b.slots[:len(kinds)]
	for i, kind := range kinds {
		if kind != ir.Void && (i >= b.body.MaxLocals || live.Has(i)) {
			b.slots[i] = b.param(len(b.OSRSlots), kind)
			if kind == ir.Reference {
				b.slots[i].Type = types[i]
			}
			b.OSRSlots = append(b.OSRSlots, nmethod.OSRSlot{Index: i, Kind: kind})
		}
	}
	if len(b.OSRSlots) >= layout.MaxArgs {
		panic(bailout{errors.New("too many live variables at the loop")})
	}
	if b.method.IsSynchronized() {
		b.lock = b.param(len(b.OSRSlots), ir.Reference)
	}
}

// parse translates the method of the present scope, from bci on.
func (b *builder) parse(bci classfile.BCI) {
	b.parseOrder = b.computeParseOrder(bci)
	b.jumpToNode(b.nodes[0])
	for b.node = b.next(); b.node != nil; b.node = b.next() {
		b.slots = append(b.g.NewValueList(b.body.Slots)[:0], b.join(b.node.edges)...)
		b.node.edges = nil
		b.in.BCI = b.node.Start
		if b.node.isIncomplete {
			b.openMergeBlock(b.node)
		}
		for bci := b.node.Start; b.isReachable(); bci = b.in.Next {
			if bci == b.node.End {
				b.goTo(bci)
				break
			}
			b.beginInstruction(bci)
			b.parseInstruction()
		}
	}
	for _, n := range b.nodes {
		for _, phi := range n.phis {
			if phi != nil {
				phi.Flags &^= ir.Incomplete
			}
		}
	}
}

// openMergeBlock starts a block that edges not yet parsed may lead to, with a phi for each
// slot that those can change.
func (b *builder) openMergeBlock(n *node) {
	if n.isLoop {
		entry := b.addWithState(b.stateAt(n.Start, nmethod.Reexecute, b.slots), ir.LoopEntry, ir.Void)
		for i, reason := range ir.LoopReasons {
			entry.LoopTraps[i] = uint8(min(b.profile.TrapCount(n.Start, reason), math.MaxUint8))
		}
	}
	idom := b.block
	if b.irreducible {
		idom = b.parseOrder.entry
	}
	n.header = b.newBlock(idom)
	b.g.Jump(b.block, n.header)
	b.block, n.phis = n.header, make([]*ir.Value, len(b.slots))
	for i, v := range b.slots {
		if v != nil && (i >= b.body.MaxLocals || b.irreducible || n.assigned[i]) {
			n.phis[i] = n.header.AddPhi(b.g.NewValue(ir.Phi, v.Kind, v))
			n.phis[i].Flags, b.slots[i] = ir.Incomplete, n.phis[i]
		}
	}
	if n.isLoop {
		b.addWithState(b.stateAt(n.Start, nmethod.Reexecute, b.slots), ir.Poll, ir.Void)
	}
}

// goTo ends the present block with a jump to the bytecode at bci.
func (b *builder) goTo(bci classfile.BCI) { b.jumpToNode(b.successor(b.node, b.flow.BlockAt(bci))) }

func (b *builder) jumpToNode(n *node) {
	if !b.isReachable() {
		return
	}
	b.checkpoint(func() *ir.State { return b.stateAt(n.Start, nmethod.Reexecute, b.slots) })
	if n.header == nil {
		n.edges, b.pending = b.endWithEdge(n.edges, b.copyLiveSlots(n.Start, b.slots, 0)...), min(b.pending, n.index)
		return
	}
	for i, phi := range n.phis {
		if phi != nil {
			phi.Args = append(phi.Args, b.slots[i])
		}
	}
	b.g.Jump(b.detachBlock(), n.header)
}
