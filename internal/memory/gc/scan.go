package gc

import (
	"iter"
	"math/bits"

	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

func getClassTable(obj mem.Addr) mem.Addr          { return (obj + layout.ObjectClass).Low() }
func getShape(table mem.Addr) layout.Shape         { return layout.Shape((table + layout.ClassShape).U8()) }
func getSpecialField(obj, table mem.Addr) mem.Addr { return obj + (table + layout.ClassSpecial).Low() }

func isReference(s layout.Shape) bool { return s >= layout.ShapeSoft && s <= layout.ShapePhantom }

// getElements returns the memory of a reference array's elements.
func getElements(obj mem.Addr) mem.Region {
	data := obj + layout.ArrayData
	return mem.Region{Start: data, End: data + (obj+layout.ArrayLength).Low()*layout.RefSize}
}

// iterateFields yields the reference fields of an instance, a Reference's referent
// excepted. Go inlines it, and the loop's body, into each collector.
func iterateFields(obj, table mem.Addr) iter.Seq[mem.Addr] {
	return func(yield func(mem.Addr) bool) {
		set, list := (table + layout.ClassRefBits).U64(), (table + layout.ClassRefList).Low()
		for {
			var offset mem.Addr
			if set != 0 {
				offset, set = mem.Addr(bits.TrailingZeros64(set))*layout.RefSize, set&(set-1)
			} else if list != 0 {
				offset, list = list.Low(), list+4
			}
			if offset == 0 || !yield(obj+offset) {
				return
			}
		}
	}
}

func visitSlots(r mem.Region, visit func(slot mem.Addr)) {
	for slot := r.Start; slot < r.End; slot += layout.RefSize {
		visit(slot)
	}
}
