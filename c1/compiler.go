// Package c1 is the baseline compiler. It makes one pass over the bytecode and emits
// a fixed sequence for each instruction, with profile counters for c2 to read. It is
// portable: it emits code only through the macro assembler.
//
// Its frame is the interpreter's: locals live in their slots, and so does the operand
// stack at the ends of blocks and across calls. In between, operands are in registers
// or are not materialized at all (see operands.go). So entering a running loop is a
// jump, and deoptimization only stores a few operands. c1 uses that for every
// instruction that would throw: the interpreter takes over the frame and runs it.
//
// For `return f.function()` on x86-64, while Foo has no subclass:
//
//	mov  0x10(%rsp),%esi    ; f
//	mov  (%rsi),%eax        ; faults if null
//	incl site.count
//	mov  $Foo.function,%ebx ; bound, under the dependency leaf_type(Foo)
//	call *(%rbx)
package c1

import (
	"cmp"
	"slices"
	"sync"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/arch/asm"
	"gvm/internal/ci"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
	"gvm/trace"
)

// Periods say how often the code notifies the tier policy: after that many calls, and
// that many loop iterations. Each is a power of two, or 0 for never.
type Periods struct{ Calls, Loops uint32 }

type compiler struct {
	*ci.Task
	a       *masm.Assembler
	body    *model.Body
	profile *profile.Method
	periods Periods

	blocks   []block         // by bci; only the entries that start a block are used
	worklist []classfile.BCI // blocks that have a label; some may not be compiled yet
	in       bc.Instruction  // the current instruction
	operandStack
	receiverIsFixed bool // local 0 holds the receiver throughout, and so is never null
	traps           []trap
	trapState       nmethod.Safepoint // the frame before the current instruction, if hasTrapState
	hasTrapState    bool
	paramBuffer     [16]classfile.Kind // backs callSite.params, so that a call allocates nothing
	err             error

	// The nmethod's tables are built in these reused buffers, and copied at the end.
	safepoints []nmethod.Safepoint
	unflushed  []nmethod.SlotValue
	nullChecks []nmethod.NullCheck
}

type block struct {
	label        asm.Label // zero until some code jumps here
	depth        int32     // of the operand stack
	isStart      bool
	isLoopHeader bool // the target of a backward branch
	isEntry      bool // an interpreted frame may be taken over here
}

// compilers keeps their buffers between compilations.
var compilers = sync.Pool{New: func() any { return new(compiler) }}

// Compile compiles the method of a task.
func Compile(task *ci.Task, periods Periods) error {
	p, err := task.Profiles.Ensure(task.Method)
	if err != nil {
		return err
	}
	c := compilers.Get().(*compiler)
	defer compilers.Put(c)
	*c = compiler{
		Task: task, a: task.Asm, body: task.Method.Body(), profile: p, periods: periods, receiverIsFixed: !task.Method.IsStatic(),
		blocks: c.blocks[:0], worklist: c.worklist[:0], operandStack: operandStack{stack: c.stack[:0], freeRegisters: masm.OperandStackRegisters}, traps: c.traps[:0],
		safepoints: c.safepoints[:0], unflushed: c.unflushed[:0], nullChecks: c.nullChecks[:0],
	}
	c.FrameSize = stack.ActivationSize(c.body)
	c.findBlocks()
	c.emitPrologue()
	c.emitBlocks()
	c.a.Section("Stub Code")
	c.a.EmitCold()
	c.emitTraps()
	c.DataSize = c.a.EmitData()
	c.Safepoints, c.Unflushed, c.NullChecks = slices.Clone(c.safepoints), slices.Clone(c.unflushed), slices.Clone(c.nullChecks)
	slices.SortFunc(c.Entries, func(a, b nmethod.Entry) int { return cmp.Compare(a.BCI, b.BCI) })
	return c.err
}

func (c *compiler) findBlocks() {
	code := c.body.Bytes
	c.blocks = append(c.blocks, make([]block, len(code)+1)...)
	c.blocks[0].isStart = true
	targets := make([]classfile.BCI, 0, 16)
	for bci := classfile.BCI(0); int(bci) < len(code); bci += classfile.BCI(bc.Length(code, bci)) {
		op := bc.Op(code[bci])
		if op == bc.Astore0 || (op == bc.Astore || op == bc.Wide) && bc.Decode(code, bci).Local == 0 {
			c.receiverIsFixed = false
		}
		if op.IsBranch() || op.IsSwitch() {
			in := bc.Decode(code, bci)
			targets = in.AppendTargets(targets[:0], code)
			for _, target := range targets {
				b := &c.blocks[target]
				b.isStart, b.isLoopHeader = true, b.isLoopHeader || target <= bci
				b.isEntry = b.isLoopHeader
			}
		}
	}
	for _, h := range c.body.Handlers {
		c.blocks[h.Target].isStart, c.blocks[h.Target].isEntry = true, true
	}
}

// getLabel returns the label of the block at target, which is now known to be reachable.
// The operands must be in their slots.
func (c *compiler) getLabel(target classfile.BCI) asm.Label {
	b := &c.blocks[target]
	if b.label == 0 {
		b.label, b.depth = c.a.NewLabel(), int32(len(c.stack))
		c.worklist = append(c.worklist, target)
	}
	return b.label
}

