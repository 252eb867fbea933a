package gc

import (
	"bytes"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// scanCards treats the old objects on dirty cards as roots. A store to an instance
// may dirty the card of its header rather than of the field, so an instance is
// scanned whole; an array's card is always the element's own.
func (s *scavenger) scanCards(top mem.Addr) {
	maxWorkCount := len(s.work) + 1<<16 // for one round
	cards := heap.Card(s.old.Start).Slice[byte](s.lastCard)
	for ; s.card < s.lastCard && len(s.work) < maxWorkCount; s.card++ {
		skip := bytes.IndexByte(cards[s.card:], layout.CardDirty)
		if skip < 0 {
			s.card = s.lastCard
			return
		}
		s.card += skip
		start := s.old.Start.Plus(s.card << layout.CardShift)
		end := min(start+layout.CardSize, top)
		if end == s.old.top || end == start+layout.CardSize { // otherwise the card also covers objects promoted in this collection
			cards[s.card] = 0
		}
		for obj := s.old.Start + mem.Addr(s.objectStarts[s.card])*layout.ObjectAlign; obj < end; {
			table := getClassTable(obj)
			if table == 0 { // a gap
				obj = max(obj+layout.ObjectAlign, start)
				continue
			}
			switch shape := getShape(table); shape {
			case layout.ShapePrimitiveArray:
			case layout.ShapeRefArray:
				elements := getElements(obj)
				s.traceSlots(mem.Region{Start: max(elements.Start, start), End: min(elements.End, end)})
			default:
				for slot := range iterateFields(obj, table) {
					s.traceSlot(slot)
				}
				if isReference(shape) {
					s.traceSlot(getSpecialField(obj, table))
				}
			}
			obj = obj.Plus(heap.SizeOf(obj, table))
		}
	}
}
