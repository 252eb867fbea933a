package layout

import (
	"testing"

	"gvm/internal/memory/mem"
)

func TestReserveAvoidsGoHeap(t *testing.T) {
	arenas, err := mem.MapBetween(3*mem.GB/2, absoluteEnd, 128*mem.MB)
	if err != nil {
		t.Fatal(err)
	}
	defer arenas.Unmap()
	s, err := Reserve(mem.GB, mem.GB)
	if err != nil {
		t.Fatal(err)
	}
	if s.Code.Start < LowestCode || s.Cards.End > arenas.Start || s.Heap.Contains(arenas.Start) {
		t.Errorf("%+v is not clear of %+v", *s, arenas)
	}
}
