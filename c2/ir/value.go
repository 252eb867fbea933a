// Package ir is c2's intermediate form: SSA values in the blocks of a control-flow graph.
//
//	b0: v0 = Param ref 0
//	    v1 = Guard ne v0 null  [null_check] CallTest::call@1 {v0 | v0}
//	    v2 = Pi ref v0 v1
//	    v3 = Load int v2 +8
//	    v4 = Add int v3 1
//	    Return v4
//
// Three rules make the passes safe.
//   - A Guard leaves for the interpreter unless its condition holds. Its frame
//     State is a use of each value in it, so those stay available.
//   - What a check proves is carried by a Pi: the same value with a better type,
//     and the check as a second argument. A load takes the Pi, and so can move
//     anywhere that its arguments are defined, and no further. A pass replaces a
//     value only by one that has its type. See verify_proofs.go.
//   - Values with side effects keep their order.
package ir

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
)

// Kind is Int, Long, Float, Double or Reference; Void if there is no result.
// Addresses of metadata are Ints.
type Kind = classfile.Kind

const (
	Void      = classfile.Void
	Int       = classfile.Int
	Long      = classfile.Long
	Float     = classfile.Float
	Double    = classfile.Double
	Reference = classfile.Reference
)

// IsFloating reports whether a kind is Float or Double.
func IsFloating(k Kind) bool { return k == Float || k == Double }

// Value is an instruction and its result. Op says which other fields it uses.
type Value struct {
	ID        int32
	Op        Op
	Kind      Kind
	Fused     Op
	Cond      Cond
	Flags     Flags
	Mem       Kind  // of the field or element accessed
	Scale     uint8 // of an address's index
	Reason    profile.Reason
	Action    profile.Action
	LoopTraps [len(LoopReasons)]uint8 // of a LoopEntry: how often its predicates have failed, for each of LoopReasons
	Site      classfile.BCI           // where a trap counts, in the method of State
	Length    int32                   // of a constant array
	Aux       int64
	Alias     Alias
	Args      []*Value
	Type      Type
	Block     *Block // nil for a Const or a Virtual
	State     *State
	Class     *model.Class  // what a constant table or mirror stands for; that of a Virtual
	Method    *model.Method // the callee
	Field     *model.Field  // that is accessed
	Layout    *ObjectLayout // of a Virtual
	Vector    *Vector
	Origin    *Origin // only for a listing
	// NullCheck is the guard that this access stands in for, by faulting. They share the State.
	NullCheck *Value

	replacement *Value
	lastWalk    uint32
}

// LoopReasons are those of the guards that passes put before a loop.
var LoopReasons = [...]profile.Reason{profile.Predicate, profile.LoopLimitCheck, profile.LoopTripCount}

// Flags refine an Op.
type Flags uint16

const (
	Volatile      Flags = 1 << iota // an access that orders all others
	Unsafe                          // an access that may fault anywhere
	Raw                             // a store at any offset, which may overlap all of its alias
	NoBarrier                       // a store that needs no card mark
	Final                           // a load that no call can change
	HasTrapped                      // a guard that has failed before, so it stays explicit and in place
	Unwinds                         // an exception from here just pops the frame
	StableArray                     // a constant array whose non-zero elements are constant
	Incomplete                      // a phi that the parser may yet give more arguments
	NonNegative                     // a phi that counts up from zero or more
	IndexesArray                    // a loop's counter whose range has been proved to lie within an array
	BoxCache                        // a constant that deoptimization may need
	Release                         // a store that no earlier access may follow
	ComparesClass                   // a guard that compares the class of its first argument
)

// Has reports whether any of the flags is set.
func (v *Value) Has(f Flags) bool { return v.Flags&f != 0 }

// Alias names a part of memory. Accesses with different aliases never overlap.
type Alias int64

const (
	Immutable Alias = 0
	Anywhere  Alias = -1
	OffHeap   Alias = -2
)

// ElementAlias covers the elements of all arrays of one kind.
func ElementAlias(k Kind) Alias { return Alias(max(k, classfile.Byte)) } // one opcode serves boolean[] and byte[]

// IsElement reports whether a is an ElementAlias.
func (a Alias) IsElement() bool {
	return a >= ElementAlias(classfile.Byte) && a <= ElementAlias(Reference)
}

// FieldAlias covers one field of all objects.
func FieldAlias(f *model.Field) Alias { return Alias(f.Class.ID+1)<<20 | Alias(f.Slot) }

// Origin is the bytecode that a value came from.
type Origin struct {
	Method     *model.Method
	BCI        classfile.BCI
	Caller     *Origin
	Annotation string // on how the call was bound
}

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == Const }

// Is reports whether v is the integer constant n.
func (v *Value) Is(n int64) bool { return v.Op == Const && v.Aux == n }

// IsNull reports whether v is the null constant.
func (v *Value) IsNull() bool { return v.Kind == Reference && v.Is(0) }

// StripPis returns v without the Pis around it.
func (v *Value) StripPis() *Value {
	for v = v.Resolve(); v.Op == Pi; {
		v = v.Args[0].Resolve()
	}
	return v
}

// IsChecked reports whether v is an index or a divisor that has passed its check.
func (v *Value) IsChecked() bool { return v.Op == Pi && v.Aux == Checked }

// IsTypedAccess reports whether the Load or Store v is to a field, an element or metadata.
// Any other is at an arbitrary offset, and never moves.
func (v *Value) IsTypedAccess() bool { return v.Alias >= Immutable && !v.Has(Raw) }

// SetField makes v an access to f.
func (v *Value) SetField(f *model.Field) {
	v.Field, v.Aux, v.Mem, v.Alias = f, int64(f.Offset), f.Kind, FieldAlias(f)
}

// BaseType returns the type that a typed access to an object requires of that object.
func (v *Value) BaseType() Type {
	if v.Alias.IsElement() {
		return ArrayOf(Kind(v.Alias)).WithNonNull()
	}
	return Type{Class: v.Field.Class, NonNull: true}
}

// ReplaceWith makes every use of v a use of w, from the next Graph.Sweep on.
func (v *Value) ReplaceWith(w *Value) { v.replacement = w }

// IsReplaced reports whether ReplaceWith has been called.
func (v *Value) IsReplaced() bool { return v.replacement != nil }

// Resolve returns what v has been replaced with, or v.
func (v *Value) Resolve() *Value {
	for v.replacement != nil {
		v = v.replacement
	}
	return v
}

// ResolveArgs brings the arguments up to date.
func (v *Value) ResolveArgs() {
	for i, a := range v.Args {
		if a.replacement != nil {
			v.Args[i] = a.Resolve()
		}
	}
}

// Clobbers returns the memory that v may change, or Immutable if none.
func (v *Value) Clobbers() Alias {
	switch {
	case v.Has(Volatile) || v.Op.Is(Barrier):
		return Anywhere
	case v.Op.Is(Writes):
		return v.Alias
	}
	return Immutable
}
