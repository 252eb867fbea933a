package mem

import "sync/atomic"

// An x86 processor reorders nothing but a store with a later load, so of these
// barriers only Fence needs an instruction.

// Fence orders all earlier accesses before all later ones.
func Fence() {
	var word atomic.Uint32
	word.Add(1)
}

// Acquire orders earlier loads before all later accesses.
func Acquire() {}

// Release orders all earlier accesses before later stores.
func Release() {}

// Publish orders earlier stores before later ones.
func Publish() {}

// AfterAtomic orders an atomic update before all later accesses, plain ones too.
func AfterAtomic() {}
