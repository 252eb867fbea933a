package gc

import (
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// maxUnshiftedSize is the largest heap with unshifted references. A reference that is a plain address
// gives the fastest code, so a heap with a larger maximum also starts with those. If it grows close to
// this limit, a full collection rewrites every reference as a shifted one.
const maxUnshiftedSize = 2 * mem.GB

// LimitToUnshifted returns the initial configuration: c with Max limited to maxUnshiftedSize, unless
// Initial exceeds that.
func (c Config) LimitToUnshifted() Config {
	if c.Initial <= maxUnshiftedSize {
		c.Max = min(c.Max, maxUnshiftedSize)
	}
	return c
}

// NeedsShiftedReferences reports whether the heap must switch to shifted references before it
// allocates size more bytes. It also does if the live size exceeds a quarter of the limit and a full
// collection is due anyway.
func (h *Heap) NeedsShiftedReferences(size int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.config != h.maxConfig && (h.live+size > h.config.Max/4*3 || h.live > h.config.Max/4 && h.isFullCollectionDue())
}

// enableShiftedReferences moves the young spaces, which are empty, to the end of a larger old one.
func (h *Heap) enableShiftedReferences() {
	young := mem.Region{Start: h.old.End, End: h.old.Start.Plus(h.config.Span())}
	young.Protect(false)
	young.Release()
	mem.Clear(heap.Card(young.Start), young.Size()>>layout.CardShift)
	h.config, h.space.Shift = h.maxConfig, layout.ReferenceShift
	heap.SetAddressSpace(&h.space)
	h.partitionSpaces()
}
