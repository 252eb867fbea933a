package instrument

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// Register binds the natives of Instrumentation. Argument 1 of an instance method is the index of its agent.
func (agents *Agents) Register(n rt.Natives) {
	bind := n.Of(implementation)
	bind("loadAgent0", agents.startFromMainJar)
	bind("isRetransformClassesSupported0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Bool(agents.listStarted()[a.Long(1)].canRetransform), nil
	})
	bind("setHasTransformers", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		agents.listStarted()[a.Long(1)].transforms.Store(a.Bool(2))
		return 0, nil
	})
	bind("setHasRetransformableTransformers", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		agents.listStarted()[a.Long(1)].retransforms.Store(a.Bool(2))
		return 0, nil
	})
	bind("isModifiableClass0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Bool(isModifiable(t.Mirrors.GetClass(a.Object(2)))), nil
	})
	bind("redefineClasses0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, redefineAll(t, a.Object(2), agents.prepareRedefinition)
	})
	bind("retransformClasses0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, redefineAll(t, a.Object(2), agents.prepareRetransformation)
	})
	bind("getAllLoadedClasses0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		return filterLoadedClasses(t, func(*model.Class) bool { return true })
	})
	bind("getInitiatedClasses0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		l := t.Loaders.GetLoader(a.Object(2))
		return filterLoadedClasses(t, func(c *model.Class) bool { return c.Bottom().IsPrimitive() || l.Find(c.Bottom().Name) == c.Bottom() })
	})
	bind("getObjectSize0", rt.NotNull(func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(heap.SizeOf(a.Ref(2).Addr(), a.Ref(2).Table())), nil
	}, 2))
	bind("appendToClassLoaderSearch0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		jar := t.Strings.Read(a.Object(2))
		if toBoot := a.Bool(3); !toBoot {
			return 0, appendToClassPath(t, jar)
		}
		t.VM.Append.Append(jar)
		return 0, nil
	})
}

// filterLoadedClasses returns the mirrors of the loaded classes for which isSelected holds.
func filterLoadedClasses(t *rt.Thread, isSelected func(*model.Class) bool) (heap.Value, error) {
	var classes []*model.Class
	for c := range t.Registry.EachClass {
		if !c.IsPrimitive() && isDefined(c) && isSelected(c) {
			t.Mirrors.GetMirror(c) // which keeps it loaded
			classes = append(classes, c)
		}
	}
	for _, c := range classes {
		t.Resolver.RecordUse(c)
	}
	return rt.Return(t.Mirrors.NewArray(classes))
}

// isDefined returns false for a class that another thread is still defining and may discard.
func isDefined(c *model.Class) bool { return c.IsInHierarchy() || c.Loader.Find(c.Name) == c }
