package safepoint

import "slices"

// TryEnterExclusiveMode puts the running mutator m in exclusive mode if no other mutator is running,
// or has run since the previous attempt. In that mode locks and atomic updates need no bus lock, which
// is most of their cost. The next mutator to unblock stops the world to revoke it.
func (m *Mutator) TryEnterExclusiveMode() {
	w := m.world
	if w.exclusiveMutator.Load() != nil || !w.mu.TryLock() {
		return
	}
	defer w.mu.Unlock()
	isOtherMutator := func(other *Mutator) bool { return other != m && other.poller != nil }
	areOthersIdle := true
	for _, other := range w.mutators {
		if isOtherMutator(other) && (other.hasResumed.Swap(false) || other.running.Load()) {
			areOthersIdle = false
		}
	}
	if !areOthersIdle {
		return
	}
	// Unblock writes running and then reads exclusiveMutator; we do the reverse, so one sees the other.
	w.exclusiveMutator.Store(m)
	if slices.ContainsFunc(w.mutators, func(other *Mutator) bool { return isOtherMutator(other) && other.running.Load() }) {
		w.exclusiveMutator.Store(nil)
		return
	}
	m.poller.SetExclusiveMode(true)
}

// mustRevokeExclusiveMode reports whether another mutator is in exclusive mode, which must end before
// m accesses the heap.
func (m *Mutator) mustRevokeExclusiveMode() bool {
	exclusiveMutator := m.world.exclusiveMutator.Load()
	return exclusiveMutator != nil && exclusiveMutator != m && m.poller != nil
}
