package nmethod

import (
	"sync"
	"sync/atomic"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/safepoint"
	"gvm/trace"
)

// Manager holds the installed nmethods of a VM, and the class hierarchy that their
// dependencies refer to.
//
// Its lock, the hierarchy lock, orders adding a class against installing an nmethod. Either
// the class comes first, and Install finds that a dependency has failed; or the nmethod comes
// first, and the class finds it in Dependents. The lock guards Dependents, and every change to
// Hierarchy or to the state of an nmethod.
//
// A holder of the lock may stop the world, but never blocks in the middle of an update. So the
// collector, which cannot take the lock while it has stopped the world, may act as its holder.
type Manager struct {
	Config
	Hierarchy  *Hierarchy
	Dependents Index
	// Redefinable is set, under the lock, once an agent may redefine methods. From then on
	// every nmethod must have an evol_method dependency on each method body that it contains.
	Redefinable atomic.Bool

	mu             sync.Mutex
	methods        model.Table[model.MethodID, methodCode]
	notEntrant     []*Nmethod // not yet freed
	notEntrantSize int        // Footprint of those that were added since the last sweep
}

// Config is what a Manager needs from the rest of the VM.
type Config struct {
	Cache   *Cache
	Handles *heap.GlobalHandles // holds the ConstantHandles of all nmethods
	// InterpreterEntry is the entry of a method that has no compiled code.
	InterpreterEntry mem.Addr
	Stacks           Stacks
	// OnNotEntrant is called, under the lock, after n has been made not entrant.
	OnNotEntrant func(n *Nmethod, reason trace.NotEntrantReason)
}

// NewManager returns a manager with no nmethods.
func NewManager(config Config) *Manager { return &Manager{Config: config, Hierarchy: NewHierarchy()} }

// Lock takes the hierarchy lock. A safepoint can occur while self waits for it.
func (m *Manager) Lock(self *safepoint.Mutator) { self.Lock(&m.mu) }

// Unlock releases the hierarchy lock.
func (m *Manager) Unlock() { m.mu.Unlock() }
