package bytecode

import "gvm/classfile"

// Relation is what a conditional branch tests, in the order of ifeq to ifle.
type Relation uint8

// The relations.
const (
	Eq Relation = iota
	Ne
	Lt
	Ge
	Gt
	Le
)

// Relation returns what a conditional branch tests, and how many operands it pops.
// With one, the other is zero or null.
func (op Op) Relation() (r Relation, operands int) {
	switch {
	case op >= Ifnull:
		return Relation(op - Ifnull), 1
	case op >= IfIcmpeq:
		return Relation(op-IfIcmpeq) % 6, 2
	}
	return Relation(op - Ifeq), 1
}

// Conversion returns the kinds that one of i2l to i2s converts between.
func (op Op) Conversion() (from, to classfile.Kind) {
	kind := func(letter byte) classfile.Kind {
		if letter == 'l' {
			return classfile.Long
		}
		return classfile.KindOf(string(rune(letter - 'a' + 'A')))
	}
	return kind(op.String()[0]), kind(op.String()[2])
}
