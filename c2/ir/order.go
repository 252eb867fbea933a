package ir

import "gvm/internal/arch/asm"

// Order returns the memory order of a Load or a Store.
func (v *Value) Order() asm.Order {
	switch {
	case v.Op == Load && v.Has(Volatile):
		return asm.Acquire
	case v.Op == Store && v.Has(Volatile|Release):
		return asm.Release
	}
	return asm.Plain
}

// TrailingBarrier returns the barrier that must follow v, if any. A Fence consists of that barrier alone.
func (v *Value) TrailingBarrier() (barrier asm.Barrier, ok bool) {
	switch {
	case v.Op == Fence && v.Aux != SpinWaitFence:
		return fenceBarriers[v.Aux], true
	case v.Op == New, v.Op == NewArray, v.Op == NewMultiArray: // no thread may see the object before its header
		return asm.StoreStore, true
	case v.Op != Store:
		return 0, false
	case v.Has(Volatile) && v.Has(Unsafe): // another process may share the memory
		return asm.StoreLoad, true
	case v.Has(Volatile):
		return asm.AfterVolatileStore, true
	case v.Field != nil && v.Field.IsFinal() && !v.Field.IsStatic(): // JLS 17.5
		return asm.StoreStore, true
	}
	return 0, false
}

var fenceBarriers = [...]asm.Barrier{
	AcquireFence: asm.AcquireFence, ReleaseFence: asm.ReleaseFence, StoreStoreFence: asm.StoreStore, StoreLoadFence: asm.StoreLoad,
}
