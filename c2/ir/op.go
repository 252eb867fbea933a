package ir

// Op is an operation. An address is Args[0] + Args[1]*Scale + Aux, where the base
// is an object or the address of metadata.
type Op uint8

const (
	Const Op = iota // Aux holds the bits; for a reference, its global handle
	Param           // Aux numbers it
	Phi
	Pi         // Args[0], known to have Type wherever Args[1] is defined; for a class table, Type is that of its instances
	Anchor     // never moves, and so stands for all the tests before it
	Virtual    // in a State only: an object that was never allocated, with Args as its fields and Aux locks
	Checkpoint // a State to go back to, for an allocation that is moved here
	LoopEntry  // the State before a loop, for guards that are moved out of it

	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Ushr
	Rotl
	Neg
	Abs
	Sqrt
	Round // Aux is the mode
	Fma
	Min // of floats that are not NaNs
	Max
	MulHigh
	BitCount
	LeadingZeros
	TrailingZeros
	ByteSwap
	Overflows // Aux is Add, Sub or Mul
	Convert
	Narrow // to the kind Mem
	Bitcast
	Compare // lcmp, fcmpl, fcmpg, dcmpl or dcmpg; Aux is the result for a NaN
	Test    // 1 if Cond holds of the arguments, else 0
	Select  // Args[2] if Cond holds of the first two, else Args[3]

	LoadClass
	Length
	Subtype    // of two class tables: SubtypeYes or SubtypeNo
	ThreadWord // at the offset Aux in the thread block
	Load
	Store          // Args[2]; or, with a Fused operation, that of Args[2] and what is there
	CompareAndSwap // Args[2] for Args[3]; the result is what was there
	Swap
	FetchAndAdd
	SeededAddress // an object's reference plus the hash seed; good only until the next safepoint
	Fence         // Aux is a FenceKind
	Copy          // Args[4] bytes from the object and offset Args[0:2] to Args[2:4]
	Mismatch      // the same arguments: the index of the first byte that differs
	IntrinsicStub // Aux is a layout.IntrinsicStub; Alias is what it writes
	VectorLoop

	New           // table
	NewArray      // table, length; Mem is the element kind
	NewMultiArray // table, lengths
	Box           // table, value, cache: Integer.valueOf or Long.valueOf, with the value's offset in Aux
	Lock
	Unlock // with a State, it traps if the thread does not own the lock
	KeepAlive
	Blackhole // uses its arguments, and does nothing
	Poll
	Guard
	Call  // Aux is a Dispatch
	Catch // the exception, first in the block that an Invoke throws to

	// The rest end a block.
	Jump
	If     // to Succs[0] if Cond holds
	Switch // to the successor with the index of the key in Block.Keys, or else to the last
	Invoke // follows a Call: to Succs[0] if it returns, Succs[1] if it throws
	Return
	Throw
	Trap
)

// Dispatch says how a Call finds its code.
type Dispatch = int64

const (
	Direct   Dispatch = 0
	InGo     Dispatch = 1 // the hard case of an intrinsic
	ByVtable Dispatch = 2
	// Any other value is the address of a selector.
)

// FenceKind says what a Fence does besides keeping the compiler from moving accesses across it.
type FenceKind = int64

const (
	AcquireFence    FenceKind = iota // orders earlier loads before later accesses
	ReleaseFence                     // orders earlier accesses before later stores
	StoreStoreFence                  // orders earlier stores before later stores
	StoreLoadFence                   // orders all earlier accesses before all later ones
	SpinWaitFence                    // tells the processor that the thread is waiting
)

// Checked is the Aux of a Pi for an index that is in range, or a divisor that is not zero.
const Checked = 1

// ZeroExtend is the Aux of a Convert from an int that is read as unsigned.
const ZeroExtend = 1

// The modes of Round.
const (
	ToEven = iota
	Down
	Up
)

// Property is something that passes ask of an Op.
type Property uint8

const (
	Pure        Property = 1 << iota // a function of its arguments: it may move, merge or go
	Commutative                      // in the first two arguments
	Reads                            // it may go if it is not used
	Writes                           // to Alias
	Barrier                          // no access may cross it
	Addresses                        // its first arguments are an address
)

// Is reports whether the op has any of the properties.
func (op Op) Is(p Property) bool { return ops[op].properties&p != 0 }

func (op Op) String() string { return ops[op].name }

