package malloc

import "math/bits"

// Each power of two is divided into 1<<log2Subclasses size classes, as in the
// two-level segregated fit allocator (TLSF).
const (
	log2Subclasses = 4
	classCount     = 256 // enough for a block of chunkSize
)

// sizeClassOf is monotonic: a block is larger than any block of a lower class.
func sizeClassOf(size int) int {
	units := uint(size / headerSize)
	shift := max(bits.Len(units)-1-log2Subclasses, 0)
	return shift<<log2Subclasses + int(units>>shift)
}

// freeLists holds each free block in the doubly linked list of its size class.
type freeLists struct {
	heads    [classCount]block
	nonEmpty [classCount / 64]uint64 // a bit for each class
}

func (l *freeLists) insert(b block) {
	class := sizeClassOf(b.size())
	head := l.heads[class]
	*b.nextFree(), *b.previousFree() = head, 0
	if head != 0 {
		*head.previousFree() = b
	}
	l.heads[class] = b
	l.nonEmpty[class/64] |= 1 << (class % 64)
}

func (l *freeLists) remove(b block) {
	next, previous := *b.nextFree(), *b.previousFree()
	if next != 0 {
		*next.previousFree() = previous
	}
	if previous != 0 {
		*previous.nextFree() = next
		return
	}
	class := sizeClassOf(b.size())
	l.heads[class] = next
	if next == 0 {
		l.nonEmpty[class/64] &^= 1 << (class % 64)
	}
}

// takeFit removes and returns a block of at least size bytes, or 0. It tries the head
// of the class of size, and then the lowest higher class that is not empty.
func (l *freeLists) takeFit(size int) block {
	class := sizeClassOf(size)
	b := l.heads[class]
	if b == 0 || b.size() < size {
		b = l.findHeadFrom(class + 1)
	}
	if b != 0 {
		l.remove(b)
	}
	return b
}

func (l *freeLists) findHeadFrom(class int) block {
	for ; class < classCount; class = (class | 63) + 1 {
		if mask := l.nonEmpty[class/64] >> (class % 64); mask != 0 {
			return l.heads[class+bits.TrailingZeros64(mask)]
		}
	}
	return 0
}
