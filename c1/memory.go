package c1

import (
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/arch/asm"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

func (c *compiler) emitLoadConstant() {
	pool, index := c.Method.Pool(), c.in.Index
	kind := pool.ConstantKind(index)
	if kind != classfile.Reference && pool.Tag(index) != classfile.TagDynamic {
		c.push(operand{storage: constant, kind: kind, value: signExtend(kind, pool.Bits(index))})
		return
	}
	value := masm.Mem(masm.Temp0, 0)
	if address, ok := c.Resolver.FindConstantAddress(c.Method.Version, index); ok {
		value = masm.At(address)
	} else {
		c.emitLazyResolution(masm.Temp0)
	}
	c.pushFrom(kind, value)
}

func signExtend(kind classfile.Kind, bits uint64) int64 {
	if kind.Slots() == 1 {
		return int64(int32(bits))
	}
	return int64(bits)
}

// getLoadOrder returns the order of a load of field. A field that is nil is unresolved, and may be volatile.
func getLoadOrder(field *model.Field) asm.Order {
	if field == nil || field.IsVolatile() {
		return asm.Acquire
	}
	return asm.Plain
}

// getStoreOrder is getLoadOrder for a store.
func getStoreOrder(field *model.Field) asm.Order {
	if field == nil || field.IsVolatile() {
		return asm.Release
	}
	return asm.Plain
}

func (c *compiler) emitFieldAccess() {
	a, op := c.a, c.in.Op
	isStatic, isStore := op <= bc.Putstatic, op == bc.Putstatic || op == bc.Putfield
	field, err := c.Resolver.Field(c.Method, op, c.in.Index)
	if err != nil || isStatic && !c.IsReady(field.Class) {
		field = nil
	}
	if field != nil && op == bc.Getfield {
		c.emitGetField(field.Kind, getLoadOrder(field), field.Offset)
		return
	}

	kind := classfile.KindOf(c.Method.Pool().Descriptor(c.in.Index))
	var volatileFlag masm.Operand
	if field == nil {
		volatileFlag = c.emitLazyResolution(masm.Temp2)
	}
	slots := 0 // that the instruction pops
	if isStore {
		slots = kind.Slots()
		c.loadValueToStore(kind)
	}
	var address masm.Operand
	if isStatic {
		address = getStaticAddress(field)
	} else {
		slots++
		address = c.getInstanceAddress(field, slots)
	}
	if !isStore {
		a.Load(kind, getLoadOrder(field), temp1, address)
		c.drop(slots)
		c.pushFrom(kind, temp1)
		return
	}
	a.Store(kind, getStoreOrder(field), address, temp1)
	c.drop(slots)
	if kind == classfile.Reference && !isStatic {
		a.MarkCard(address)
	}
	c.emitBarriersAfterStore(field, volatileFlag)
}

// getStaticAddress returns the memory of a static field. If field is nil, its address is in Temp2.
func getStaticAddress(field *model.Field) masm.Operand {
	if field == nil {
		return masm.Mem(masm.Temp2, 0)
	}
	return masm.At(mem.Addr(field.Offset))
}

// getInstanceAddress returns the memory of a field of the object at depth, for the next
// instruction to access. If field is nil, its offset is in Temp2.
func (c *compiler) getInstanceAddress(field *model.Field, depth int) masm.Operand {
	object := c.peekRegister(depth, masm.Temp0)
	if field == nil {
		c.emitNullCheck(object)
		return c.a.Element(object, masm.Temp2, 1, 0)
	}
	return c.getCheckedField(object, depth, field.Offset)
}

// emitBarriersAfterStore completes a store to field. If field is nil, the word volatileFlag
// says at run time whether it is volatile.
func (c *compiler) emitBarriersAfterStore(field *model.Field, volatileFlag masm.Operand) {
	a := c.a
	// A final field's value must be visible before a reference to its object is (JLS 17.5).
	if c.in.Op == bc.Putfield && (field == nil || field.Flags.Has(classfile.AccFinal)) {
		a.Barrier(asm.StoreStore)
	}
	if field == nil {
		notVolatile := a.NewNearLabel()
		a.BranchIfZero(asm.W32, volatileFlag, notVolatile)
		a.Barrier(asm.AfterVolatileStore)
		a.Bind(notVolatile)
	} else if field.IsVolatile() {
		a.Barrier(asm.AfterVolatileStore)
	}
}

// loadValueToStore copies the top operand to Temp1.
func (c *compiler) loadValueToStore(kind classfile.Kind) {
	c.a.Move(asm.WidthOf(kind), temp1, c.peek(kind.Slots()))
	if kind == classfile.Boolean {
		c.emitNarrowing(kind, temp1)
	}
}

// emitGetField replaces the object on top of the stack by its field at offset.
func (c *compiler) emitGetField(kind classfile.Kind, order asm.Order, offset int) {
	object := c.peekRegister(1, masm.Temp0)
	c.a.Load(kind, order, temp1, c.getCheckedField(object, 1, offset))
	c.drop(1)
	c.pushFrom(kind, temp1)
}

// emitRangeCheck checks the array and the index that are below the top valueSlots, and returns their registers.
func (c *compiler) emitRangeCheck(valueSlots int) (array, index masm.Reg) {
	array, index = c.peekRegister(valueSlots+2, masm.Temp0), c.peekRegister(valueSlots+1, masm.Temp2)
	length := c.getCheckedField(array, valueSlots+2, layout.ArrayLength)
	c.trapIf(asm.AboveEqual, masm.R(index), length, profile.RangeCheck)
	return array, index
}

func (c *compiler) emitLoadElement() {
	kind := c.in.Kind
	array, index := c.emitRangeCheck(0)
	c.a.Load(kind, asm.Plain, temp1, c.a.Element(array, index, kind.Size(), layout.ArrayData))
	c.drop(2)
	c.pushFrom(kind, temp1)
}

func (c *compiler) emitStoreElement() {
	a, kind := c.a, c.in.Kind
	array, index := c.emitRangeCheck(kind.Slots())
	c.loadValueToStore(kind)
	store := a.NewNearLabel()
	switch kind {
	case classfile.Reference:
		a.BranchIfZero(asm.W32, temp1, store)
		a.Move(asm.W32, scratch2, a.Field(array, layout.ObjectClass))
		c.trapIfNotSubtype(a.Field(masm.Temp1, layout.ObjectClass), masm.Mem(masm.Scratch2, layout.ClassElement), profile.ArrayCheck)
	case classfile.Byte: // bastore also stores to boolean arrays
		booleanArray := masm.Table(c.Resolver.PrimitiveArray(classfile.Boolean).Table)
		a.BranchIf(asm.NotEqual, asm.W32, a.Field(array, layout.ObjectClass), booleanArray, store)
		c.emitNarrowing(classfile.Boolean, temp1)
	}
	a.Bind(store)
	element := a.Element(array, index, kind.Size(), layout.ArrayData)
	a.Store(kind, asm.Plain, element, temp1)
	if kind == classfile.Reference {
		a.MarkCard(element)
	}
	c.drop(kind.Slots() + 2)
}