// emitBlocks emits the reachable blocks in bytecode order, and then those that only
// a later block has shown to be reachable.
func (c *compiler) emitBlocks() {
	c.getLabel(0)
	for _, h := range c.body.Handlers {
		b := &c.blocks[h.Target]
		b.label, b.depth = cmp.Or(b.label, c.a.NewLabel()), 1
	}
	for bci := range classfile.BCI(len(c.body.Bytes)) {
		if c.blocks[bci].label != 0 {
			c.emitBlocksFrom(bci)
		}
	}
	for len(c.worklist) > 0 {
		start := c.worklist[len(c.worklist)-1]
		c.worklist = c.worklist[:len(c.worklist)-1]
		c.emitBlocksFrom(start)
	}
}

// emitBlocksFrom emits the block at bci and those that it falls through to, up to one that has been emitted.
func (c *compiler) emitBlocksFrom(bci classfile.BCI) {
	for b := &c.blocks[bci]; !c.a.IsBound(b.label); b = &c.blocks[bci] {
		c.startBlock(bci, b)
		for {
			c.in = bc.Decode(c.body.Bytes, bci)
			c.hasTrapState = false
			start := c.a.Len()
			c.emitInstruction()
			c.annotateInstruction(start)
			if !c.in.Op.FallsThrough() {
				return
			}
			bci = c.in.Next
			if c.blocks[bci].isStart {
				break
			}
		}
		c.flush()
		next := c.getLabel(bci)
		if c.a.IsBound(next) {
			c.a.Jump(next)
		}
	}
}

func (c *compiler) startBlock(bci classfile.BCI, b *block) {
	c.a.Bind(b.label)
	c.annotateHandler(bci)
	c.resetStack(int(b.depth))
	if b.isEntry {
		c.Entries = append(c.Entries, nmethod.Entry{BCI: bci, PC: uint32(c.a.Len())})
	}
	if b.isLoopHeader {
		c.in.BCI = bci
		slow, resume := c.addSlowPath(c.newSafepoint(nmethod.Poll, nmethod.Reexecute), nil, nil)
		c.a.Poll(slow)
		c.a.Bind(resume)
		c.emitTierCounter(profile.Backedges, c.periods.Loops, nmethod.HotLoop)
	}
}

func (c *compiler) emitPrologue() {
	a := c.a
	a.Prologue(c.FrameSize, true)
	if a.Listing {
		c.annotateBytecode(trace.MethodEntryBCI)
	}
	slot := 0
	for n, kind := range c.body.Params {
		a.Move(asm.WidthOf(kind), getSlot(slot), masm.Arg(n))
		slot += kind.Slots()
	}
	if c.Method.IsSynchronized() {
		lock := masm.Arg(0)
		if c.Method.IsStatic() {
			lock = dereference(c.Method.Class.Mirror)
		}
		a.Move(asm.W32, frameLock, lock)
		c.emitLock(frameLock, nmethod.Reexecute)
	}
	c.emitTierCounter(profile.Invocations, c.periods.Calls, nmethod.HotMethod)
}

var frameLock = masm.Mem(masm.StackPointer, layout.FrameLock)

// emitTierCounter increments the method's counter at offset, and calls service at each
// multiple of period. The operands must be in their slots.
func (c *compiler) emitTierCounter(offset int, period uint32, service nmethod.Service) {
	counter := masm.At(c.profile.Base.Plus(offset))
	c.a.Increment(counter)
	if period > 0 {
		slow, resume := c.addSlowPath(c.newSafepoint(service, nmethod.Reexecute), nil, nil)
		c.a.BranchIfAllClear(asm.W32, counter, int64(period-1), slow)
		c.a.Bind(resume)
	}
}

// getProfileWord returns the word at offset in the profile of the current instruction.
func (c *compiler) getProfileWord(offset int) masm.Operand {
	return masm.At(c.profile.Site(c.in.BCI).Plus(offset))
}

func (c *compiler) emitInstruction() {
	in := &c.in
	switch op := in.Op; {
	case op == bc.Nop:
	case op == bc.Const:
		c.push(operand{storage: constant, kind: in.Kind, value: in.Value})
	case op == bc.Ldc:
		c.emitLoadConstant()
	case op.IsLoad():
		c.push(operand{storage: inSlot, kind: in.Kind, value: int64(in.Local)})
	case op.IsStore():
		c.emitStoreLocal()
	case op == bc.Iinc:
		c.spillAliasesOf(in.Local)
		c.a.Binary(asm.Add, asm.W32, getSlot(in.Local), getSlot(in.Local), masm.Imm(in.Value))
	case op.IsShuffle():
		c.emitShuffle(op.Shuffle())
	case op.IsArrayLoad():
		c.emitLoadElement()
	case op.IsArrayStore():
		c.emitStoreElement()
	case op >= bc.Iadd && op <= bc.Lxor && asm.IsFloating(in.Kind):
		c.emitFloatArithmetic()
	case op >= bc.Iadd && op <= bc.Lxor:
		c.emitIntegerArithmetic()
	case op >= bc.I2l && op <= bc.I2s:
		c.emitConversion()
	case op >= bc.Lcmp && op <= bc.Dcmpg:
		c.emitComparison()
	case op.IsBranch():
		c.emitBranch()
	case op.IsSwitch():
		c.emitSwitch()
	case op.IsReturn():
		c.emitReturn()
	case op >= bc.Getstatic && op <= bc.Putfield:
		c.emitFieldAccess()
	case op.IsInvoke():
		c.emitInvoke()
	case op == bc.Arraylength:
		c.emitGetField(classfile.Int, asm.Plain, layout.ArrayLength)
	case op == bc.Checkcast || op == bc.Instanceof:
		c.emitTypeTest()
	case op == bc.Monitorenter || op == bc.Monitorexit:
		c.emitMonitor()
	case op == bc.Athrow:
		c.emitThrow()
	default:
		c.emitAllocation()
	}
}
