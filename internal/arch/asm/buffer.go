package asm

import (
	"encoding/binary"
	"fmt"

	"gvm/trace"
)

// A Buffer collects the code of one method or stub: first the main path, then the cold
// code, then the data. Bytes never move once emitted, so an offset from Len is final.
// The zero value is ready to use, and a Buffer that is reused through Reset stops allocating.
type Buffer struct {
	Code []byte

	// If Listing is set, Notes, Sections and Relocations collect the annotations of the listing.
	Listing     bool
	Notes       []trace.Note
	Sections    []trace.Section
	Relocations []Relocation

	// OnOrdering, if not nil, is called with each Barrier and each Order other than Plain,
	// including those that need no instruction on this machine.
	OnOrdering func(fmt.Stringer)

	labels     []int32 // the offset of label n+1, or unbound, or unboundNear
	cold, data []deferredCode
}

type deferredCode struct {
	label     Label
	alignment int // of data
	emit      func()
}

// Reset empties the buffer, and keeps its memory.
func (b *Buffer) Reset() {
	*b = Buffer{Code: b.Code[:0], labels: b.labels[:0], cold: b.cold[:0], data: b.data[:0]}
}

// Len returns the offset of the next instruction.
func (b *Buffer) Len() int { return len(b.Code) }

// Bytes emits raw bytes.
func (b *Buffer) Bytes(data ...byte) { b.Code = append(b.Code, data...) }

// Data32 emits a 32-bit word.
func (b *Buffer) Data32(v uint32) { b.Code = binary.LittleEndian.AppendUint32(b.Code, v) }

// Data64 emits a 64-bit word.
func (b *Buffer) Data64(v uint64) { b.Code = binary.LittleEndian.AppendUint64(b.Code, v) }

// Cold returns the label of rarely executed code. EmitCold calls emit to generate it.
func (b *Buffer) Cold(emit func()) Label {
	label := b.NewLabel()
	b.cold = append(b.cold, deferredCode{label: label, emit: emit})
	return label
}

// EmitCold emits the code that Cold has deferred, which may defer more.
func (b *Buffer) EmitCold() {
	for i := 0; i < len(b.cold); i++ {
		b.Bind(b.cold[i].label)
		b.cold[i].emit()
	}
	b.cold = b.cold[:0]
}

// Data returns the label of a table or constant. EmitData calls emit to generate it.
func (b *Buffer) Data(alignment int, emit func()) Label {
	label := b.NewLabel()
	b.data = append(b.data, deferredCode{label, alignment, emit})
	return label
}

// EmitData emits what Data has deferred, padded by align, and returns its size.
func (b *Buffer) EmitData(align func(alignment int)) int {
	start := b.Len()
	for _, d := range b.data {
		align(d.alignment)
		b.Bind(d.label)
		d.emit()
	}
	b.data = b.data[:0]
	return b.Len() - start
}

// Remark annotates the last instruction in the listing.
func (b *Buffer) Remark(format string, args ...any) {
	if b.Listing {
		b.Notes = append(b.Notes, trace.Note{Offset: b.Len() - 1, Remark: fmt.Sprintf(format, args...)})
	}
}

// Section starts a named section of the listing at the next instruction.
func (b *Buffer) Section(name string) {
	if b.Listing {
		b.Sections = append(b.Sections, trace.Section{Offset: b.Len(), Name: name})
	}
}
