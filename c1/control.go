package c1

import (
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/nmethod"
)

// conditions is indexed by the relation of a branch bytecode.
var conditions = [...]asm.Condition{asm.Equal, asm.NotEqual, asm.Less, asm.GreaterEqual, asm.Greater, asm.LessEqual}

func (c *compiler) emitBranch() {
	a := c.a
	if c.in.Op == bc.Goto {
		c.flush()
		a.Jump(c.getLabel(c.in.Target))
		return
	}
	relation, operandCount := c.in.Op.Relation()
	y := masm.Imm(0)
	if operandCount == 2 {
		y = c.pop(classfile.Int)
	}
	x := c.pop(classfile.Int)
	c.flush() // writes only slots below those of x and y
	if x.IsImm() || x.IsMem() && y.IsMem() {
		a.Move(asm.W32, temp0, x)
		x = temp0
	}
	notTaken := a.NewNearLabel()
	a.BranchIf(conditions[relation].Negate(), asm.W32, x, y, notTaken)
	a.Increment(c.getProfileWord(profile.Taken))
	a.Jump(c.getLabel(c.in.Target))
	a.Bind(notTaken)
	a.Increment(c.getProfileWord(profile.NotTaken))
}

func (c *compiler) emitSwitch() {
	c.popInto(classfile.Int, temp0)
	c.flush()
	cases, defaultTarget := bc.Switch(c.body.Bytes, c.in.BCI)
	labels := make([]masm.SwitchCase, len(cases))
	for n, k := range cases {
		labels[n] = masm.SwitchCase{Key: k.Key, Target: c.addCountingEdge(profile.CaseCounter(n), k.Target)}
	}
	c.a.Switch(masm.Temp0, labels, c.addCountingEdge(0, defaultTarget))
}

// addCountingEdge returns the label of cold code that increments the current instruction's
// counter at offset, and jumps to target.
func (c *compiler) addCountingEdge(offset int, target classfile.BCI) asm.Label {
	a, counter, label := c.a, c.getProfileWord(offset), c.getLabel(target)
	return a.Cold(func() {
		a.Increment(counter)
		a.Jump(label)
	})
}

func (c *compiler) emitReturn() {
	if c.Method.IsSynchronized() {
		c.a.Unlock(frameLock, c.addTrap(profile.Unhandled))
	}
	if kind := c.body.Result; kind != classfile.Void {
		c.popInto(kind, masm.R(masm.Result))
		c.emitNarrowing(kind, masm.R(masm.Result))
	}
	c.a.Epilogue(c.FrameSize)
}

func (c *compiler) emitThrow() {
	c.a.Move(asm.W32, scratch, c.peek(1))
	c.emitNullCheck(masm.Scratch)
	c.drop(len(c.stack))
	c.callRuntime(c.newSafepoint(nmethod.Throw, nmethod.Reexecute))
}

func (c *compiler) emitMonitor() {
	object := c.peekRegister(1, masm.Temp0)
	c.emitNullCheck(object)
	if c.in.Op == bc.Monitorexit {
		c.a.Unlock(masm.R(object), c.addTrap(profile.Unhandled))
		c.drop(1)
		return
	}
	c.drop(1)
	c.flush()
	c.emitLock(masm.R(object), nmethod.After)
}

func (c *compiler) emitLock(object masm.Operand, mode nmethod.Resume) {
	slow, resume := c.addSlowPath(c.newSafepoint(nmethod.MonitorEnter, mode), nil, nil)
	c.a.Lock(object, slow)
	c.a.Bind(resume)
}
