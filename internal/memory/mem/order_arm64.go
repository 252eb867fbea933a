package mem

// An Arm processor may reorder any two accesses, unless the address of the second
// depends on the first. Go's atomics order only other atomics fully.

// Fence orders all earlier accesses before all later ones.
func Fence()

// Acquire orders earlier loads before all later accesses.
func Acquire()

// Release orders all earlier accesses before later stores.
func Release() { Fence() }

// Publish orders earlier stores before later ones.
func Publish()

// AfterAtomic orders an atomic update before all later accesses, plain ones too.
func AfterAtomic() { Fence() }
