package malloc

import "gvm/internal/memory/mem"

// A block is the address of a header, which the payload follows:
//
//	| size of the previous block | size and flags | payload ... |
//
// Sizes include the header. The previous size is 0 for the first block of a chunk. The
// payload of a free block starts with the two links of its free list.
//
// Invariant: no two adjacent blocks are free.
type block mem.Addr

const (
	previousSizeOffset = 0
	sizeOffset         = 8
	headerSize         = 16 // also the alignment, which leaves the low bits of a size for flags
	nextFreeOffset     = headerSize
	previousFreeOffset = headerSize + 8
	minBlockSize       = headerSize + 16
)

type blockFlags int

const (
	freeFlag   blockFlags = 1 << iota
	purgedFlag            // the whole pages of this free block are not resident
	largeFlag             // the block is a mapping of its own
)

func blockOf(payload mem.Addr) block { return block(payload - headerSize) }

func (b block) word(offset mem.Addr) *int { return (*int)((mem.Addr(b) + offset).Pointer()) }

func (b block) size() int                { return *b.word(sizeOffset) &^ (headerSize - 1) }
func (b block) flags() blockFlags        { return blockFlags(*b.word(sizeOffset) & (headerSize - 1)) }
func (b block) has(flag blockFlags) bool { return b.flags()&flag != 0 }
func (b block) payload() mem.Addr        { return mem.Addr(b) + headerSize }
func (b block) region() mem.Region       { return mem.Region{Start: mem.Addr(b), End: mem.Addr(b.next())} }

// next returns the block at the next higher address.
func (b block) next() block { return b + block(b.size()) }

// previous returns the block at the next lower address, or b if it is the first of its chunk.
func (b block) previous() block { return b - block(*b.word(previousSizeOffset)) }

func (b block) nextFree() *block     { return (mem.Addr(b) + nextFreeOffset).At[block]() }
func (b block) previousFree() *block { return (mem.Addr(b) + previousFreeOffset).At[block]() }

func (b block) setHeader(size int, flags blockFlags) { *b.word(sizeOffset) = size | int(flags) }

// resize sets the header of a small block, and its size in the header of the next.
func (b block) resize(size int, flags blockFlags) {
	b.setHeader(size, flags)
	*b.next().word(previousSizeOffset) = size
}
