package asm

// A Label names a position in the code, before or after it is known. No label is zero,
// so zero can mean "none".
type Label int32

// NearDistance is the farthest that a near label may be bound after a branch to it, in bytes.
const NearDistance = 127

// The offsets of labels that are not bound.
const (
	unbound     = -1
	unboundNear = -2
)

// NewLabel returns a label that is not yet bound.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, unbound)
	return Label(len(b.labels))
}

// NewNearLabel is NewLabel for a label that will be bound within NearDistance of every
// forward branch to it, so that those branches can have their shortest encoding.
func (b *Buffer) NewNearLabel() Label {
	b.labels = append(b.labels, unboundNear)
	return Label(len(b.labels))
}

// Bind sets l to the offset of the next instruction.
func (b *Buffer) Bind(l Label) {
	if b.IsBound(l) {
		panic(Misuse("the label is already bound"))
	}
	b.labels[l-1] = int32(b.Len())
}

// Here returns a new label, bound at the next instruction.
func (b *Buffer) Here() Label {
	l := b.NewLabel()
	b.Bind(l)
	return l
}

// IsBound reports whether Bind has been called for l.
func (b *Buffer) IsBound(l Label) bool { return b.labels[l-1] >= 0 }

// IsNearAhead reports whether l is a near label that is not yet bound.
func (b *Buffer) IsNearAhead(l Label) bool { return b.labels[l-1] == unboundNear }

// Offset returns the offset at which l was bound.
func (b *Buffer) Offset(l Label) int {
	if !b.IsBound(l) {
		panic(Misuse("the label was never bound"))
	}
	return int(b.labels[l-1])
}

// Misuse is the value with which an assembler panics when its caller breaks a precondition.
type Misuse string

func (m Misuse) Error() string { return "assembler: " + string(m) }
