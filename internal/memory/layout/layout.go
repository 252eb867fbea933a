// Package layout is the one home of what Go and generated code must agree on:
// where things are in the address space, and where words are inside objects,
// class tables, method records and threads. All offsets are in bytes.
package layout

// An object starts with two 32-bit words; an array adds its length.
const (
	ObjectClass = 0 // address of the class table, so a class guard is one compare
	ObjectMark  = 4
	HeaderSize  = 8
	ArrayLength = 8
	ArrayData   = 16
	ObjectAlign = 8
	RefSize     = 4
)

// The mark word. It does not name a lock's owner: the owner's lock stack does. While
// the lock is held, only its owner changes the low byte; see monitor.Table.Hash for the rest.
const (
	MarkLocked    = 1 << 0
	MarkWaitedOn  = 1 << 1 // a thread may be in Object.wait
	MarkAgeShift  = 2
	MarkAgeMask   = 7 << MarkAgeShift
	MarkHashShift = 8 // the identity hash is the rest; 0 until asked for
	// The 16 bits at this offset in an object index Space.Contended.
	ContentionIndex = ObjectMark + 2
)

// The constants of the identity hash, which package monitor explains and c2 computes too.
const (
	HashBits        = 32 - MarkHashShift
	HashMask        = 1<<HashBits - 1
	HashWindowShift = HashBits + 3 // the low 3 bits of an unshifted reference are 0
	HashMultiplier  = 0x61c88647
	HashMultiplier2 = 0x2c1b3c6d
	HashExpandShift = 31 - HashBits
)

// A class table is the part of a class that the collector and generated code read.
const (
	ClassID              = 0
	ClassSize            = 4  // of an instance
	ClassShape           = 8  // one byte, a Shape
	ClassLog2Element     = 9  // one byte: arrays only
	ClassTraits          = 10 // one byte of Trait bits
	ClassGroup           = 12 // the root group that lives while any instance does
	ClassMirror          = 16 // address of the global handle that holds the java.lang.Class
	ClassElement         = 20 // table of the component type
	ClassDisplaySlot     = 24 // offset at which subclasses' tables name this class; 0 if they do not
	ClassArray           = 28 // table of the array class, once there is one
	ClassLookupCache     = 32 // address of the lookup cache ...
	ClassLookupCacheMask = 36 // ... and its size in bytes less one entry; both are read as one word
	ClassRefBits         = 40 // 64 bits: bit n is set if offset 4n holds a reference
	ClassRefList         = 48 // address of a zero-ended list of the offsets beyond those bits, or 0
	ClassSpecial         = 52 // offset of the field that Shape gives a meaning to
	ClassInitializer     = 56 // id of the thread that is running <clinit>, or 0
	ClassSuper           = 60 // table of the superclass; 0 for an interface
	ClassFlags           = 64 // 16 bits: the access flags
	ClassModifiers       = 66 // 16 bits: what getModifiers has last returned, with ModifiersKnown
	ClassInterfaceFlags  = 68 // a byte for each of the first interfaces that c2 tests for: 0, SubtypeYes or SubtypeNo
	InterfaceFlagCount   = 32
	ClassDisplay         = ClassInterfaceFlags + InterfaceFlagCount // the first DisplayDepth superclasses, Object first
	DisplayDepth         = 8
	ClassVtable          = ClassDisplay + 4*DisplayDepth // method records
)

// ModifiersKnown is a bit that no class has as a modifier.
const ModifiersKnown = 1 << 15

// Shape tells the collector how to scan an object.
type Shape uint8

const (
	ShapeInstance  Shape = iota
	ShapeGroupRoot       // a class loader or mirror: the special field names a root group
	ShapeSoft            // java.lang.ref.Reference: the special field is the referent
	ShapeWeak
	ShapeFinal
	ShapePhantom
	ShapeRefArray
	ShapePrimitiveArray
)

// IsArray reports whether objects of this shape have a length.
func (s Shape) IsArray() bool { return s >= ShapeRefArray }

// Traits of a class that intrinsics test.
const (
	TraitInterface  = 1 << iota
	TraitPrimitive  // int.class and the other primitive types
	TraitPlainAlloc // initialized and concrete
	TraitFinalizer
	TraitCloneable
)

