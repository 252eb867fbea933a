package ir

import "sync"

// An arena holds the values and blocks of a graph, and is used again for the next.
// A compilation makes thousands, and Go's collector need see none of them die.
type arena struct {
	values        slab[Value]
	blocks        slab[Block]
	args          slab[*Value]
	edges         slab[*Block]
	probabilities slab[float64]

	// For Sweep.
	useCounts []int32
	worklist  []*Value
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Release ends the life of the graph and of all that is in it.
func (g *Graph) Release() {
	g.values.reset()
	g.blocks.reset()
	g.args.reset()
	g.edges.reset()
	g.probabilities.reset()
	arenas.Put(g.arena)
}

type slab[T any] struct {
	chunks      [][]T
	chunk, used int
}

const chunkSize = 256

// allocate returns n zero values.
func (s *slab[T]) allocate(n int) []T {
	if n > chunkSize/4 {
		return make([]T, n)
	}
	if s.used+n > chunkSize {
		s.chunk, s.used = s.chunk+1, 0
	}
	if s.chunk == len(s.chunks) {
		s.chunks = append(s.chunks, make([]T, chunkSize))
	}
	s.used += n
	return s.chunks[s.chunk][s.used-n : s.used : s.used]
}

func (s *slab[T]) reset() {
	for _, chunk := range s.chunks[:min(s.chunk, len(s.chunks))] {
		clear(chunk)
	}
	if s.chunk < len(s.chunks) {
		clear(s.chunks[s.chunk][:s.used])
	}
	s.chunk, s.used = 0, 0
}

// NewValueList returns a list of n nil values that lasts as long as the graph.
func (g *Graph) NewValueList(n int) []*Value { return g.args.allocate(n) }
