package x86

import (
	"encoding/binary"

	"gvm/internal/arch/asm"
)

// Label is a position in the code.
type Label = asm.Label

// A fixup is a field that Finish fills in with a label's address or, without a label, with target.
type fixup struct {
	kind     fixupKind
	trailing Width // bytes between the field and the end of its instruction
	at       int32
	label    Label
	target   uintptr
}

type fixupKind uint8

const (
	relative8 fixupKind = iota
	relative32
	absolute32
	absolute64
)

func (k fixupKind) size() Width { return [...]Width{W8, W32, W32, W64}[k] }

// emitFixup emits the field that f describes.
func (a *Assembler) emitFixup(f fixup) {
	f.at = int32(a.Len())
	a.fixups = append(a.fixups, f)
	a.imm(f.kind.size(), 0)
}

// Finish returns the code as it must be to run at base. The bytes are the
// assembler's own, and valid until its next use.
func (a *Assembler) Finish(base uintptr) []byte {
	for _, f := range a.fixups {
		target, field := f.target, a.Code[f.at:]
		if f.label != 0 {
			target = base + uintptr(a.Offset(f.label))
		}
		distance := int64(target - (base + uintptr(f.at) + uintptr(f.kind.size()+f.trailing)))
		switch f.kind {
		case relative8:
			require(fitsInt8(distance), "a short jump does not reach its label")
			field[0] = byte(distance)
		case relative32:
			require(fitsInt32(distance), "the target is more than 2 GB away")
			binary.LittleEndian.PutUint32(field, uint32(distance))
		case absolute32:
			binary.LittleEndian.PutUint32(field, uint32(low32(target)))
		case absolute64:
			binary.LittleEndian.PutUint64(field, uint64(target))
		}
	}
	return a.Code
}

const (
	opCall     = 0xE8
	opJmp      = 0xE9
	opJmpShort = 0xEB
	opJcc      = 0x80 // after 0F
	opJccShort = 0x70

	shortJumpSize = 2
)

// isNear reports whether a short jump reaches l.
func (a *Assembler) isNear(l Label) bool {
	return a.IsNearAhead(l) || a.IsBound(l) && fitsInt8(int64(a.Offset(l)-a.Len()-shortJumpSize))
}

// Jmp jumps to l: in two bytes if l is known to be near, and otherwise in five.
func (a *Assembler) Jmp(l Label) {
	if a.isNear(l) {
		a.JmpShort(l)
		return
	}
	a.Bytes(opJmp)
	a.emitFixup(fixup{kind: relative32, label: l})
}

// Jcc jumps to l if c holds: in two bytes if l is known to be near, and otherwise in six.
func (a *Assembler) Jcc(c Cond, l Label) {
	if a.isNear(l) {
		a.JccShort(c, l)
		return
	}
	a.Bytes(0x0F, opJcc+byte(c))
	a.emitFixup(fixup{kind: relative32, label: l})
}

// JmpShort is Jmp in two bytes, for a label that will be at most 127 bytes ahead.
func (a *Assembler) JmpShort(l Label) {
	a.Bytes(opJmpShort)
	a.emitFixup(fixup{kind: relative8, label: l})
}

// JccShort is Jcc in two bytes, for a label that will be at most 127 bytes ahead.
func (a *Assembler) JccShort(c Cond, l Label) {
	a.Bytes(opJccShort + byte(c))
	a.emitFixup(fixup{kind: relative8, label: l})
}

// JmpTo jumps to an address within 2 GB of the code, in five bytes.
func (a *Assembler) JmpTo(target uintptr) {
	a.Bytes(opJmp)
	a.emitFixup(fixup{kind: relative32, target: target})
}

// JccTo jumps to an address within 2 GB of the code if c holds, in six bytes.
func (a *Assembler) JccTo(c Cond, target uintptr) {
	a.Bytes(0x0F, opJcc+byte(c))
	a.emitFixup(fixup{kind: relative32, target: target})
}

// CallTo calls an address within 2 GB of the code, in five bytes.
func (a *Assembler) CallTo(target uintptr) {
	a.Bytes(opCall)
	a.emitFixup(fixup{kind: relative32, target: target})
}

// JmpIndirect jumps to the 64-bit address in a register or in memory.
func (a *Assembler) JmpIndirect(target Operand) { a.unary(stackWidth, 0xFF, 4, target) }

// CallIndirect calls the 64-bit address in a register or in memory.
func (a *Assembler) CallIndirect(target Operand) { a.unary(stackWidth, 0xFF, 2, target) }

// Ret returns.
func (a *Assembler) Ret() { a.Bytes(0xC3) }

// Ud2 raises SIGILL.
func (a *Assembler) Ud2() { a.Bytes(0x0F, 0x0B) }

// LabelAddress32 emits the address of l as four bytes of data, for code that lies below 2 GB.
func (a *Assembler) LabelAddress32(l Label) { a.emitFixup(fixup{kind: absolute32, label: l}) }

// LabelAddress64 emits the address of l as eight bytes of data.
func (a *Assembler) LabelAddress64(l Label) { a.emitFixup(fixup{kind: absolute64, label: l}) }
