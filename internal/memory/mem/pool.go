package mem

import (
	"math/bits"
	"sync"
)

// Pool hands out zeroed blocks of a region, and takes them back. Adjacent free blocks
// are coalesced, so memory freed at one size is reused at any other. The bookkeeping
// is on Go's heap: blocks have no headers. It is safe for concurrent use.
type Pool struct {
	Region

	mu       sync.Mutex
	arena    Arena // the part of Region that has never been handed out
	freeSize int   // bytes in free blocks
	byStart  map[Addr]*freeBlock
	byEnd    map[Addr]*freeBlock
	bins     [bits.UintSize][]*freeBlock // indexed by getBinIndex
}

type freeBlock struct {
	Region
	index int // in its bin
}

// NewPool returns a pool of the memory in r, which must be zero.
func NewPool(r Region) *Pool {
	return &Pool{Region: r, arena: Arena{Region: r}, byStart: map[Addr]*freeBlock{}, byEnd: map[Addr]*freeBlock{}}
}

// getBinIndex returns n for the sizes from 2^(n-1) to 2^n-1.
func getBinIndex(size int) int { return bits.Len(uint(size)) }

// Alloc returns a block of size bytes, with its start and size aligned up to 8, or false
// if there is no contiguous free range that large.
func (p *Pool) Alloc(size int) (Region, bool) {
	const quickProbeCount = 8
	size = AlignUp(size, 8)
	p.mu.Lock()
	defer p.mu.Unlock()
	block := p.findFit(size, quickProbeCount)
	if block == nil {
		start, ok := p.arena.Alloc(size)
		if ok {
			return Region{start, start.Plus(size)}, true
		}
		p.freeRestOfArena()
		block = p.findFit(size, len(p.byStart))
	}
	if block == nil {
		return Region{}, false
	}
	p.remove(block)
	allocated := block.Cut(size)
	if block.Size() > 0 {
		p.insert(block)
	}
	Clear(allocated.Start, size)
	return allocated, true
}

// findFit returns a free block of at least size bytes, or nil. It examines at most
// probeCount blocks of the one bin that can hold both smaller and larger ones.
func (p *Pool) findFit(size, probeCount int) *freeBlock {
	if p.freeSize < max(size, 1) {
		return nil
	}
	for _, bin := range p.bins[getBinIndex(size):] {
		for _, block := range bin[max(len(bin)-probeCount, 0):] {
			if block.Size() >= size {
				return block
			}
		}
	}
	return nil
}

// freeRestOfArena lets the end of the region coalesce with a free block below it.
func (p *Pool) freeRestOfArena() {
	rest := Region{p.Start.Plus(p.arena.Used()), p.End}
	p.arena.used.Store(int64(p.Size()))
	p.coalesce(rest)
}

// Free takes back a block, or several adjacent ones.
func (p *Pool) Free(r Region) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.coalesce(r)
}

// coalesce adds r to the free blocks, merged with its free neighbours.
func (p *Pool) coalesce(r Region) {
	if r.Size() == 0 {
		return
	}
	if below := p.byEnd[r.Start]; below != nil {
		p.remove(below)
		r.Start = below.Start
	}
	if above := p.byStart[r.End]; above != nil {
		p.remove(above)
		r.End = above.End
	}
	p.insert(&freeBlock{Region: r})
}

func (p *Pool) insert(block *freeBlock) {
	bin := &p.bins[getBinIndex(block.Size())]
	block.index, *bin = len(*bin), append(*bin, block)
	p.byStart[block.Start], p.byEnd[block.End] = block, block
	p.freeSize += block.Size()
}

func (p *Pool) remove(block *freeBlock) {
	bin := &p.bins[getBinIndex(block.Size())]
	last := (*bin)[len(*bin)-1]
	(*bin)[block.index], last.index = last, block.index
	*bin = (*bin)[:len(*bin)-1]
	delete(p.byStart, block.Start)
	delete(p.byEnd, block.End)
	p.freeSize -= block.Size()
}

// GetUsedSize returns the number of bytes that are allocated now.
func (p *Pool) GetUsedSize() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.arena.Used() - p.freeSize
}

// GetExtent returns the size of the prefix of the region that contains every block ever allocated.
func (p *Pool) GetExtent() int { return p.arena.Used() }
