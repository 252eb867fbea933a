package masm

import (
	"reflect"

	"gvm/classfile"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/profile"
	"gvm/internal/library/fastmath"
	"gvm/internal/library/fdlibm"
	"gvm/internal/memory/layout"
)

// portableIntrinsics are the intrinsic stubs that need only the macro assembler.
var portableIntrinsics = map[layout.IntrinsicStub]func(*Assembler){
	layout.CheckedCopy:   (*Assembler).emitCheckedCopy,
	layout.CountReceiver: (*Assembler).emitCountReceiver,
}

// HasIntrinsicStub reports whether stub is implemented for the target's processor.
func (t *Target) HasIntrinsicStub(stub layout.IntrinsicStub) bool {
	return stub >= layout.FirstMathStub || portableIntrinsics[stub] != nil || t.hasMachineIntrinsic(stub)
}

// PrepareIntrinsicStub assembles stub, unless that has been done. Most programs need few of them.
func (t *Target) PrepareIntrinsicStub(stub layout.IntrinsicStub) error {
	t.intrinsicsLock.Lock()
	defer t.intrinsicsLock.Unlock()
	if t.intrinsics[stub] != 0 {
		return nil
	}
	a := NewAssembler(t)
	return a.writeStubs([]stubDefinition{{stub.Name(), &t.intrinsics[stub], func() { a.emitIntrinsicStub(stub) }}})
}

// CallIntrinsicStub calls a stub that has been prepared.
func (a *Assembler) CallIntrinsicStub(stub layout.IntrinsicStub) {
	a.CallStub(a.intrinsics[stub], "intrinsic "+stub.Name())
}

func (a *Assembler) emitIntrinsicStub(stub layout.IntrinsicStub) {
	switch emit := portableIntrinsics[stub]; {
	case emit != nil:
		emit(a)
	case stub >= layout.FirstMathStub:
		a.emitGoCall(listMathFunctions()[stub-layout.FirstMathStub])
	default:
		a.emitMachineIntrinsic(stub)
	}
}

// listMathFunctions returns the entry points of the Go functions for layout.MathStubs, in that order.
//
// These are the only Go functions that generated code calls directly, because a transition costs
// several times as much as a logarithm. That is sound only for pure arithmetic: the functions
// never allocate, panic or enter Go's runtime, so they need nothing of a goroutine but a stack limit.
func listMathFunctions() [len(layout.MathStubs)]uintptr {
	unary := func(f func(float64) float64) uintptr { return reflect.ValueOf(f).Pointer() }
	binary := func(f func(float64, float64) float64) uintptr { return reflect.ValueOf(f).Pointer() }
	return [...]uintptr{
		unary(fdlibm.Sin), unary(fdlibm.Cos), unary(fdlibm.Tan), unary(fdlibm.Asin), unary(fdlibm.Acos), unary(fdlibm.Atan),
		unary(fdlibm.Log), unary(fdlibm.Log10), unary(fdlibm.Log1p), unary(fdlibm.Exp), unary(fdlibm.Expm1),
		unary(fdlibm.Sinh), unary(fdlibm.Cosh), unary(fdlibm.Tanh), binary(fdlibm.Atan2), binary(fdlibm.Pow),
		unary(fastmath.Sin), unary(fastmath.Cos), unary(fastmath.Log), unary(fastmath.Exp), binary(fastmath.Pow),
		binary(fastmath.Mod),
	}
}

func (a *Assembler) emitCountReceiver() {
	countdown := Mem(Args[0], profile.Countdown)
	a.Prologue(0, false)
	a.Move(asm.W32, scratch, Arg(0))
	a.Move(asm.W32, scratch2, Arg(1))
	a.CallStub(a.Stubs.CountClass, "count_class")
	a.Binary(asm.Sub, asm.W32, scratch, countdown, Imm(1))
	a.Move(asm.W32, countdown, scratch)
	a.Epilogue(0)
}

func (a *Assembler) emitCheckedCopy() {
	src, remaining, dst := Args[0], Arg(2), Args[3]
	element, arrayClass := Args[1], Args[5]
	test, store, done := a.NewLabel(), a.NewLabel(), a.NewLabel()
	a.Prologue(0, false)
	a.Move(asm.W32, R(arrayClass), a.Field(dst, layout.ObjectClass))
	a.LoadAddress(asm.W64, src, a.Element(src, Args[1], layout.RefSize, layout.ArrayData))
	a.LoadAddress(asm.W64, dst, a.Element(dst, Args[4], layout.RefSize, layout.ArrayData))
	a.Jump(test)
	loop := a.Here()
	a.Load(classfile.Reference, asm.Plain, R(element), Mem(src, 0))
	a.BranchIfZero(asm.W32, R(element), store)
	a.BranchIfNotSubtype(a.Field(element, layout.ObjectClass), Mem(arrayClass, layout.ClassElement), done)
	a.Bind(store)
	a.Store(classfile.Reference, asm.Plain, Mem(dst, 0), R(element))
	a.MarkCard(Mem(dst, 0))
	a.Binary(asm.Add, asm.W64, R(src), R(src), Imm(layout.RefSize))
	a.Binary(asm.Add, asm.W64, R(dst), R(dst), Imm(layout.RefSize))
	a.Binary(asm.Sub, asm.W32, remaining, remaining, Imm(1))
	a.Bind(test)
	a.BranchIfNotZero(asm.W32, remaining, loop)
	a.Bind(done)
	a.Move(asm.W32, scratch, remaining)
	a.Epilogue(0)
}
