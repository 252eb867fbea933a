package gc

import (
	"slices"

	"golang.org/x/sys/cpu"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// forwarded replaces the class word of an object that has been copied; its mark
// word then holds the new reference.
const forwarded = 1

// A scavenger is one worker of a young collection. It copies roughly depth first, which
// keeps an object near those it refers to.
type scavenger struct {
	*Heap
	young        heap.Ref // references from here up are young
	copies       mem.Region
	work         []mem.Addr // slots that refer to young objects
	prefetchSink uint32
	discovered   discovered

	card, lastCard     int         // its share of the cards, that it has yet to read
	maxAge             uint32      // of what it copies to the survivor space; 0 once that is full
	pool               *workerPool // nil if it works alone
	survivors, tenured mem.Region  // where it copies to next
	_                  cpu.CacheLinePad
}

func (h *Heap) scavenge(roots Roots) {
	workers, oldTop := make([]*scavenger, h.chooseWorkerCount()), h.old.top
	cards := mem.AlignUp(h.old.used(), layout.CardSize) >> layout.CardShift
	for n := range workers {
		workers[n] = &scavenger{
			Heap: h, young: heap.RefTo(h.eden.Start), copies: mem.Region{Start: h.to.Start, End: min(h.to.End, h.to.Start.Plus(h.edenSize/2))},
			maxAge: h.tenureAge, card: cards * n / len(workers), lastCard: cards * (n + 1) / len(workers),
		}
	}
	first := workers[0]
	first.traceSlots(h.GlobalHandles.GetUsedRegion())
	roots.EachRoot(first.traceSlot)
	// Card scanning and copying alternate, so that no card is cleaned while it is being dirtied.
	for more := true; more; more = slices.ContainsFunc(workers, func(s *scavenger) bool { return s.card < s.lastCard }) {
		runInParallel(workers, func(s *scavenger) { s.scanCards(oldTop) })
		if len(workers) == 1 {
			first.drain()
		} else {
			runInParallel(workers, newWorkerPool(len(workers)).drain)
		}
	}
	for _, s := range workers[1:] {
		first.discovered.add(&s.discovered)
	}
	h.References.process(&first.discovered, first)
	for _, s := range workers {
		h.returnBuffer(&h.to, s.survivors)
		h.returnBuffer(&h.old, s.tenured)
	}
	h.from.top = h.from.Start
	h.from, h.to = h.to, h.from
}

// traceSlot queues slot for drain if it refers to a young object.
func (s *scavenger) traceSlot(slot mem.Addr) {
	if heap.LoadRef(slot) >= s.young {
		s.work = append(s.work, slot)
	}
}

func (s *scavenger) evacuate(slot, obj mem.Addr) {
	if s.copies.Contains(obj) {
		s.update(slot, heap.RefTo(obj)) // visited twice
		return
	}
	header := obj.Atomic64().Load()
	table, mark := mem.Addr(uint32(header)), uint32(header>>32)
	if table == forwarded {
		s.update(slot, heap.Ref(mark))
		return
	}
	size := heap.SizeOf(obj, table)
	buffer := &s.survivors
	if mark&layout.MarkAgeMask>>layout.MarkAgeShift < s.maxAge && (size <= buffer.Size() || s.refill(buffer, &s.to, s.copies.End, size)) {
		mark += 1 << layout.MarkAgeShift
	} else {
		buffer = &s.tenured
		if size > buffer.Size() {
			s.refill(buffer, &s.old, s.old.End, size)
		}
	}
	dst := buffer.Start
	if forwarding := uint64(heap.RefTo(dst))<<32 | forwarded; s.pool == nil {
		obj.SetU64(forwarding)
	} else if !obj.Atomic64().CompareAndSwap(header, forwarding) {
		s.evacuate(slot, obj) // another worker has been faster
		return
	}
	buffer.Start = dst.Plus(size)
	if buffer == &s.tenured {
		s.recordObjectStart(dst, size)
	}
	if size <= 64 {
		for i := mem.Addr(layout.HeaderSize); i < mem.Addr(size); i += 8 {
			(dst + i).SetU64((obj + i).U64())
		}
	} else {
		mem.Copy(dst, obj, size)
	}
	dst.SetU64(uint64(mark)<<32 | uint64(table))
	s.update(slot, heap.RefTo(dst))
	switch shape := getShape(table); {
	case shape == layout.ShapePrimitiveArray:
	case shape == layout.ShapeRefArray:
		s.traceSlots(getElements(dst))
	case isReference(shape) && (shape == layout.ShapeSoft || !s.References.discover(&s.discovered, dst, shape)):
		s.traceSlot(getSpecialField(dst, table))
		fallthrough
	default:
		for slot := range iterateFields(dst, table) {
			s.traceSlot(slot)
		}
	}
}

// update stores r, and keeps the card of an old slot dirty while r is young.
func (s *scavenger) update(slot mem.Addr, r heap.Ref) {
	slot.SetU32(uint32(r))
	if r >= s.young && s.old.Contains(slot) {
		heap.Card(slot).SetU8(layout.CardDirty)
	}
}

func (s *scavenger) traceSlots(slots mem.Region) {
	for slot := slots.Start; slot < slots.End; slot += layout.RefSize {
		s.traceSlot(slot)
	}
}

// drain evacuates the objects of all queued slots. Cache misses dominate its time, so it takes slots
// in batches and prefetches the headers of a batch before it copies any object.
func (s *scavenger) drain() {
	var buffer [16]mem.Addr
	for len(s.work) > 0 {
		if s.pool != nil {
			s.work = s.pool.shareWork(s.work)
		}
		rest := max(len(s.work)-len(buffer), 0)
		batch := buffer[:copy(buffer[:], s.work[rest:])]
		s.work = s.work[:rest]
		for _, slot := range batch {
			s.prefetchSink |= heap.LoadRef(slot).Addr().U32()
		}
		for _, slot := range batch {
			if r := heap.LoadRef(slot); r >= s.young { // unless the slot was here twice
				s.evacuate(slot, r.Addr())
			}
		}
	}
}

// refill makes buffer hold at least size bytes of a space, unless that would pass its end.
func (s *scavenger) refill(buffer *mem.Region, from *space, end mem.Addr, size int) bool {
	const bufferSize = 64 * mem.KB
	s.refillMu.Lock()
	defer s.refillMu.Unlock()
	if from.top.Plus(size) > end && (buffer.End != from.top || buffer.Start.Plus(size) > end) {
		if size <= bufferSize {
			s.maxAge = 0
		}
		return false
	}
	s.returnBuffer(from, *buffer)
	*buffer = mem.Region{Start: from.top, End: min(from.top.Plus(max(size, bufferSize)), end)}
	from.top = buffer.End
	return true
}

// returnBuffer returns the unused rest of a buffer to its space. If the space has been extended past
// the buffer, rest remains as a gap, which in old is zeroed.
func (h *Heap) returnBuffer(to *space, rest mem.Region) {
	if rest.End == to.top {
		to.top = rest.Start
	} else if to == &h.old && rest.Size() > 0 {
		mem.Clear(rest.Start, rest.Size())
		h.recordObjectStart(rest.Start, rest.Size())
	}
}

func (s *scavenger) isLive(slot mem.Addr) bool {
	r := heap.LoadRef(slot)
	return r < s.young || s.copies.Contains(r.Addr()) || getClassTable(r.Addr()) == forwarded
}
