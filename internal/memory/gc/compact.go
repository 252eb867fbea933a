package gc

import (
	"math/bits"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// A compactor slides the marked objects to the bottom of old, in address order.
// An object's new address follows from the mark bits alone, so one pass both
// moves it and updates its fields (Kermany and Petrank, "The Compressor", 2006).
type compactor struct {
	marker
	liveWordsBefore []uint32 // for each 64 words of the heap, the live words below them
	shift           uint8    // of the references that it writes
}

func (h *Heap) compact(roots Roots, kind Kind) (dead []heap.Group) {
	blocks := h.config.Span()/layout.ObjectAlign/64 + 1
	tables, err := mem.Map(blocks * (8 + 4))
	if err != nil {
		panic("gc: no memory for the mark bits: " + err.Error())
	}
	defer tables.Unmap()
	c := &compactor{
		Heap: h, live: tables.Start.Slice[uint64](blocks), clearSoft: kind == FullClearSoft,
		liveWordsBefore: tables.Start.Plus(blocks * 8).Slice[uint32](blocks),
		shift:           h.space.Shift,
	}
	if kind == ShiftReferences {
		c.shift = layout.ReferenceShift
	}
	dead = c.mark(roots)

	used := []mem.Region{{Start: h.old.Start, End: h.old.top}, {Start: h.edenStart, End: h.eden.top}, {Start: h.from.Start, End: h.from.top}}
	var words uint32
	for _, r := range used {
		for block := c.getWordIndex(r.Start) / 64; block*64 < c.getWordIndex(r.End); block++ {
			c.liveWordsBefore[block] = words
			words += uint32(bits.OnesCount64(c.live[block]))
		}
	}
	visitSlots(h.GlobalHandles.GetUsedRegion(), c.relocate)
	roots.EachRoot(c.relocate)
	mem.Clear(heap.Card(h.old.Start), h.old.used()>>layout.CardShift+1)
	h.old.top = h.old.Start
	for _, r := range used {
		c.slide(r)
	}
	h.from.top = h.from.Start
	if h.config.Poison && h.old.top < used[0].End {
		mem.Region{Start: h.old.top, End: used[0].End}.Poison()
	}
	return dead
}

func (c *compactor) relocate(slot mem.Addr) {
	if r := heap.LoadRef(slot); r != 0 {
		w := c.getWordIndex(r.Addr())
		below := uint(c.liveWordsBefore[w/64]) + uint(bits.OnesCount64(c.live[w/64]&(1<<(w%64)-1)))
		slot.SetU32(uint32((c.old.Start + mem.Addr(below)*layout.ObjectAlign) >> (c.shift & 7)))
	}
}

func (c *compactor) slide(r mem.Region) {
	for obj := r.Start; obj < r.End; {
		w := c.getWordIndex(obj)
		liveBits := c.live[w/64] >> (w % 64)
		if liveBits&1 == 0 {
			obj += mem.Addr(min(uint(bits.TrailingZeros64(liveBits)), 64-w%64)) * layout.ObjectAlign
			continue
		}
		table := getClassTable(obj)
		size := heap.SizeOf(obj, table)
		switch shape := getShape(table); shape {
		case layout.ShapePrimitiveArray:
		case layout.ShapeRefArray:
			visitSlots(getElements(obj), c.relocate)
		default:
			for slot := range iterateFields(obj, table) {
				c.relocate(slot)
			}
			if isReference(shape) {
				c.relocate(getSpecialField(obj, table))
			}
		}
		if obj != c.old.top {
			mem.Copy(c.old.top, obj, size)
		}
		c.extendOld(size)
		obj = obj.Plus(size)
	}
}
