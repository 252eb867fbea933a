package rt

import (
	"errors"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/startup/archive"
	"gvm/trace"
)

// Save archives a VM that has booted. The thread must be the only one that it has
// ever had and must have no frames, and nothing may have been compiled.
func (t *Thread) Save(a *archive.Archive) error {
	t.GC.Collect()
	// Archived classes and interned strings are never unloaded, so their handles become strong.
	handles := t.VM.Heap.GlobalHandles
	handles.Each(func(handle heap.Handle, _ heap.Group) { handles.Move(handle, heap.Strong) })
	t.VM.interned.archived = t.VM.interned.buildIndex(&t.VM.Known)
	return t.archive(a)
}

// Restore replaces Boot. The VM must have the addresses of the one that was saved.
func (t *Thread) Restore(a *archive.Archive) error {
	if err := t.archive(a); err != nil {
		return err
	}
	if t.VM.Trace.IsEnabled(trace.KindClassLoad | trace.KindLoadTrigger) {
		t.ClassEvents.traceRestored()
	}
	b := bootstrapper{t}
	return errors.Join(b.loadWellKnownClasses(), b.loadPrimitiveArrays(), b.prepareMethodHandles())
}

func (t *Thread) archive(a *archive.Archive) error {
	vm, records := t.VM, &t.VM.records
	g := &model.Graph{Loaders: []*model.Loader{vm.Boot}, Modules: []*model.Module{vm.JavaBase}}
	for _, l := range records.loaders {
		g.Loaders = append(g.Loaders, l)
	}
	if err := vm.System.Archive(a, g, vm.Natives.markReplaced); err != nil {
		return err
	}
	vm.Heap.Archive(a)
	a.Int(&records.lastID)
	a.Map(&records.loaders, func(id *int32, l **model.Loader) {
		a.Int(id)
		a.Ref(l, g.Loaders)
	})
	a.Map(&records.modules, func(id *int32, m **model.Module) {
		a.Int(id)
		a.Ref(m, g.Modules)
	})
	vm.interned.archived.Archive(a)
	a.Int(&vm.SystemGroup)
	a.Int(&vm.outOfMemory)
	a.Memory(t.Base+layout.ThreadCurrent, new(layout.RefSize))
	a.Memory(t.Base+layout.ThreadHashSeed, new(4))
	return nil
}
