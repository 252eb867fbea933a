package gc

import "gvm/internal/memory/mem"

// IsInUse reports whether a lies in memory that has been handed out for objects.
func (h *Heap) IsInUse(a mem.Addr) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.old.Start <= a && a < h.old.top || h.from.Start <= a && a < h.from.top || h.edenStart <= a && a < h.eden.top
}
