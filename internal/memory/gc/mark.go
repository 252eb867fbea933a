package gc

import (
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// A marker finds the live objects and the live groups. It sets a bit for every
// word of an object, so that counting bits gives the object's new address.
type marker struct {
	*Heap
	live         []uint64
	work         []mem.Addr
	groupHandles [][]heap.Handle // of the groups not yet found live
	clearSoft    bool
	discovered   discovered
}

// mark returns the groups that have died, after freeing their global handles.
func (m *marker) mark(roots Roots) (dead []heap.Group) {
	m.groupHandles = make([][]heap.Handle, m.GlobalHandles.GroupCount())
	m.GlobalHandles.Each(func(handle heap.Handle, g heap.Group) { m.groupHandles[g] = append(m.groupHandles[g], handle) })
	m.markGroup(heap.Strong)
	roots.EachActiveGroup(m.markGroup)
	roots.EachActiveConstant(func(handle heap.Handle) { m.traceSlot(mem.Addr(handle)) })
	roots.EachRoot(m.traceSlot)
	m.drain()
	m.References.process(&m.discovered, m)

	for g, handles := range m.groupHandles {
		for _, handle := range handles {
			if heap.Group(g) != heap.Weak {
				m.GlobalHandles.Free(handle)
			} else if !m.isLive(mem.Addr(handle)) {
				handle.Set(0)
			}
		}
		if handles != nil && heap.Group(g) != heap.Weak {
			dead = append(dead, heap.Group(g))
		}
	}
	return dead
}

func (m *marker) getWordIndex(a mem.Addr) uint { return uint(a-m.old.Start) / layout.ObjectAlign }

func (m *marker) isLive(slot mem.Addr) bool {
	r := heap.LoadRef(slot)
	if r == 0 {
		return true
	}
	w := m.getWordIndex(r.Addr())
	return m.live[w/64]>>(w%64)&1 != 0
}

func (m *marker) traceSlot(slot mem.Addr) {
	if !m.isLive(slot) {
		obj := heap.LoadRef(slot).Addr()
		w := m.getWordIndex(obj)
		m.live[w/64] |= 1 << (w % 64)
		m.work = append(m.work, obj)
	}
}

func (m *marker) markGroup(g heap.Group) {
	handles := m.groupHandles[g]
	m.groupHandles[g] = nil
	for _, handle := range handles {
		m.traceSlot(mem.Addr(handle))
	}
}

func (m *marker) drain() {
	for len(m.work) > 0 {
		obj := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		table := getClassTable(obj)
		m.markWords(m.getWordIndex(obj), uint(heap.SizeOf(obj, table))/layout.ObjectAlign)
		if g := heap.Group((table + layout.ClassGroup).U32()); g != heap.Strong {
			m.markGroup(g)
		}
		switch shape := getShape(table); shape {
		case layout.ShapePrimitiveArray:
		case layout.ShapeRefArray:
			visitSlots(getElements(obj), m.traceSlot)
		default:
			for slot := range iterateFields(obj, table) {
				m.traceSlot(slot)
			}
			if shape == layout.ShapeGroupRoot {
				m.markGroup(heap.Group(getSpecialField(obj, table).U32()))
			}
			if isReference(shape) && (shape == layout.ShapeSoft && !m.clearSoft || !m.References.discover(&m.discovered, obj, shape)) {
				m.traceSlot(getSpecialField(obj, table))
			}
		}
	}
}

func (m *marker) markWords(first, count uint) {
	for count > 0 {
		n := min(count, 64-first%64)
		m.live[first/64] |= ^uint64(0) >> (64 - n) << (first % 64)
		first, count = first+n, count-n
	}
}
