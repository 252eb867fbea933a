package gc

import (
	"math/rand/v2"
	"testing"
	"time"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// A node has an id and two references.
const (
	nodeID   = layout.HeaderSize
	nodeLeft = nodeID + 4
	nodeSize = nodeLeft + 2*layout.RefSize + 4
)

type emptyRoots struct{}

func (emptyRoots) EachRoot(func(mem.Addr))              {}
func (emptyRoots) EachActiveConstant(func(heap.Handle)) {}
func (emptyRoots) EachActiveGroup(func(heap.Group))     {}

// heapFixture mutates a heap and a model of it alike.
type heapFixture struct {
	*Heap
	t           *testing.T
	node, array mem.Addr // class tables
	roots       heap.Handle
	rootIDs     []uint32
	edges       map[uint32][2]uint32
}

func newHeapFixture(t *testing.T, c Config, roots int) *heapFixture {
	space, err := layout.Reserve(c.Span(), c.Span())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		mem.Region{Start: space.Code.Start, End: space.Cards.End}.Unmap()
		mem.Region{Start: space.Heap.Start, End: space.Heap.End + layout.NullPage}.Unmap()
	})
	w := &heapFixture{t: t, node: space.Metadata.Start, array: space.Metadata.Start + 256, rootIDs: make([]uint32, roots), edges: map[uint32][2]uint32{}}
	w.Heap, err = New(space, c)
	if err != nil {
		t.Fatal(err)
	}
	(w.node + layout.ClassSize).SetU32(nodeSize)
	(w.node + layout.ClassRefBits).SetU64(3 << (nodeLeft / layout.RefSize))
	(w.array + layout.ClassShape).SetU8(uint8(layout.ShapeRefArray))
	(w.array + layout.ClassLog2Element).SetU8(2)
	array := w.allocate(w.array, heap.ArraySize(roots, 2))
	array.At(layout.ArrayLength).SetU32(uint32(roots))
	w.roots = w.GlobalHandles.New(heap.Strong, array)
	return w
}

func (w *heapFixture) allocate(table mem.Addr, size int) heap.Ref {
	r, ok := w.AllocateYoung(size, size)
	if !ok {
		w.t.Fatal("eden is full")
	}
	r.Start.SetLow(table)
	return heap.RefTo(r.Start)
}

// check walks the heap and the model together, and returns the number of live nodes.
func (w *heapFixture) check() int {
	seen := map[uint32]heap.Ref{}
	var walk func(r heap.Ref, id uint32)
	walk = func(r heap.Ref, id uint32) {
		if (r == 0) != (id == 0) || r != 0 && r.At(nodeID).U32() != id || seen[id] != 0 && seen[id] != r {
			w.t.Fatalf("reference %#x is not the one node %d", r, id)
		}
		if r != 0 && seen[id] == 0 {
			seen[id] = r
			walk(r.Ref(nodeLeft), w.edges[id][0])
			walk(r.Ref(nodeLeft+layout.RefSize), w.edges[id][1])
		}
	}
	for i, id := range w.rootIDs {
		walk(w.roots.Ref().Elem(i), id)
	}
	return len(seen)
}

func TestCollectionsKeepExactlyTheReachableGraph(t *testing.T) {
	for _, c := range []Config{{Max: 16 * mem.MB}, {Max: 16 * mem.MB, Poison: true}, {Max: 6 * mem.GB}, {Max: 64 * mem.MB, Poison: true, Workers: 3}} {
		t.Run("", func(t *testing.T) {
			const roots = 700 // several cards' worth
			w, random := newHeapFixture(t, c, roots), rand.New(rand.NewPCG(1, 2))
			for id := uint32(1); id <= 30_000; id++ {
				node, at := w.allocate(w.node, nodeSize), random.IntN(roots)
				node.At(nodeID).SetU32(id)
				w.roots.Ref().SetElem(at, node)
				w.rootIDs[at] = id
				if from, to, edgeIndex := random.IntN(roots), random.IntN(roots), random.IntN(2); w.rootIDs[from] != 0 {
					w.roots.Ref().Elem(from).SetRef(nodeLeft+edgeIndex*layout.RefSize, w.roots.Ref().Elem(to))
					edges := w.edges[w.rootIDs[from]]
					edges[edgeIndex] = w.rootIDs[to]
					w.edges[w.rootIDs[from]] = edges
				}
				switch {
				case id%5000 == 0:
					result := w.Collect(Full, emptyRoots{})
					if expected := w.check()*nodeSize + heap.ArraySize(roots, 2); result.After != expected {
						t.Fatalf("%d bytes survive a full collection, expected %d", result.After, expected)
					}
				case id%100 == 0:
					w.Collect(Young, emptyRoots{})
					w.check()
				}
			}
		})
	}
}

// Workers race for shared objects, from more cards than one turn reads, and overflow the survivor space.
func TestWorkersCopyEachObjectOnce(t *testing.T) {
	const roots = 200_000
	w, random := newHeapFixture(t, Config{Max: 256 * mem.MB, Young: 4 * mem.MB, Workers: 3}, roots), rand.New(rand.NewPCG(3, 4))
	w.Collect(Full, emptyRoots{})
	for id := uint32(1); id <= 400_000; id++ {
		node, to := w.allocate(w.node, nodeSize), random.IntN(roots)
		node.At(nodeID).SetU32(id)
		node.SetRef(nodeLeft, w.roots.Ref().Elem(to))
		w.edges[id] = [2]uint32{w.rootIDs[to]}
		for range 4 {
			at := random.IntN(roots)
			w.roots.Ref().SetElem(at, node)
			w.rootIDs[at] = id
		}
		if id%100_000 == 0 {
			w.lastPause = time.Second
			if w.chooseWorkerCount() != 3 {
				t.Fatalf("%d workers", w.chooseWorkerCount())
			}
			w.Collect(Young, emptyRoots{})
			w.check()
		}
	}
}
