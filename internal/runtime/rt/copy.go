package rt

import (
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// CopyElements copies count elements between two arrays of compatible classes, which may be
// the same array. The caller has checked the bounds. Objects may move during a long copy.
func (t *Thread) CopyElements(src heap.Handle, srcIndex int, dst heap.Handle, dstIndex, count int) {
	class, direction := t.ClassOf(dst), Ascending
	if srcIndex < dstIndex {
		direction = Descending
	}
	log2Size := class.Log2ElementSize()
	for start, chunkCount := range t.Chunks(count, log2Size, direction) {
		target := dst.Ref().Data().Plus((dstIndex + start) << log2Size)
		mem.CopyElements(target, src.Ref().Data().Plus((srcIndex+start)<<log2Size), chunkCount, log2Size)
		if class.Shape == layout.ShapeRefArray {
			heap.MarkCardsDirty(target, chunkCount<<log2Size)
		}
	}
}
