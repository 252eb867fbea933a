package nmethod

import (
	"errors"
	"slices"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/safepoint"
	"gvm/trace"
)

// The errors of Install. A later compilation of the same method may succeed.
var (
	ErrCacheFull = errors.New("code cache is full")
	// ErrStale means that something that the compiler relied on changed during the compilation.
	ErrStale = errors.New("concurrent class loading")
)

// Install copies code into the cache as the code of n, and adds n to Dependents. It checks each
// dependency again, because classes were free to load while the compiler ran. It may stop the world.
//
// The caller holds the hierarchy lock, and calls Publish before it releases that.
func (m *Manager) Install(self *safepoint.Mutator, n *Nmethod, code Code) error {
	region, ok := m.allocateCode(self, code)
	if !ok {
		return ErrCacheFull
	}
	n.Code = region
	if m.isStale(n) { // checked last, because a collection during allocateCode can unload a class
		m.Cache.Free(n)
		n.Code = mem.Region{}
		return ErrStale
	}
	for _, constant := range n.ConstantHandles {
		m.Handles.Move(constant, heap.Weak)
	}
	m.Cache.Add(n)
	m.Dependents.Add(n.ID, n.Dependencies)
	return nil
}

// isStale reports whether a dependency of n has failed, or a class that n references has been unloaded.
func (m *Manager) isStale(n *Nmethod) bool {
	hasFailed := func(d Dependency) bool { return d.HasFailed(m.Hierarchy) }
	return slices.ContainsFunc(n.Dependencies, hasFailed) || n.ReferencesUnloadedClass()
}

// Publish lets threads enter n, which has been installed. The caller holds the hierarchy lock.
func (m *Manager) Publish(n *Nmethod) {
	m.setCode(n.Method, n.Level, n.OSR, n)
	if n.Level == C2 && n.OSR == NoOSR {
		// c1's code is kept if it has entries, at which a deoptimized frame can return to it.
		if baseline := m.Baseline(n.Method); baseline != nil && len(baseline.Entries) == 0 {
			m.MakeNotEntrant(baseline, trace.Superseded)
		}
	}
	m.updateEntry(n.Method)
}

// MakeNotEntrant prevents new frames in n, and queues n for the sweeper. Existing frames keep
// running. It does nothing if n is already not entrant. The caller holds the hierarchy lock.
func (m *Manager) MakeNotEntrant(n *Nmethod, reason trace.NotEntrantReason) {
	if n.notEntrant.Swap(true) {
		return
	}
	m.setCode(n.Method, n.Level, n.OSR, nil)
	m.updateEntry(n.Method)
	m.notEntrant = append(m.notEntrant, n)
	m.notEntrantSize += n.Footprint()
	m.OnNotEntrant(n, reason)
}

// FreeConstants frees the ConstantHandles of an nmethod that has been swept, or was never installed.
func (m *Manager) FreeConstants(n *Nmethod) {
	for _, constant := range n.ConstantHandles {
		m.Handles.Free(constant)
	}
}
