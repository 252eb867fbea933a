package gc

import (
	"gvm/internal/memory/layout"
	"gvm/internal/startup/archive"
)

// Archive saves a heap right after a full collection, when all objects are old
// and no card is dirty, or restores it into a new heap at the same address.
func (h *Heap) Archive(a *archive.Archive) {
	size := h.old.used()
	a.Memory(h.old.Start, &size)
	h.old.top = h.old.Start.Plus(size)
	h.zeroedStart = max(h.zeroedStart, h.old.top)
	for card := range size>>layout.CardShift + 1 {
		a.Int(&h.objectStarts[card])
	}
	h.GlobalHandles.Archive(a)
}
