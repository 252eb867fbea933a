package nmethod

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// FrameState describes the interpreter frame that deoptimization builds for one method, inlined or not.
type FrameState struct {
	Method *model.Method
	BCI    classfile.BCI
	Resume Resume
	Slots  []Location  // the locals, then the operand stack
	Lock   Location    // of a synchronized method
	Caller *FrameState // the frame that this one is inlined into
}

// Storage is a kind of location.
type Storage uint8

const (
	Dead           Storage = iota
	Register               // N numbers the saved registers
	StackSlot              // N is an offset from the stack pointer
	Constant               // N is the value; for a reference, the handle that holds it
	ScalarReplaced         // N indexes the safepoint's Objects
)

// Location is where a value is stored at a safepoint.
type Location struct {
	Storage Storage
	Kind    classfile.Kind
	N       int64
}

// VirtualObject is an object that c2 has scalar-replaced, and that deoptimization must allocate.
type VirtualObject struct {
	Class  *model.Class
	Length int32 // of an array
	Locks  int32 // the number of elided monitorenter operations that are in effect
	Fields []VirtualField
	// Cache is set for the result of valueOf: the array of shared boxes.
	Cache heap.Handle
}

// FirstCachedBox is the value of the first box in a cache.
const FirstCachedBox = -128

// VirtualField is a field or element of a VirtualObject; the rest are zero.
type VirtualField struct {
	Offset int32
	Kind   classfile.Kind
	Value  Location
}
