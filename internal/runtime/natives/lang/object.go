package lang

import (
	"time"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

func registerObject(n rt.Natives) {
	bind := n.Of("java/lang/Object")
	bind("<init>", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, t.RegisterFinalizer(a.Object(0)) })
	bind("getClass", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return t.ClassOf(a.Object(0)).Mirror.Value(), nil })
	bind("hashCode", identityHashCode)
	bind("clone", clone)
	bind("notify", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, t.VM.Monitors.Notify(t, a.Ref(0), false) })
	bind("notifyAll", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return 0, t.VM.Monitors.Notify(t, a.Ref(0), true) })
	bind("wait wait0", wait)

	n.Of("java/lang/String")("intern", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return rt.Return(t.Strings.Intern(a.Object(0))) })
	n.Of("java/lang/StringUTF16")("isBigEndian", rt.ReturnConstant(heap.Bool(false)))
}

func identityHashCode(t *rt.Thread, a rt.Args) (heap.Value, error) {
	if a.Ref(0) == 0 {
		return 0, nil
	}
	return heap.Int(t.IdentityHash(a.Ref(0))), nil
}

func clone(t *rt.Thread, a rt.Args) (heap.Value, error) {
	original := a.Object(0)
	c := t.ClassOf(original)
	switch {
	case c.IsArray():
		return rt.Return(cloneArray(t, c, original))
	case (c.Table+layout.ClassTraits).U8()&layout.TraitCloneable == 0 || t.IsInstance(original, "java/lang/ref/Reference"):
		return 0, &model.Error{Class: model.CloneNotSupportedException, Message: c.String()}
	}
	duplicate, err := t.Allocator.Allocate(c)
	if err != nil {
		return 0, err
	}
	mem.CopyElements(duplicate.At(layout.HeaderSize), original.Ref().At(layout.HeaderSize), (c.Size-layout.HeaderSize)/8, 3)
	heap.MarkCardsDirty(duplicate.Addr(), c.Size)
	result := t.Handle(duplicate)
	return rt.Return(result, t.RegisterFinalizer(result))
}

func cloneArray(t *rt.Thread, c *model.Class, original heap.Handle) (heap.Handle, error) {
	length := original.Ref().Len()
	duplicate, err := t.Objects.NewArray(c.Component, length)
	if err == nil {
		t.CopyElements(original, 0, duplicate, 0, length)
	}
	return duplicate, err
}

var errNegativeTimeout = model.Errorf(model.IllegalArgumentException, "timeout value is negative")

func wait(t *rt.Thread, a rt.Args) (heap.Value, error) {
	if a.Long(1) < 0 {
		return 0, errNegativeTimeout
	}
	return 0, t.Wait(a.Object(0), rt.Duration(a.Long(1), time.Millisecond))
}
