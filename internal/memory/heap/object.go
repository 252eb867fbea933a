// Package heap is the Java heap as its users see it: references, the objects
// behind them, and handles. Package gc allocates and collects it.
//
// Objects move. A Ref is valid only until its thread next allocates, blocks or
// calls Java; to keep an object across any of those, hold a Handle.
package heap

import (
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// How references are encoded. A process has one low address space, and so one
// heap at a time; every Ref method would otherwise need it as an argument.
var (
	shift uint8
	cards mem.Addr
)

// SetAddressSpace makes references denote objects in s.
func SetAddressSpace(s *layout.Space) { shift, cards = s.Shift, s.Cards.Start }

// Ref is a reference as objects and frames store it; 0 is null.
type Ref uint32

// RefTo returns the reference to the object at a.
func RefTo(a mem.Addr) Ref { return Ref(a >> (shift & 7)) }

// Addr is where the object is now.
func (r Ref) Addr() mem.Addr { return mem.Addr(r) << (shift & 7) }

// At is the address of the object's field at offset.
func (r Ref) At(offset int) mem.Addr { return r.Addr().Plus(offset) }

// Table is the address of the object's class table.
func (r Ref) Table() mem.Addr { return r.At(layout.ObjectClass).Low() }

// Value returns r as an operand.
func (r Ref) Value() Value { return Value(r) }

// Ref reads the reference field at offset.
func (r Ref) Ref(offset int) Ref { return LoadRef(r.At(offset)) }

// SetRef writes the reference field at offset.
func (r Ref) SetRef(offset int, v Ref) { StoreRef(r.At(offset), v) }

// Len is the length of an array.
func (r Ref) Len() int { return int(r.At(layout.ArrayLength).U32()) }

// Data is the address of an array's first element.
func (r Ref) Data() mem.Addr { return r.At(layout.ArrayData) }

// Elem reads an element of a reference array, unchecked.
func (r Ref) Elem(i int) Ref { return r.Ref(layout.ArrayData + i*layout.RefSize) }

// SetElem writes an element of a reference array, unchecked.
func (r Ref) SetElem(i int, v Ref) { r.SetRef(layout.ArrayData+i*layout.RefSize, v) }

// Bytes views a byte array. Like r, the view is valid only until objects move.
func (r Ref) Bytes() []byte { return Elements[byte](r) }

// Elements views a primitive array. Like r, the view is valid only until objects move.
func Elements[T mem.Word](r Ref) []T { return r.Data().Slice[T](r.Len()) }

// SizeOf returns the size of the object at a, given its class table.
func SizeOf(a, table mem.Addr) int {
	if size := (table + layout.ClassSize).U32(); size != 0 {
		return int(size)
	}
	return ArraySize(int((a + layout.ArrayLength).U32()), (table + layout.ClassLog2Element).U8())
}

// ArraySize returns the size of an array of n elements.
func ArraySize(n int, log2Element uint8) int {
	return mem.AlignUp(layout.ArrayData+n<<(log2Element&3), layout.ObjectAlign)
}

// LoadRef reads the reference at a.
func LoadRef(a mem.Addr) Ref { return Ref(a.U32()) }

// StoreRef writes a reference into an object or a global handle, and marks its card dirty.
// A thread that reads it, even in a race, finds the object's header and final fields set.
func StoreRef(a mem.Addr, v Ref) {
	mem.Publish()
	a.SetU32(uint32(v))
	Card(a).SetU8(layout.CardDirty)
}

// Card is the address of the card that covers a.
func Card(a mem.Addr) mem.Addr { return cards + a>>layout.CardShift }

// MarkCardsDirty marks the cards of the size bytes at a, after references were written there.
func MarkCardsDirty(a mem.Addr, size int) {
	for card := Card(a); card <= Card(a.Plus(size-1)); card++ {
		card.SetU8(layout.CardDirty)
	}
}
