package nmethod

import (
	"slices"

	"gvm/internal/memory/mem"
	"gvm/internal/runtime/safepoint"
	"gvm/trace"
)

// Stacks is the sweeper's view of the threads. The world is stopped during each call.
type Stacks interface {
	// FindActiveCode returns the nmethods that have a frame on some stack.
	FindActiveCode() map[*Nmethod]bool
	// ClearPCCaches empties every cache that is keyed by a code address.
	ClearPCCaches()
}

// sweepThreshold is the Footprint of not entrant code that justifies stopping the world for a sweep.
const sweepThreshold = 1 * mem.MB

// allocateCode writes code to the cache. If the cache is full, the older half of the entrant
// nmethods is flushed; the methods that are still hot will be compiled again.
func (m *Manager) allocateCode(self *safepoint.Mutator, code Code) (mem.Region, bool) {
	if m.notEntrantSize > min(sweepThreshold, m.Cache.Size()/8) {
		m.Sweep(self)
	}
	region, ok := m.Cache.Write(code)
	if ok || code.Len() > m.Cache.Size()/4 {
		return region, ok
	}
	entrant := slices.DeleteFunc(m.Cache.All(), func(n *Nmethod) bool { return !n.IsEntrant() })
	for _, n := range entrant[:len(entrant)/2] {
		m.MakeNotEntrant(n, trace.Swept)
		n.Method.Invocations, n.Method.Backedges = 0, 0
	}
	m.Sweep(self)
	return m.Cache.Write(code)
}

// Sweep stops the world, and frees each not entrant nmethod that has no frame.
// The caller holds the hierarchy lock.
func (m *Manager) Sweep(self *safepoint.Mutator) {
	self.StopTheWorld(func() {
		isActive := m.Stacks.FindActiveCode()
		var remaining []*Nmethod
		for _, n := range m.notEntrant {
			if isActive[n] {
				remaining = append(remaining, n)
				continue
			}
			m.Dependents.Remove(n.ID, n.Dependencies)
			m.Cache.Free(n)
			m.FreeConstants(n)
		}
		m.notEntrant, m.notEntrantSize = remaining, 0
		m.Stacks.ClearPCCaches()
		mem.SyncCores()
	})
}
