package stack

import (
	"testing"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
)

func TestLocalHandlesGrowBeyondOneSegment(t *testing.T) {
	const handleCount = 2*handlesPerSegment + 10
	s, err := New(&Decoder{}, 64*mem.KB)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Free()
	for range 2 { // the second time, after the segments have been unmapped
		scope, handles := s.Scope(), make([]heap.Handle, handleCount)
		for i := range handles {
			handles[i] = s.Handle(heap.Ref(i + 1))
		}
		s.EachRoot(func(slot mem.Addr) { slot.SetU32(2 * slot.U32()) })
		for i, h := range handles {
			if h.Ref() != heap.Ref(2*(i+1)) {
				t.Fatalf("handle %d holds %d, expected %d", i, h.Ref(), 2*(i+1))
			}
		}
		s.Release(scope)
		if len(s.handles.overflow) != 0 {
			t.Errorf("%d overflow segments remain after Release", len(s.handles.overflow))
		}
	}
}
