package malloc

import (
	"os"
	"time"

	"gvm/internal/memory/mem"
)

// A program that frees memory often allocates it again, and a purged page costs a
// fault. So free pages stay resident for purgeDelay, up to maxRetainedBytes of them.
const (
	minRetainedBytes = mem.MB // too few to be worth a purge
	maxRetainedBytes = 64 * mem.MB
	purgeDelay       = time.Second
)

// purgeIfDue is called after a block is freed, with h.mu held.
func (h *Heap) purgeIfDue() {
	switch retainedBytes := h.peakLiveBytes - h.liveBytes; {
	case retainedBytes > maxRetainedBytes:
		h.purge()
	case retainedBytes > minRetainedBytes && !h.isPurgeScheduled:
		h.isPurgeScheduled = true
		time.AfterFunc(purgeDelay, h.runScheduledPurge)
	}
}

func (h *Heap) runScheduledPurge() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.isPurgeScheduled = false
	h.purge()
}

// purge unmaps the chunks that are entirely free, and releases the whole pages of all
// other free blocks.
func (h *Heap) purge() {
	h.peakLiveBytes = h.liveBytes
	for class := sizeClassOf(os.Getpagesize()); class < classCount; class++ {
		for b := h.free.heads[class]; b != 0; {
			next := *b.nextFree()
			h.purgeBlock(b)
			b = next
		}
	}
}

func (h *Heap) purgeBlock(b block) {
	switch {
	case b.size() == chunkSize-headerSize:
		h.free.remove(b)
		mem.Region{Start: mem.Addr(b), End: mem.Addr(b) + chunkSize}.Unmap()
	case !b.has(purgedFlag):
		if pages := mem.WholePages(mem.Addr(b).Slice[byte](b.size())[minBlockSize:]); pages.Size() > 0 {
			pages.Release()
		}
		b.setHeader(b.size(), freeFlag|purgedFlag)
	}
}