// The lookup cache of a class is an open-addressed table of 32-bit key and value
// pairs, filled on demand. The key is a selector (the value is the record of the
// selected method) or a class table (the value is SubtypeYes or SubtypeNo: is it a
// supertype?). Probing starts at key*LookupHashMultiplier>>LookupHashShift, masked.
const (
	LookupEntrySize      = 8
	LookupHashMultiplier = 0x61c88647
	LookupHashShift      = 13
	SubtypeNo            = 1
	SubtypeYes           = 2
)

// A method record is what a call goes through. A selector is a record that names
// a method still to be selected for the receiver.
const (
	MethodEntry    = 0  // 64 bits: compiled code, or the stub that leaves for Go
	MethodID       = 8  //
	MethodDispatch = 12 // offset in the class table; DispatchDirect; or DispatchByLookup
	MethodReceiver = 16 // table of the type that a receiver must have
	MethodSize     = 24

	DispatchDirect   = 0
	DispatchByLookup = -1
)

// A thread block is what generated code knows of its thread.
const (
	ThreadGoSP      = 0
	ThreadFault     = 8  // the address whose access has faulted
	ThreadSP        = 16 // top of the Java stack while the thread is in Go
	ThreadLimit     = 24 // lowest legal SP; all ones to ask for a safepoint
	ThreadTop       = 32 // of the allocation buffer
	ThreadEnd       = 40
	ThreadLockTop   = 48 // the newest entry of the lock stack
	ThreadExit      = 56 // why generated code left: an Exit
	ThreadTarget    = 64 // the method record of a call, or the Leaf to compute
	ThreadResult    = 72
	ThreadCurrent   = 80 // reference: the java.lang.Thread
	ThreadPending   = 84 // reference: the exception being thrown
	ThreadHashSeed  = 88
	ThreadID        = 92
	ThreadLockEnd   = 96
	ThreadExclusive = 104 // one byte: not 0 while no other thread can run; see safepoint.TryEnterExclusiveMode
	ThreadArgs      = 128 // 64 bits for each argument of a call
	MaxArgs         = 260
	ThreadSize      = ThreadArgs + 8*MaxArgs
)

// An entry of the lock stack. The oldest one is a sentinel with a null object.
const (
	LockObject    = 0
	LockRecursive = 4 // non-zero if an older entry holds the same object
	LockSize      = 8
)

// Exit is a reason for generated code to leave for Go.
type Exit uint32

const (
	ExitCall      Exit = iota // run the method in ThreadTarget, which has no code or must poll
	ExitInterpret             // the same, but in Go whatever its entry: an intrinsic does not handle these arguments
	ExitDispatch              // select a method for the selector in ThreadTarget, then run it
	ExitReturn                // a method returned ThreadResult to a frame that Go must resume
	ExitThrow                 // a method threw ThreadPending to such a frame
	ExitRuntime               // a safepoint needs the runtime; the registers are on the stack
	ExitFault                 // the same, from an instruction that faulted
	ExitLeaf                  // a computation that can neither throw nor stop; as ExitRuntime
)

// The card table has one byte for each card of the address space.
const (
	CardShift = 9
	CardSize  = 1 << CardShift
	CardDirty = 1
)

// NullPage is the size of the unmapped range that turns a null access into a fault.
const NullPage = 4096

// The interpreter and c1 share one frame layout, so either can take over the
// other's frame where it stands. Offsets are from the stack pointer of c1's code.
const (
	FrameMethod = 0  // id; interpreted frames only, as a stop record says it for c1
	FrameLock   = 4  // reference: what a synchronized method has locked
	FrameBCI    = 8  // interpreted frames only
	FrameDepth  = 12 // interpreted frames only: slots in use, and those of an awaited result
	FrameSlots  = 16 // the locals, then the operand stack
	SlotSize    = 8  // a long or double is whole in the first of its two slots
)

// Leaf is a computation that generated code leaves to Go. Operands are in the two
// scratch registers, and the result comes back in the first.
type Leaf uint32

const (
	LeafSubtype     Leaf = iota // class table, class table: SubtypeYes or SubtypeNo
	LeafUnlock                  // object: 0, or 1 if the thread does not own it
	LeafWake                    // object: 0
	LeafInlineCache             // anything, class table: the first again
	LeafFrem
	LeafDrem
)

// StaticOffset is added to the address of a static field to make its offset for
// Unsafe, which then ignores the base. Programs expect that base to be the class.
const StaticOffset = 1 << 62
