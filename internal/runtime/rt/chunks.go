package rt

import (
	"iter"

	"gvm/internal/memory/mem"
)

// chunkSize is the most bytes that Go code copies, clears or reads between two safepoint polls.
const chunkSize = 1 * mem.MB

// Direction is the order in which Chunks visits a range.
type Direction bool

const (
	Ascending  Direction = false
	Descending Direction = true
)

// Chunks splits count elements of 1<<log2Size bytes into chunks, and yields the index of
// the first element and the element count of each. It polls for a safepoint between two
// chunks, so the body of the loop must read references from their handles again.
func (t *Thread) Chunks(count int, log2Size uint8, direction Direction) iter.Seq2[int, int] {
	return func(yield func(start, count int) bool) {
		for doneCount := 0; doneCount < count; {
			if doneCount > 0 {
				t.Poll()
			}
			start, chunkCount := doneCount, min(count-doneCount, chunkSize>>log2Size)
			doneCount += chunkCount
			if direction == Descending {
				start = count - doneCount
			}
			if !yield(start, chunkCount) {
				return
			}
		}
	}
}
