// Package invoke holds the natives of java.lang.invoke.
//
// The library builds method handles out of bytecode. All it asks of the VM is to
// resolve a MemberName, which then carries the record of its method or the offset
// of its field in injected fields, where the linkers and compiled code read them.
// Its clazz keeps that method's class loaded.
package invoke

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
	"gvm/loader"
)

const accessModes = "get set getVolatile setVolatile getAcquire setRelease getOpaque setOpaque compareAndSet compareAndExchange " +
	"compareAndExchangeAcquire compareAndExchangeRelease weakCompareAndSet weakCompareAndSetPlain weakCompareAndSetAcquire " +
	"weakCompareAndSetRelease getAndSet getAndSetAcquire getAndSetRelease getAndAdd getAndAddAcquire getAndAddRelease " +
	"getAndBitwiseOr getAndBitwiseOrAcquire getAndBitwiseOrRelease getAndBitwiseAnd getAndBitwiseAndAcquire " +
	"getAndBitwiseAndRelease getAndBitwiseXor getAndBitwiseXorAcquire getAndBitwiseXorRelease"

// Register binds the package's natives.
func Register(n rt.Natives) {
	bind := n.Of("java/lang/invoke/MethodHandleNatives")
	bind("registerNatives", rt.NoOp)
	bind("init", rt.NotNull(initMember, 0, 1))
	bind("expand", rt.NotNull(expand, 0))
	bind("resolve", rt.NotNull(resolve, 0))
	bind("objectFieldOffset staticFieldOffset", fieldOffset)
	bind("staticFieldBase", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return t.Fields.Get(a.Object(0), "clazz"), nil })
	bind("getMemberVMInfo", getMemberVMInfo)
	bind("setCallSiteTargetNormal setCallSiteTargetVolatile", setCallSiteTarget)
	bind("clearCallSiteContext", rt.NoOp)
	bind("getNamedCon", rt.NoOp) // lists the constants that a debug build wants checked

	// A call of one of these is linked to other code, so only reflection gets here.
	n.Of("java/lang/invoke/MethodHandle")("invoke invokeExact", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, model.Errorf(model.UnsupportedOperationException, "MethodHandle.%s cannot be invoked reflectively", a.Method.Name)
	})
	n.Of("java/lang/invoke/VarHandle")(accessModes, func(*rt.Thread, rt.Args) (heap.Value, error) {
		return 0, model.Errorf(model.UnsupportedOperationException, "VarHandle access mode methods cannot be invoked reflectively")
	})
}

func fieldOffset(t *rt.Thread, a rt.Args) (heap.Value, error) {
	return t.Fields.Get(a.Object(0), loader.OffsetField), nil
}

func setCallSiteTarget(t *rt.Thread, a rt.Args) (heap.Value, error) {
	t.VM.Speculator.SetCallSiteTarget(t, a.Object(0), func() {
		t.Fields.Set(a.Object(0), "target", a.Object(1))
		mem.Fence()
	})
	return 0, nil
}

// getMemberVMInfo serves the library's assertions: an offset and a class for a
// field; for a method its selector, negative if it needs none, and the member.
func getMemberVMInfo(t *rt.Thread, a rt.Args) (heap.Value, error) {
	member := a.Object(0)
	index, target := int64(-1), member
	switch flags := t.Fields.Get(member, "flags").Int(); {
	case flags&isField != 0:
		index, target = t.Fields.Get(member, loader.OffsetField).Long(), t.Fields.GetObject(member, "clazz")
	case refKindOf(flags) == classfile.RefInvokeVirtual || refKindOf(flags) == classfile.RefInvokeInterface:
		index = int64(t.Fields.Get(member, loader.SelectorField).Int())
	}
	return rt.Return(t.Objects.NewArrayOf(t.VM.Known.Object, 2, func(i int) (heap.Handle, error) {
		if i == 0 {
			return t.Objects.Box(classfile.Long, heap.Long(index))
		}
		return target, nil
	}))
}
