package gc

import (
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// References gives java.lang.ref its meaning. A Reference whose referent has died
// is chained to the pending list, which the library's Reference Handler drains.
type References struct {
	Next, Discovered int // offsets of Reference's fields

	pending heap.Handle
}

// Pending is the global handle that holds the head of the pending list.
func (r *References) Pending() heap.Handle { return r.pending }

// discovered holds the Reference objects whose referents have not been traced.
type discovered struct {
	byShape [layout.ShapePhantom + 1][]mem.Addr
	closed  bool
}

// A tracer is either collector, once it has traced all that is strongly reachable.
type tracer interface {
	isLive(slot mem.Addr) bool
	traceSlot(slot mem.Addr)
	drain()
}

// discover reports whether the referent of ref is to be left to process.
func (r *References) discover(d *discovered, ref mem.Addr, shape layout.Shape) bool {
	finalized := shape == layout.ShapeFinal && heap.LoadRef(ref.Plus(r.Next)) != 0
	if d.closed || finalized || heap.LoadRef(getSpecialField(ref, getClassTable(ref))) == 0 {
		return false
	}
	d.byShape[shape] = append(d.byShape[shape], ref)
	return true
}

// process goes from the strongest kind to the weakest. Finalization resurrects its
// objects, so it comes after weak references are cleared and before phantom ones are.
func (r *References) process(d *discovered, t tracer) {
	d.closed = true
	for shape := layout.ShapeSoft; shape <= layout.ShapePhantom; shape++ {
		var resurrected []mem.Addr
		for _, ref := range d.byShape[shape] {
			referent := getSpecialField(ref, getClassTable(ref))
			if t.isLive(referent) {
				t.traceSlot(referent)
				continue
			}
			if shape == layout.ShapeFinal {
				heap.StoreRef(ref.Plus(r.Next), heap.RefTo(ref))
				resurrected = append(resurrected, referent)
			} else {
				referent.SetU32(0)
			}
			heap.StoreRef(ref.Plus(r.Discovered), r.pending.Ref())
			r.pending.Set(heap.RefTo(ref))
		}
		for _, referent := range resurrected {
			t.traceSlot(referent)
		}
		t.drain()
	}
}

func (d *discovered) add(other *discovered) {
	for shape := range d.byShape {
		d.byShape[shape] = append(d.byShape[shape], other.byShape[shape]...)
	}
}