var ops = [...]struct {
	name       string
	properties Property
}{
	Const: {"Const", Pure}, Param: {"Param", Reads}, Phi: {"Phi", Reads}, Pi: {"Pi", Pure}, Anchor: {"Anchor", Reads},
	Virtual: {"Virtual", 0}, Checkpoint: {"Checkpoint", 0}, LoopEntry: {"LoopEntry", 0},

	Add: {"Add", Pure | Commutative}, Sub: {"Sub", Pure}, Mul: {"Mul", Pure | Commutative}, Div: {"Div", Pure}, Rem: {"Rem", Pure},
	And: {"And", Pure | Commutative}, Or: {"Or", Pure | Commutative}, Xor: {"Xor", Pure | Commutative},
	Shl: {"Shl", Pure}, Shr: {"Shr", Pure}, Ushr: {"Ushr", Pure}, Rotl: {"Rotl", Pure},
	Neg: {"Neg", Pure}, Abs: {"Abs", Pure}, Sqrt: {"Sqrt", Pure}, Round: {"Round", Pure}, Fma: {"Fma", Pure},
	Min: {"Min", Pure}, Max: {"Max", Pure},
	MulHigh: {"MulHigh", Pure | Commutative}, BitCount: {"BitCount", Pure}, LeadingZeros: {"LeadingZeros", Pure},
	TrailingZeros: {"TrailingZeros", Pure}, ByteSwap: {"ByteSwap", Pure}, Overflows: {"Overflows", Pure},
	Convert: {"Convert", Pure}, Narrow: {"Narrow", Pure}, Bitcast: {"Bitcast", Pure},
	Compare: {"Compare", Pure}, Test: {"Test", Pure}, Select: {"Select", Pure},

	LoadClass: {"LoadClass", Pure}, Length: {"Length", Pure}, Subtype: {"Subtype", Pure}, ThreadWord: {"ThreadWord", Reads},
	Load: {"Load", Reads | Addresses}, Store: {"Store", Writes | Addresses},
	CompareAndSwap: {"CompareAndSwap", Barrier | Addresses}, Swap: {"Swap", Barrier | Addresses}, FetchAndAdd: {"FetchAndAdd", Barrier | Addresses},
	SeededAddress: {"SeededAddress", Reads}, Fence: {"Fence", Barrier}, Copy: {"Copy", Writes}, Mismatch: {"Mismatch", Reads},
	IntrinsicStub: {"IntrinsicStub", Writes}, VectorLoop: {"VectorLoop", Barrier},

	New: {"New", 0}, NewArray: {"NewArray", 0}, NewMultiArray: {"NewMultiArray", 0}, Box: {"Box", 0},
	Lock: {"Lock", Barrier}, Unlock: {"Unlock", Barrier}, KeepAlive: {"KeepAlive", 0}, Blackhole: {"Blackhole", 0}, Poll: {"Poll", 0},
	Guard: {"Guard", 0}, Call: {"Call", Barrier}, Catch: {"Catch", 0},

	Jump: {"Jump", 0}, If: {"If", 0}, Switch: {"Switch", 0}, Invoke: {"Invoke", 0}, Return: {"Return", 0}, Throw: {"Throw", 0}, Trap: {"Trap", 0},
}

// IsPure reports whether v is a function of its arguments alone.
func (v *Value) IsPure() bool { return v.Op.Is(Pure) || v.Op == Load && v.Alias == Immutable }

// IsRemovable reports whether v may go if nothing uses it.
func (v *Value) IsRemovable() bool { return v.Op.Is(Pure|Reads) && !v.Has(Volatile) && v.State == nil }

// Cond is a comparison, as the set of outcomes for which it holds.
type Cond uint8

const (
	Lt Cond = 1 << iota
	Eq
	Gt
	Unordered // either operand is a NaN
	Unsigned

	Le, Ge, Ne = Lt | Eq, Gt | Eq, Lt | Gt
	Below      = Lt | Unsigned
	BelowEq    = Le | Unsigned
	ordered    = Lt | Eq | Gt
)

// Negate returns the condition that holds of operands of that kind when c does not.
func (c Cond) Negate(operands Kind) Cond {
	if IsFloating(operands) {
		return c ^ (ordered | Unordered)
	}
	return c ^ ordered
}

// Swap returns the condition that says the same with the operands exchanged.
func (c Cond) Swap() Cond { return c&^Ne | c&Lt<<2 | c&Gt>>2 }

// IsEquality reports whether c is Eq or Ne, for which signs do not matter.
func (c Cond) IsEquality() bool { return c&ordered == Eq || c&ordered == Ne }

func (c Cond) String() string {
	name := [...]string{"never", "lt", "eq", "le", "gt", "ne", "ge", "always"}[c&ordered]
	if c&Unsigned != 0 {
		return "u" + name
	}
	if c&Unordered != 0 {
		return name + "|nan"
	}
	return name
}
