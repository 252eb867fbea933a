package asm

// Order says how a load or a store is ordered against the thread's other accesses.
// The mapping from Java follows Doug Lea's JSR-133 Cookbook for Compiler Writers:
//
//	volatile load    an Acquire load
//	volatile store   a Release store, then the barrier AfterVolatileStore
//	final store      a Plain store, then the barrier StoreStore
//	allocation       the stores of the header, then the barrier StoreStore
//
// x86-64 reorders only a store with a later load, so there most of these emit nothing.
type Order uint8

const (
	Plain   Order = iota
	Acquire       // a load that no later access may precede
	Release       // a store that no earlier access may follow
)

func (o Order) String() string { return [...]string{"plain", "acquire", "release"}[o] }

// Barrier orders the accesses before it against those after it.
type Barrier uint8

const (
	AcquireFence Barrier = iota // earlier loads before later loads and stores
	ReleaseFence                // earlier loads and stores before later stores
	StoreStore                  // earlier stores before later stores
	StoreLoad                   // earlier stores before later loads, also in memory that other processes share
	// AfterVolatileStore orders a Release store to the Java heap before later Acquire loads.
	AfterVolatileStore
)

func (b Barrier) String() string {
	return [...]string{"acquire_fence", "release_fence", "store_store", "store_load", "after_volatile_store"}[b]
}
