package c1

import (
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/nmethod"
)

func (c *compiler) emitAllocation() {
	a, op := c.a, c.in.Op
	c.flush()
	table, size := temp2, 0
	if class, err := c.Resolver.Allocated(c.Method.Version, &c.in); err == nil && c.IsReady(class) {
		table, size = masm.Table(class.Table), class.Size
	} else {
		c.emitLazyResolution(masm.Temp2)
	}
	service, length, dimensions := nmethod.NewInstance, masm.Imm(0), 0
	switch op {
	case bc.Multianewarray:
		service, length, dimensions = nmethod.NewMultiArray, masm.Imm(c.in.Value), int(c.in.Value)
	case bc.Newarray, bc.Anewarray:
		service, length, dimensions = nmethod.NewArray, c.peek(1), 1
	}
	slow, resume := c.addSlowPath(c.newSafepoint(service, nmethod.Reexecute), func() {
		a.Move(asm.W32, scratch, table)
		a.Move(asm.W32, scratch2, length)
	}, func() { a.Move(asm.W32, temp0, scratch) })
	switch op {
	case bc.New:
		a.Allocate(masm.Temp0, table, size, slow)
	case bc.Multianewarray:
		for n := range dimensions {
			a.Move(asm.W32, masm.BufferedArg(n), c.peek(dimensions-n))
		}
		a.Jump(slow)
	case bc.Anewarray:
		a.AllocateArray(masm.Temp0, table, length, classfile.Reference.Log2Size(), slow)
	default:
		a.AllocateArray(masm.Temp0, table, length, c.in.Kind.Log2Size(), slow)
	}
	a.Bind(resume)
	a.Barrier(asm.StoreStore) // no thread may see the object before its header
	c.drop(dimensions)
	c.pushFrom(classfile.Reference, temp0)
}

// emitTypeTest compiles checkcast and instanceof. A null operand passes before the type is resolved (JVMS 6.5).
func (c *compiler) emitTypeTest() {
	a := c.a
	class, err := c.Resolver.Class(c.Method.Version, c.in.Index)
	if err != nil {
		c.flush() // emitLazyResolution would flush only on the path of a non-null operand
	}
	done := a.NewLabel()
	a.Move(asm.W32, temp1, c.peek(1))
	c.emitTypeProfile(done)

	super, displaySlot := temp2, int32(0)
	if err != nil {
		c.emitLazyResolution(masm.Temp2)
	} else {
		super, displaySlot = masm.Table(class.Table), int32(class.DisplaySlot())
	}
	displayEntry := masm.Mem(masm.Temp0, displaySlot)
	switch {
	case c.in.Op == bc.Checkcast && displaySlot != 0:
		c.trapIf(asm.NotEqual, displayEntry, super, profile.ClassCheck)
	case c.in.Op == bc.Checkcast:
		c.trapIfNotSubtype(temp0, super, profile.ClassCheck)
	case displaySlot != 0:
		a.SetIf(asm.Equal, asm.W32, masm.Temp1, displayEntry, super)
	default:
		a.SelectIfSubtype(masm.Temp1, temp0, super, 1, 0)
	}
	a.Bind(done)
	if c.in.Op == bc.Instanceof {
		c.drop(1)
		c.pushFrom(classfile.Int, temp1) // for a null operand, still that operand: 0
	}
}

// emitTypeProfile counts the class of the object in Temp1, and leaves its table in Temp0.
// If the object is null, it records that and branches to isNull.
func (c *compiler) emitTypeProfile(isNull asm.Label) {
	a, site := c.a, c.profile.Site(c.in.BCI)
	counted, nullSeen := a.NewLabel(), c.getProfileWord(profile.NullSeen)
	a.BranchIfZero(asm.W32, temp1, a.Cold(func() {
		a.Move(asm.W32, nullSeen, masm.Imm(1))
		a.Jump(isNull)
	}))
	a.Move(asm.W32, temp0, a.Field(masm.Temp1, layout.ObjectClass))
	a.BranchIf(asm.NotEqual, asm.W32, temp0, c.getProfileWord(profile.RowClass), a.Cold(func() {
		a.Move(asm.W32, scratch, masm.Address(site))
		a.Move(asm.W32, scratch2, temp0)
		a.CallStub(a.Stubs.CountClass, "count_class")
		a.Jump(counted)
	}))
	a.Increment(c.getProfileWord(profile.RowCount))
	a.Bind(counted)
}
