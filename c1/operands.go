package c1

import (
	"math/bits"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/arch"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// operandStack models the operand stack at compile time, with an entry for each slot. Pushing
// a constant or a local emits nothing: the instruction that pops it uses it directly.
// Floating-point values are held as their bits, in general registers.
type operandStack struct {
	stack         []operand
	flushedCount  int              // the entries below this index are known to be in their home slots
	freeRegisters arch.RegisterSet // a subset of masm.OperandStackRegisters
}

type storage uint8

const (
	secondSlot storage = iota // of a long or a double
	inSlot                    // value is the operand's home slot, or the slot of the local that it aliases
	inRegister                // value is the register
	constant                  // value is the bits
)

type operand struct {
	storage storage
	kind    classfile.Kind // Long, the widest, if it is not known
	value   int64
}

// The temporaries. They hold nothing between bytecodes.
var (
	temp0, temp1, temp2    = masm.R(masm.Temp0), masm.R(masm.Temp1), masm.R(masm.Temp2)
	scratch, scratch2      = masm.R(masm.Scratch), masm.R(masm.Scratch2)
	floatTemp0, floatTemp1 = masm.GetRegister(arch.FirstFloatRegister), masm.GetRegister(arch.FirstFloatRegister + 1)
)

func getSlotOffset(slot int) int { return layout.FrameSlots + layout.SlotSize*slot }

func getSlot(slot int) masm.Operand { return masm.Mem(masm.StackPointer, int32(getSlotOffset(slot))) }

// dereference returns the memory in which a global handle holds its reference.
func dereference(h heap.Handle) masm.Operand { return masm.At(mem.Addr(h)) }

// toMachine returns the register, immediate or memory that o is in.
func (o operand) toMachine() masm.Operand {
	switch o.storage {
	case inRegister:
		return masm.R(masm.Reg(o.value))
	case constant:
		return masm.Imm(o.value)
	}
	return getSlot(int(o.value))
}

// getHomeSlot returns the slot in which the interpreter would keep stack entry n.
func (c *compiler) getHomeSlot(n int) int { return c.body.MaxLocals + n }

func (c *compiler) isFlushed(n int) bool {
	o := c.stack[n]
	return o.storage == secondSlot || o.storage == inSlot && int(o.value) == c.getHomeSlot(n)
}

// resetStack sets the stack to depth entries, each in its home slot.
func (c *compiler) resetStack(depth int) {
	c.stack, c.flushedCount, c.freeRegisters = c.stack[:0], depth, masm.OperandStackRegisters
	for n := range depth {
		c.stack = append(c.stack, operand{storage: inSlot, kind: classfile.Long, value: int64(c.getHomeSlot(n))})
	}
}

func (c *compiler) push(o operand) {
	c.stack = append(c.stack, o)
	if o.kind.Slots() == 2 {
		c.stack = append(c.stack, operand{})
	}
}

// pushFrom copies the value in src to a new register, and pushes that.
func (c *compiler) pushFrom(kind classfile.Kind, src masm.Operand) {
	r := c.allocateRegister()
	c.push(operand{storage: inRegister, kind: kind.OnStack(), value: int64(r)})
	c.a.MoveValue(kind, masm.R(r), src)
}

// peek returns the operand that starts depth slots below the top. The top slot has depth 1.
func (c *compiler) peek(depth int) masm.Operand { return c.stack[len(c.stack)-depth].toMachine() }

// peekRegister is peek for an int or a reference that must be in a register: its own, or else temp.
func (c *compiler) peekRegister(depth int, temp masm.Reg) masm.Reg {
	if o := c.stack[len(c.stack)-depth]; o.storage == inRegister && o.kind != classfile.Long {
		return masm.Reg(o.value)
	}
	c.a.Move(asm.W32, masm.R(temp), c.peek(depth)) // also clears the upper half, if the kind was not known
	return temp
}

// drop pops slots. Their registers become free, but keep their values until the next push.
func (c *compiler) drop(slots int) {
	for _, o := range c.stack[len(c.stack)-slots:] {
		if o.storage == inRegister {
			c.freeRegisters |= 1 << o.value
		}
	}
	c.stack = c.stack[:len(c.stack)-slots]
	c.flushedCount = min(c.flushedCount, len(c.stack))
}

func (c *compiler) pop(kind classfile.Kind) masm.Operand {
	o := c.peek(kind.Slots())
	c.drop(kind.Slots())
	return o
}

// popInto pops a value into a temporary of either register class.
func (c *compiler) popInto(kind classfile.Kind, temp masm.Operand) {
	src := c.pop(kind)
	if src.IsImm() && !temp.IsReg() { // by way of a general register, so that the code needs no constant pool
		c.a.Move(asm.WidthOf(kind), scratch, src)
		src = scratch
	}
	c.a.MoveValue(kind, temp, src)
}

// popRightOperand pops the second operand of an integer operation. A constant that needs
// more than 32 bits is loaded into Temp1.
func (c *compiler) popRightOperand(kind classfile.Kind) masm.Operand {
	o := c.pop(kind)
	if o.IsImm() && !o.IsImm32() {
		c.a.Move(asm.WidthOf(kind), temp1, o)
		return temp1
	}
	return o
}

// allocateRegister returns a free register. If there is none, it spills the deepest operand that has one.
func (c *compiler) allocateRegister() masm.Reg {
	for n := 0; c.freeRegisters == 0; n++ {
		if c.stack[n].storage == inRegister {
			c.spill(n)
		}
	}
	r := bits.TrailingZeros64(uint64(c.freeRegisters))
	c.freeRegisters &^= 1 << r
	return masm.Reg(r)
}

// spill moves stack entry n to its home slot. It changes no register but Scratch2.
func (c *compiler) spill(n int) {
	if c.isFlushed(n) {
		return
	}
	o, home := &c.stack[n], c.getHomeSlot(n)
	c.a.Move(asm.WidthOf(o.kind), getSlot(home), o.toMachine())
	if o.storage == inRegister {
		c.freeRegisters |= 1 << o.value
	}
	o.storage, o.value = inSlot, int64(home)
	c.hasTrapState = false
}

// flush moves all operands to their home slots.
func (c *compiler) flush() { c.flushBelow(0) }

// flushBelow is flush for all but the top slots.
func (c *compiler) flushBelow(topSlots int) {
	for ; c.flushedCount < len(c.stack)-topSlots; c.flushedCount++ {
		c.spill(c.flushedCount)
	}
}

// spillAliasesOf spills the operands that still refer to a local, which is about to be overwritten.
func (c *compiler) spillAliasesOf(local int) {
	for n, o := range c.stack {
		if o.storage == inSlot && o.value == int64(local) {
			c.spill(n)
		}
	}
}

func (c *compiler) emitStoreLocal() {
	value := c.pop(c.in.Kind)
	c.spillAliasesOf(c.in.Local)
	c.a.Move(asm.WidthOf(c.in.Kind), getSlot(c.in.Local), value)
}

// emitShuffle compiles pop, swap and the dup family. Constants and aliases of locals need
// no code. Every other operand is copied through a temporary.
func (c *compiler) emitShuffle(s bc.Shuffle) {
	temps := [...]masm.Reg{masm.Temp0, masm.Temp1, masm.Temp2, masm.Temp3}
	var popped [len(temps)]operand
	base, unchanged := len(c.stack)-s.Pops, 0
	for unchanged < min(s.Pops, len(s.Pushes)) && int(s.Pushes[unchanged]) == unchanged {
		unchanged++
	}
	for n := range popped[:s.Pops] {
		o := c.stack[base+n]
		if len(s.Pushes) > 0 && (o.storage == inRegister || o.storage == inSlot && o.value >= int64(c.body.MaxLocals)) {
			c.a.Move(asm.WidthOf(o.kind), masm.R(temps[n]), o.toMachine())
			o.storage = inRegister
		}
		popped[n] = o
	}
	c.drop(s.Pops - unchanged)
	for _, n := range s.Pushes[unchanged:] {
		o := popped[n]
		if o.storage == inRegister {
			o.value = int64(c.allocateRegister())
			c.a.Move(asm.W64, o.toMachine(), masm.R(temps[n]))
		}
		c.stack = append(c.stack, o)
	}
}
