package lang

import (
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/loader"
)

func registerScopedValues(n rt.Natives) {
	bind := n.Of("java/lang/Thread")
	bind("scopedValueCache", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		return t.Fields.Get(t.Current(), loader.ScopedValueCacheField), nil
	})
	bind("setScopedValueCache", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		t.Fields.Set(t.Current(), loader.ScopedValueCacheField, a.Object(0))
		return 0, nil
	})
	bind("findScopedValueBindings", findScopedValueBindings)
	bind("ensureMaterializedForStackWalk", rt.NoOp) // being passed to a native is enough
}

// findScopedValueBindings recovers the bindings that a StackOverflowError has cleared: they are the
// argument of the newest runWith.
func findScopedValueBindings(t *rt.Thread, _ rt.Args) (heap.Value, error) {
	for p, local := range t.Locals {
		if c := p.Method.Class; p.Method.Name == "runWith" && (c.Is("java/lang/Thread") || c.Is("java/lang/ScopedValue$Carrier")) {
			return local(1), nil
		}
	}
	return 0, nil
}
