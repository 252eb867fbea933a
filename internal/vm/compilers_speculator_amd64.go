package vm

import (
	"gvm/deopt"
	"gvm/internal/broker"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/runtime/rt"
	"gvm/internal/tiering"
)

// speculator implements rt.Speculator for a VM with compilers. The Invalidator handles
// the changes that break dependencies; the methods here also involve other subsystems.
type speculator struct {
	*deopt.Invalidator
	broker   *broker.Broker
	history  *tiering.History
	profiles *profile.Store
}

// EnableShiftedReferences discards all code, because the encoding of references is compiled into it.
func (s *speculator) EnableShiftedReferences(t *rt.Thread, rewriteHeap func()) {
	s.Code.Lock(t.Mutator)
	defer s.Code.Unlock()
	if s.broker.UsesShiftedReferences() {
		return // another thread has done it while this one waited for the lock
	}
	t.StopTheWorld(func() {
		s.DiscardAllCode()
		s.broker.EnableShiftedReferences()
		rewriteHeap()
	})
}

// RemoveUnloadedClasses deletes all state of classes whose code UnloadCode has invalidated.
func (s *speculator) RemoveUnloadedClasses(t *rt.Thread, unloaded map[*model.Class]bool) {
	s.Code.Lock(t.Mutator)
	defer s.Code.Unlock()
	s.Code.Hierarchy.Remove(unloaded)
	for c := range unloaded {
		for m := range c.EachMethodVersion {
			s.Code.RemoveMethod(m)
			s.broker.RemoveMethod(m)
			s.history.RemoveMethod(m)
			s.profiles.Remove(m)
		}
	}
}

// RecycleClasses clears the profile rows of unloaded classes before recycle frees their tables.
// Until then such a row matches no object; afterwards it could match a new class at the same address.
func (s *speculator) RecycleClasses(t *rt.Thread, recycle func()) {
	s.Code.Lock(t.Mutator)
	defer s.Code.Unlock()
	t.StopTheWorld(func() {
		s.profiles.ClearUnloadedClasses()
		recycle()
	})
	s.Code.Sweep(t.Mutator)
}
