// Package malloc is the C heap that Unsafe.allocateMemory draws on. It does not call
// libc's, because dynamic linking would add a tenth to the VM's start-up time.
//
// A large block has a mapping of its own. A small one is split from a chunk, and when
// it is freed it coalesces with its free neighbours, so its memory serves any later
// size. Free blocks are indexed by size class; allocating and freeing take constant
// time. The pages of free blocks go back to the kernel: see purge.go.
package malloc

import (
	"sync"

	"gvm/internal/memory/mem"
)

const (
	maxSmallSize = 256 * mem.KB
	chunkSize    = 4 * mem.MB
	maxSize      = 1 << 47 // the size of the address space
)

// Heap is safe for concurrent use. The zero value is ready.
type Heap struct {
	mu   sync.Mutex
	free freeLists

	liveBytes, peakLiveBytes int // of small blocks; the peak is that since the last purge
	isPurgeScheduled         bool
}

// Alloc returns size bytes of any content, aligned to 16, or 0 if there is no space.
func (h *Heap) Alloc(size int) mem.Addr {
	switch {
	case size < 0 || size > maxSize:
		return 0
	case size > maxSmallSize:
		return mapLargeBlock(size)
	}
	size = max(mem.AlignUp(headerSize+size, headerSize), minBlockSize)
	h.mu.Lock()
	defer h.mu.Unlock()
	b := h.free.takeFit(size)
	if b == 0 {
		b = mapChunk()
	}
	if b == 0 {
		return 0
	}
	h.splitBlock(b, size)
	h.liveBytes += b.size()
	h.peakLiveBytes = max(h.peakLiveBytes, h.liveBytes)
	return b.payload()
}

// mapChunk returns the single free block of a new chunk, or 0. The chunk ends with a
// header that is never free, so no block coalesces past it.
func mapChunk() block {
	chunk, err := mem.Map(chunkSize)
	if err != nil {
		return 0
	}
	b := block(chunk.Start)
	b.setHeader(chunkSize-headerSize, freeFlag|purgedFlag)
	return b
}

// splitBlock allocates the first size bytes of b, which is free and in no list.
func (h *Heap) splitBlock(b block, size int) {
	remainder, flags := b.size()-size, b.flags()
	if remainder < minBlockSize {
		b.setHeader(b.size(), 0)
		return
	}
	b.resize(size, 0)
	b.next().resize(remainder, flags)
	h.free.insert(b.next())
}

// Free releases the block at address, or does nothing for 0.
func (h *Heap) Free(address mem.Addr) {
	if address == 0 {
		return
	}
	b := blockOf(address)
	if b.has(largeFlag) {
		b.region().Unmap()
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	size := b.size()
	h.liveBytes -= size
	if next := b.next(); next.has(freeFlag) {
		h.free.remove(next)
		size += next.size()
	}
	if previous := b.previous(); previous != b && previous.has(freeFlag) {
		h.free.remove(previous)
		b, size = previous, size+previous.size()
	}
	b.resize(size, freeFlag)
	h.free.insert(b)
	h.purgeIfDue()
}

// Realloc returns a block of size bytes that starts with the content of the one at
// address. If there is no space it returns 0, and the old block stays.
func (h *Heap) Realloc(address mem.Addr, size int) mem.Addr {
	if address == 0 || size < 0 || size > maxSize {
		return h.Alloc(size)
	}
	b := blockOf(address)
	capacity := b.size() - headerSize
	switch {
	case b.has(largeFlag) && size > maxSmallSize:
		return remapLargeBlock(b, size)
	case size <= capacity && size > capacity/2:
		return address
	}
	moved := h.Alloc(size)
	if moved != 0 {
		mem.Copy(moved, address, min(size, capacity))
		h.Free(address)
	}
	return moved
}
