package lang

import (
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func registerReferences(n rt.Natives) {
	bind := n.Of("java/lang/ref/Reference", "java/lang/ref/PhantomReference")
	bind("refersTo0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Bool(t.Fields.Get(a.Object(0), "referent").Ref() == a.Ref(1)), nil
	})
	bind("clear0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		t.Fields.Set(a.Object(0), "referent", heap.Null)
		return 0, nil
	})

	bind = n.Of("java/lang/ref/Reference")
	bind("getAndClearReferencePendingList", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		pending := t.VM.Heap.References.Pending()
		defer pending.Set(0)
		return pending.Value(), nil
	})
	bind("hasReferencePendingList", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		return heap.Bool(t.VM.Heap.References.Pending().Ref() != 0), nil
	})
	bind("waitForReferencePendingList", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		t.GC.AwaitPendingReferences()
		return 0, nil
	})

	bind = n.Of("java/lang/ref/Finalizer")
	bind("isFinalizationEnabled", rt.ReturnConstant(heap.Bool(true)))
	bind("reportComplete", rt.NoOp) // feeds Flight Recorder
}
