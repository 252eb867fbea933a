package rt

import (
	"iter"

	"gvm/internal/memory/gc"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
)

// A Collector starts collections and class unloading on behalf of one thread.
type Collector struct{ thread *Thread }

// A collectionRequest holds the parameters of one collection.
type collectionRequest struct {
	kind     gc.Kind
	explicit bool // the program has asked for it
	// isRedundant, if set, is called first, since another thread may have collected meanwhile.
	isRedundant func() bool
	// afterCollection, if set, runs after the collection and before the world resumes. It must not block.
	afterCollection func()
}

// Collect is System.gc.
func (collector Collector) Collect() {
	collector.collect(collectionRequest{kind: gc.Full, explicit: true})
}

// CollectForCleaners runs a full collection because dead objects may hold memory outside the heap.
func (collector Collector) CollectForCleaners() { collector.collect(collectionRequest{kind: gc.Full}) }

// InspectHeap runs a full collection, and then inspect with all objects, in one stop of the world.
func (collector Collector) InspectHeap(inspect func(objects iter.Seq[heap.Ref])) {
	collector.collect(collectionRequest{kind: gc.Full, explicit: true, afterCollection: func() { inspect(collector.thread.VM.Heap.EachOld) }})
}

// collect runs a collection, and finishes unloading the classes that have died.
func (collector Collector) collect(request collectionRequest) {
	collector.stopAndCollect(request)
	collector.finishUnloading(recycleIfWorthwhile)
	collector.thread.TryEnterExclusiveMode()
}

func (collector Collector) stopAndCollect(request collectionRequest) {
	collector.thread.StopTheWorldUnless(func() bool { return request.isRedundant != nil && request.isRedundant() }, func() {
		collector.thread.VM.collectStopped(request.kind, request.explicit)
		if request.afterCollection != nil {
			request.afterCollection()
		}
	})
}

// enableShiftedReferences runs the full collection that switches to shifted references, so that the
// heap can grow past 2 GB.
func (collector Collector) enableShiftedReferences() {
	t := collector.thread
	t.VM.Speculator.EnableShiftedReferences(t, func() { t.VM.collectStopped(gc.ShiftReferences, false) })
	collector.finishUnloading(recycleIfWorthwhile)
}

func (vm *Runtime) collectStopped(kind gc.Kind, explicit bool) {
	threads := threadRoots(vm.Threads.List())
	for _, t := range threads {
		t.Allocator.retireBuffer()
		t.Allocator.bufferSize /= 4
	}
	result := vm.Heap.Collect(kind, threads)
	if result.Full {
		vm.interned.sweep(vm.Heap.GlobalHandles)
		unloadedCount := vm.Unloader.removeDeadClasses(vm.System, &vm.records, result.Unloaded)
		vm.Collections.recordUnloaded(unloadedCount)
		vm.Speculator.UnloadCode()
	}
	vm.Threads.advanceHashSeed()
	hasPending := vm.Heap.References.Pending().Ref() != 0
	id := vm.Collections.record(result, explicit, hasPending)
	vm.traceCollection(id, result, explicit)
	vm.startReferenceThreads(isUrgent(id, result))
}

// threadRoots implements [gc.Roots] for the stopped threads.
type threadRoots []*Thread

func (r threadRoots) EachRoot(visit func(mem.Addr)) {
	for _, t := range r {
		t.EachRoot(visit)
	}
}

func (r threadRoots) EachActiveGroup(visit func(heap.Group)) {
	for _, t := range r {
		t.Resolver.EachDefiningGroup(visit)
		for p := range t.Positions {
			visit(p.Method.Class.Group)
		}
		for f := range t.Frames {
			if f.IsOptimized() {
				for _, virtual := range f.Safepoint.Objects {
					visit(virtual.Class.Group)
				}
			}
		}
	}
}

func (r threadRoots) EachActiveConstant(visit func(heap.Handle)) {
	for _, t := range r {
		for f := range t.Frames {
			if f.IsOptimized() {
				f.Safepoint.EachConstant(visit)
			}
		}
	}
}

// AwaitPendingReferences waits until a collection has found a Reference to enqueue.
func (collector Collector) AwaitPendingReferences() {
	t := collector.thread
	c := &t.VM.Collections
	c.mu.Lock()
	defer c.mu.Unlock()
	for t.VM.Heap.References.Pending().Ref() == 0 {
		t.await(&c.pending, &c.mu)
	}
}
