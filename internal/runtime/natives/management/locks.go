package management

import (
	"iter"
	"slices"

	"gvm/internal/compilers/describe"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

const ownableSynchronizer = "java/util/concurrent/locks/AbstractOwnableSynchronizer"

// lockGraph says which thread waits for which. It is valid while the world is stopped.
type lockGraph struct {
	t       *rt.Thread
	holders map[heap.Ref]*rt.Thread // of monitors
}

func newLockGraph(t *rt.Thread, all []*rt.Thread) lockGraph {
	g := lockGraph{t, map[heap.Ref]*rt.Thread{}}
	for _, other := range all {
		for _, object := range listHeldMonitors(other) {
			g.holders[object] = other
		}
	}
	return g
}

// listHeldMonitors leaves out the one that the thread has released to wait on. The newest is first.
func listHeldMonitors(thread *rt.Thread) (held []heap.Ref) {
	for _, lock := range slices.Backward(thread.Locks()) {
		if lock.Recursive == 0 && lock.Object != thread.BlockedOn.Ref() {
			held = append(held, lock.Object)
		}
	}
	return held
}

// getAwaitedLock returns the lock that a thread waits for and its owner; either may be missing.
func (g lockGraph) getAwaitedLock(thread *rt.Thread) (lock heap.Handle, owner *rt.Thread) {
	if object := thread.BlockedOn.Ref(); object != 0 {
		return g.t.Handle(object), g.holders[object]
	}
	if status := getStatus(g.t, thread); status == rt.StatusParked || status == rt.StatusTimedParked {
		lock = g.t.Fields.GetObject(thread.Current(), "parkBlocker")
	}
	return lock, findSynchronizerOwner(g.t, lock)
}

func findSynchronizerOwner(t *rt.Thread, obj heap.Handle) *rt.Thread {
	if !t.IsInstance(obj, ownableSynchronizer) || t.Fields.Get(obj, "exclusiveOwnerThread").Ref() == 0 {
		return nil
	}
	return t.ThreadOf(t.Fields.GetObject(obj, "exclusiveOwnerThread"))
}

func getStatus(t, thread *rt.Thread) rt.Status {
	return rt.Status(t.Fields.Get(t.ThreadFields(thread.Current()), "threadStatus"))
}

// findDeadlocked returns the threads that are on a cycle of waiting.
func findDeadlocked(t *rt.Thread, all []*rt.Thread, includeSynchronizers bool) (deadlocked []*rt.Thread) {
	g := newLockGraph(t, all)
	waitsFor := func(thread *rt.Thread) (owner *rt.Thread) {
		if getStatus(t, thread) == rt.StatusBlocked || includeSynchronizers && thread.BlockedOn == heap.Null {
			_, owner = g.getAwaitedLock(thread)
		}
		return owner
	}
	seen := map[*rt.Thread]bool{}
	for _, thread := range all {
		var chain []*rt.Thread
		for ; thread != nil && !seen[thread]; thread = waitsFor(thread) {
			seen[thread], chain = true, append(chain, thread)
		}
		if start := slices.Index(chain, thread); start >= 0 {
			deadlocked = append(deadlocked, chain[start:]...)
		}
	}
	return deadlocked
}

// findOwnedSynchronizers returns the synchronizers among objects, by the thread that owns them.
func findOwnedSynchronizers(t *rt.Thread, objects iter.Seq[heap.Ref]) map[*rt.Thread][]heap.Handle {
	owned, class := map[*rt.Thread][]heap.Handle{}, t.VM.Boot.Find(ownableSynchronizer)
	if class == nil {
		return owned
	}
	for obj := range objects {
		if !t.Registry.ClassOf(obj).IsSubtypeOf(class) {
			continue
		}
		scope := t.Scope()
		owner := findSynchronizerOwner(t, t.Handle(obj))
		t.Release(scope)
		if owner != nil {
			owned[owner] = append(owned[owner], t.Handle(obj))
		}
	}
	return owned
}

// A monitor is one that a thread holds, with the depth in its stack trace of the frame
// that has locked it, or -1.
type monitor struct {
	object heap.Handle
	depth  int32
}

// listMonitors returns those of a stopped thread, whose trace is cut at maxDepth. A monitor
// that is locked recursively is listed once for each entry.
func listMonitors(t, thread *rt.Thread, maxDepth int) (monitors []monitor) {
	held, isListed := listHeldMonitors(thread), map[heap.Ref]bool{}
	for _, object := range held {
		isListed[object] = false
	}
	depth := int32(0)
	for f := range thread.Frames {
		for state := f.State(); state != nil && int(depth) < maxDepth; state = state.Caller {
			for _, l := range describe.LocksOf(state) {
				object := f.Read(l).Ref()
				if _, isHeld := isListed[object]; isHeld {
					monitors, isListed[object] = append(monitors, monitor{t.Handle(object), depth}), true
				}
			}
			if !state.Method.IsHidden() {
				depth++
			}
		}
	}
	for _, object := range held {
		if !isListed[object] {
			monitors = append(monitors, monitor{t.Handle(object), -1})
		}
	}
	return monitors
}
