package layout

import (
	"fmt"

	"gvm/internal/memory/mem"
)

const (
	// LowestCode is below all generated code.
	LowestCode mem.Addr = 256 * mem.MB

	preferredStart mem.Addr = 5 * mem.GB / 4 // brk and the race detector take lower ranges at random
	absoluteEnd    mem.Addr = 2 * mem.GB     // an instruction can name any address below this
	unshiftedEnd   mem.Addr = 4 * mem.GB
	shiftedEnd     mem.Addr = unshiftedEnd << ReferenceShift

	metadataSize      = 256 * mem.MB
	globalHandlesSize = 64*mem.MB - contendedSize - exceptionsSize
	contendedSize     = 1 << 16
	exceptionsSize    = 8 << Log2ExceptionCacheEntries
	cardsSize         = int(shiftedEnd >> CardShift)

	// Log2ExceptionCacheEntries sizes Space.Exceptions.
	Log2ExceptionCacheEntries = 13
	// ReferenceShift is the value of Space.Shift for a heap that ends above 4 GB.
	ReferenceShift = 3
	// MaxCodeSize is the largest code cache.
	MaxCodeSize = 128 * mem.MB
	// MaxHeapSize is the largest -Xmx that 32-bit references can span.
	MaxHeapSize = 28 * mem.GB
)

// Space is the address space of a VM.
type Space struct {
	Code          mem.Region
	Metadata      mem.Region // class tables, method records, primitive statics, profiles
	GlobalHandles mem.Region // references held from outside the heap
	Contended     mem.Region // a byte that is not 0 if a thread waits for a lock with that index
	Exceptions    mem.Region // see masm.Target.CacheException
	Cards         mem.Region
	Heap          mem.Region // followed by a spare page, so that a wide load may overrun an array
	Shift         uint8      // a reference is its object's address shifted right by this
}

// Reserve finds space for a VM whose heap spans firstSpan bytes, and may grow to heapSpan.
func Reserve(firstSpan, heapSpan int) (*Space, error) {
	const size = MaxCodeSize + metadataSize + globalHandlesSize + contendedSize + exceptionsSize + cardsSize
	low, err := mem.MapBetween(preferredStart, absoluteEnd, size)
	if err != nil { // Go starts its heap at a random address, which is here once in 100,000 runs
		low, err = mem.MapBetween(LowestCode, absoluteEnd, size)
	}
	if err != nil {
		return nil, fmt.Errorf("could not reserve space for code and classes: %w", err)
	}
	s := &Space{Code: low.Cut(MaxCodeSize), Metadata: low.Cut(metadataSize),
		GlobalHandles: low.Cut(globalHandlesSize), Contended: low.Cut(contendedSize), Exceptions: low.Cut(exceptionsSize), Cards: low}
	s.Heap, err = mem.MapBetween(low.End, shiftedEnd, heapSpan+NullPage)
	if err != nil {
		mem.Region{Start: s.Code.Start, End: low.End}.Unmap()
		return nil, fmt.Errorf("could not reserve enough space for the object heap: %w", err)
	}
	s.Heap.End -= NullPage
	if s.Heap.Start.Plus(firstSpan) > unshiftedEnd {
		s.Shift = ReferenceShift
	}
	return s, nil
}

// Reset releases all pages, so that the space reads as zero again.
func (s *Space) Reset() {
	mem.Region{Start: s.Code.Start, End: s.Cards.End}.Release()
	s.Heap.Release()
}
