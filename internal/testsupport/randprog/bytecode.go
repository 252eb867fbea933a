package randprog

import (
	"encoding/binary"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

// The locals of a generated run method.
const (
	round           = 1
	blockBudget     = 2
	ints            = 3  // three of them
	hash            = 6  // a long
	locks           = 8  // two nodes
	lockCounts      = 10 // how often each of those is locked
	node            = 12
	returnAddresses = 13 // of two subroutines
	retypedLocal    = 15 // changes its type
	localCount      = 17
)

const nodeClass = "Kit$Node"

// A label identifies a bytecode offset.
type label int

// A methodAssembler writes one method whose blocks jump anywhere. All begin with the same
// values on the operand stack.
type methodAssembler struct {
	random
	class        *classtest.Class
	code         []byte
	labelOffsets []int
	jumps        map[int]label // by the position of the instruction
	handlers     [][3]label

	stack              []classfile.Kind
	blocks             []label
	subroutines        [2]label
	exit               label
	hasUnbalancedLocks bool // which keeps the method in the interpreter
}

// GenerateBytecode returns the class file of a program that javac would never write: it has
// irreducible loops, operands on the stack at their headers, subroutines, handlers that
// are jumped to, and monitors that are released out of order or in a loop of their own.
func GenerateBytecode(seed int) []byte {
	a := &methodAssembler{random: newRandom(seed, 1), class: classtest.New(classfile.Java5, FormatClassName(seed), "Kit"), jumps: map[int]label{}}
	a.class.Method(0, "<init>", "()V", a.class.Code(classfile.Code{
		MaxStack: 1, MaxLocals: 1, Bytes: classtest.Bytes(bc.Aload0, bc.Invokespecial, a.class.Ref("Kit", "<init>", "()V"), bc.Return),
	}))
	a.hasUnbalancedLocks = seed%20 == 0
	for range a.IntN(4) {
		a.stack = append(a.stack, pick(a.random, classfile.Int, classfile.Long, classfile.Double, classfile.Reference))
	}
	for range 2 + a.IntN(6) {
		a.blocks = append(a.blocks, a.newLabel())
	}
	a.exit, a.subroutines = a.newLabel(), [2]label{a.newLabel(), a.newLabel()}
	a.emitPrologue()
	for _, b := range a.blocks {
		a.bindLabel(b)
		a.emitBasicBlock()
	}
	a.emitEpilogue()
	for n := range a.subroutines {
		a.emitSubroutine(n)
	}
	a.class.Method(0, "run", "(I)J", a.class.Code(a.assembleCode()))
	return a.class.Build()
}

func (a *methodAssembler) emit(parts ...any) { a.code = append(a.code, classtest.Bytes(parts...)...) }
func (a *methodAssembler) bindLabel(l label) { a.labelOffsets[l] = len(a.code) }

func (a *methodAssembler) newLabel() label {
	a.labelOffsets = append(a.labelOffsets, len(a.code))
	return label(len(a.labelOffsets) - 1)
}

func (a *methodAssembler) emitJump(op bc.Op, to label) {
	a.jumps[len(a.code)] = to
	a.emit(op, int16(0))
}

// emitSkippable skips what body writes if the branch op is taken.
func (a *methodAssembler) emitSkippable(op bc.Op, body func()) {
	skip := a.newLabel()
	a.emitJump(op, skip)
	body()
	a.bindLabel(skip)
}

func (a *methodAssembler) assembleCode() classfile.Code {
	for at, to := range a.jumps {
		binary.BigEndian.PutUint16(a.code[at+1:], uint16(a.labelOffsets[to]-at))
	}
	code := classfile.Code{MaxStack: 16, MaxLocals: localCount, Bytes: a.code}
	for _, h := range a.handlers {
		at := func(i int) classfile.BCI { return classfile.BCI(a.labelOffsets[h[i]]) }
		code.Handlers = append(code.Handlers, classfile.Handler{Start: at(0), End: at(1), Target: at(2)})
	}
	return code
}

func (a *methodAssembler) pickIntLocal() int  { return ints + a.IntN(3) }
func (a *methodAssembler) pickNodeLocal() int { return pick(a.random, node, locks, locks+1) }
func (a *methodAssembler) pickBlock() label   { return pick(a.random, a.blocks...) }

func (a *methodAssembler) getNodeFieldRef() classfile.Index { return a.class.Ref(nodeClass, "i", "I") }

// emitNewNode keeps the uninitialized object on the stack across a branch.
func (a *methodAssembler) emitNewNode() {
	a.emit(bc.New, a.class.ClassRef(nodeClass), bc.Dup, bc.Iload, a.pickIntLocal())
	a.emitSkippable(a.emitTestOperands(), func() { a.emit(bc.Ineg) })
	a.emit(bc.AconstNull, bc.Invokespecial, a.class.Ref(nodeClass, "<init>", "(IL"+nodeClass+";)V"))
}

func (a *methodAssembler) emitPrologue() {
	a.emit(bc.Bipush, 10+a.IntN(40), bc.Istore, blockBudget, bc.Lconst1, bc.Lstore, hash)
	for i := range 3 {
		a.emit(bc.Iload, round, bc.Bipush, a.IntN(100), bc.Imul, bc.Istore, ints+i)
	}
	for i := range 2 {
		if a.isOneIn(3) {
			a.emit(bc.Getstatic, a.class.Ref("Kit", "shared", "L"+nodeClass+";"))
		} else {
			a.emitNewNode()
		}
		a.emit(bc.Dup, bc.Astore, node, bc.Astore, locks+i, bc.Iconst0, bc.Istore, lockCounts+i)
	}
	a.emitStackOperands()
	a.emitJump(a.emitTestOperands(), a.pickBlock())
}

func (a *methodAssembler) emitStackOperands() {
	for _, kind := range a.stack {
		switch kind {
		case classfile.Reference:
			a.emitNewNode()
		case classfile.Long:
			a.emit(bc.Lload, hash)
		case classfile.Double:
			a.emit(bc.Iload, a.pickIntLocal(), bc.I2d)
		default:
			a.emit(bc.Iload, a.pickIntLocal())
		}
	}
}

// emitTestOperands pushes operands, and returns the branch that takes them.
func (a *methodAssembler) emitTestOperands() bc.Op {
	if a.isOneIn(4) {
		a.emit(bc.Iload, round, bc.Bipush, a.pickLateRound())
		return pick(a.random, bc.IfIcmpeq, bc.IfIcmpne, bc.IfIcmplt)
	}
	a.emit(bc.Iload, pick(a.random, blockBudget, a.pickIntLocal()), bc.Bipush, 1+a.IntN(7), bc.Iand)
	return pick(a.random, bc.Ifeq, bc.Ifne)
}

// emitHashUpdate pops a long and adds it to the hash.
func (a *methodAssembler) emitHashUpdate() {
	a.emit(bc.Lload, hash, bc.Ldc2W, a.class.Entry(classfile.TagLong, int64(31)), bc.Lmul, bc.Ladd, bc.Lstore, hash)
}

func (a *methodAssembler) emitBasicBlock() {
	a.emit(bc.Iinc, blockBudget, -1, bc.Iload, blockBudget)
	a.emitJump(bc.Iflt, a.exit)
	start, mayThrow := a.newLabel(), a.isOneIn(3)
	for range 1 + a.IntN(4) {
		pick(a.random, a.emitArithmetic, a.emitArithmetic, a.emitStackUpdate, a.emitStackUpdate, a.emitNodeAccess, a.emitMonitorOperations, a.emitSubroutineCall)()
	}
	if mayThrow {
		a.emitThrow()
	}
	end := a.newLabel()
	a.emitJump(a.emitTestOperands(), a.pickBlock())
	a.emitJump(bc.Goto, a.pickBlock())
	if mayThrow {
		a.emitHandler(start, end)
	}
}

func (a *methodAssembler) emitArithmetic() {
	a.emit(bc.Iload, a.pickIntLocal(), bc.Iload, pick(a.random, round, blockBudget, a.pickIntLocal()))
	a.emit(pick(a.random, []bc.Op{bc.Swap}, []bc.Op{bc.DupX1, bc.Ixor}, []bc.Op{bc.Dup2, bc.Imul, bc.DupX2, bc.Pop, bc.Iadd}, []bc.Op{bc.Nop}))
	a.emit(pick(a.random, bc.Iadd, bc.Isub, bc.Imul, bc.Ixor, bc.Iushr), bc.Dup, bc.Istore, a.pickIntLocal())
	a.emit(pick(a.random,
		classtest.Bytes(bc.Istore, retypedLocal, bc.Iload, retypedLocal, bc.I2l),
		classtest.Bytes(bc.I2d, bc.Dstore, retypedLocal, bc.Dload, retypedLocal, bc.D2l),
		classtest.Bytes(bc.Aload, node, bc.Astore, retypedLocal+1, bc.I2l)))
	a.emitHashUpdate()
}

// emitStackUpdate changes the topmost of the values that stay on the stack.
func (a *methodAssembler) emitStackUpdate() {
	if len(a.stack) == 0 {
		return
	}
	switch a.stack[len(a.stack)-1] {
	case classfile.Reference:
		a.emit(bc.Aload, a.pickNodeLocal(), bc.Swap, bc.Astore, node)
	case classfile.Long:
		a.emit(bc.Lload, hash, bc.Dup2X2, bc.Lxor, bc.Lstore, hash)
	case classfile.Double:
		a.emit(bc.Iload, a.pickIntLocal(), bc.I2d, bc.Dadd)
	default:
		a.emit(bc.Iload, a.pickIntLocal(), bc.Swap, bc.Istore, a.pickIntLocal())
	}
}

func (a *methodAssembler) emitNodeAccess() {
	switch a.IntN(3) {
	case 0:
		a.emitNewNode()
		a.emit(bc.Astore, node)
	case 1:
		a.emit(bc.Aload, a.pickNodeLocal(), bc.Dup, bc.Getfield, a.getNodeFieldRef(), bc.Iload, a.pickIntLocal(), bc.Iadd, bc.Putfield, a.getNodeFieldRef())
	default:
		a.emit(bc.Iload, round, bc.Bipush, a.pickLateRound())
		a.emitSkippable(bc.IfIcmpne, func() {
			a.emit(bc.Aload, a.pickNodeLocal(), bc.Invokestatic, a.class.Ref("java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z"), bc.I2l)
			a.emitHashUpdate()
		})
	}
}

func (a *methodAssembler) emitLock(n int) {
	a.emit(bc.Aload, locks+n, bc.Monitorenter, bc.Iinc, lockCounts+n, 1)
}
func (a *methodAssembler) emitUnlock(n int) {
	a.emit(bc.Aload, locks+n, bc.Monitorexit, bc.Iinc, lockCounts+n, -1)
}

func (a *methodAssembler) emitMonitorOperations() {
	switch n, form := a.IntN(2), a.IntN(4); {
	case form == 0 && a.hasUnbalancedLocks:
		a.emitLock(n)
	case form == 1 && a.hasUnbalancedLocks:
		a.emit(bc.Iload, lockCounts+n)
		a.emitSkippable(bc.Ifeq, func() { a.emitUnlock(n) })
	default: // released in the order of acquisition
		a.emitLock(n)
		a.emitLock(1 - n)
		a.emitUnlock(n)
		a.emitNodeAccess()
		a.emitUnlock(1 - n)
	}
}

func (a *methodAssembler) emitSubroutineCall() { a.emitJump(bc.Jsr, a.subroutines[0]) }

// emitSubroutine emits subroutine n. Subroutine 0 may call subroutine 1.
func (a *methodAssembler) emitSubroutine(n int) {
	a.bindLabel(a.subroutines[n])
	a.emit(bc.Astore, returnAddresses+n)
	a.emitSkippable(a.emitTestOperands(), a.emitArithmetic)
	if n == 0 && a.isOneIn(2) {
		a.emitJump(bc.Jsr, a.subroutines[1])
	}
	a.emit(bc.Ret, returnAddresses+n)
}

// emitThrow emits code that throws in some executions.
func (a *methodAssembler) emitThrow() {
	switch a.IntN(3) {
	case 0:
		a.emit(bc.Iload, a.pickIntLocal(), bc.Iload, pick(a.random, round, blockBudget), bc.Bipush, pick(a.random, 3, a.pickLateRound()), bc.Isub, bc.Idiv, bc.Istore, a.pickIntLocal())
	case 1:
		a.emitSkippable(a.emitTestOperands(), func() { a.emit(bc.AconstNull, bc.Athrow) })
	default:
		if a.hasUnbalancedLocks {
			a.emitSkippable(a.emitTestOperands(), func() { a.emitUnlock(a.IntN(2)) }) // which it may not hold
		} else {
			a.emitArithmetic()
		}
	}
}

// emitHandler emits a handler that jumps back to a block, unless it jumps to itself.
func (a *methodAssembler) emitHandler(start, end label) {
	handler := a.newLabel()
	a.handlers = append(a.handlers, [3]label{start, end, handler})
	a.emit(bc.Invokestatic, a.class.Ref("Kit", "hash", "(Ljava/lang/Object;)J"))
	a.emitHashUpdate()
	if a.isOneIn(3) {
		a.emit(bc.Iinc, blockBudget, -1, bc.Iload, blockBudget, bc.Iconst3, bc.Iand)
		a.emitSkippable(bc.Ifne, func() {
			a.emit(bc.AconstNull)
			a.emitJump(bc.Goto, handler)
		})
	}
	a.emitStackOperands()
	a.emitJump(bc.Goto, a.pickBlock())
}

func (a *methodAssembler) emitEpilogue() {
	a.bindLabel(a.exit)
	for i := range a.stack {
		a.emit(map[classfile.Kind][]byte{
			classfile.Reference: classtest.Bytes(bc.Getfield, a.getNodeFieldRef(), bc.I2l), classfile.Int: {byte(bc.I2l)}, classfile.Double: {byte(bc.D2l)},
		}[a.stack[len(a.stack)-1-i]])
		a.emitHashUpdate()
	}
	for n := 0; n < 2 && a.hasUnbalancedLocks; n++ {
		again := a.newLabel()
		a.emit(bc.Iload, lockCounts+n)
		a.emitSkippable(bc.Ifle, func() {
			a.emitUnlock(n)
			a.emitJump(bc.Goto, again)
		})
	}
	a.emit(bc.Aload, a.pickNodeLocal(), bc.Getfield, a.getNodeFieldRef(), bc.Iload, a.pickIntLocal(), bc.Iadd, bc.I2l, bc.Lload, hash, bc.Ladd, bc.Lreturn)
}
