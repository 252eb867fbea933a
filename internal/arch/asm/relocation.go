package asm

// RelocationKind says what an address in the code refers to.
type RelocationKind uint8

const (
	NoRelocation RelocationKind = iota // a number, or an address that is not recorded
	ClassTable
)

// A Relocation records that an instruction holds an address.
type Relocation struct {
	Offset  int // of the last byte of the instruction
	Kind    RelocationKind
	Address uintptr
}

// Relocate records that the last instruction holds an address of that kind.
func (b *Buffer) Relocate(kind RelocationKind, address uintptr) {
	if b.Listing && kind != NoRelocation {
		b.Relocations = append(b.Relocations, Relocation{b.Len() - 1, kind, address})
	}
}
