package ir

import (
	"testing"

	"gvm/classfile"
	"gvm/internal/arch/asm"
	"gvm/internal/classes/model"
)

func TestMemoryOrder(t *testing.T) {
	newField := func(flags classfile.Flags) *model.Field {
		return &model.Field{Member: model.Member{Member: &classfile.Member{Flags: flags}}}
	}
	for _, c := range []struct {
		name    string
		value   Value
		order   asm.Order
		barrier string
	}{
		{"plain load", Value{Op: Load}, asm.Plain, ""},
		{"volatile load", Value{Op: Load, Flags: Volatile}, asm.Acquire, ""},
		{"plain store", Value{Op: Store, Field: newField(0)}, asm.Plain, ""},
		{"release store", Value{Op: Store, Flags: Release}, asm.Release, ""},
		{"volatile store", Value{Op: Store, Flags: Volatile}, asm.Release, "after_volatile_store"},
		{"volatile store off the heap", Value{Op: Store, Flags: Volatile | Unsafe}, asm.Release, "store_load"},
		{"final store", Value{Op: Store, Field: newField(classfile.AccFinal)}, asm.Plain, "store_store"},
		{"allocation", Value{Op: NewArray}, asm.Plain, "store_store"},
		{"loadFence", Value{Op: Fence, Aux: AcquireFence}, asm.Plain, "acquire_fence"},
		{"storeFence", Value{Op: Fence, Aux: ReleaseFence}, asm.Plain, "release_fence"},
		{"fullFence", Value{Op: Fence, Aux: StoreLoadFence}, asm.Plain, "store_load"},
		{"onSpinWait", Value{Op: Fence, Aux: SpinWaitFence}, asm.Plain, ""},
	} {
		actual := ""
		if barrier, ok := c.value.TrailingBarrier(); ok {
			actual = barrier.String()
		}
		if c.value.Order() != c.order || actual != c.barrier {
			t.Errorf("%s is %v with the barrier %q, expected %v with %q", c.name, c.value.Order(), actual, c.order, c.barrier)
		}
	}
}
