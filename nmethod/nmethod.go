// Package nmethod holds compiled code and its metadata: the safepoints, the frame state
// at each, and the dependencies. It installs that code in the code cache, and frees it.
//
// Installed code never changes. Calls go through the callee's method record and
// constants through global handles, so making an nmethod not entrant is one store, and
// the collector has nothing to patch.
//
// The [Manager] moves an nmethod through these states:
//
//	Install, Publish  entrant: calls of the method enter it (install.go)
//	MakeNotEntrant    not entrant: it gets no new frames, but its existing frames keep running
//	Sweep             freed, once it has no frames (sweeper.go)
//
// A not entrant nmethod keeps its dependencies, because its frames still rely on them. When one
// fails, package deopt also marks the nmethod, and its frames are deoptimized.
package nmethod

import (
	"cmp"
	"slices"
	"sort"
	"sync/atomic"

	"gvm/classfile"
	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/trace"
)

// Level is a tier, numbered as in HotSpot.
type Level uint8

const (
	C1 Level = 3
	C2 Level = 4
)

// NoOSR is the entry bci of code that is entered by a call.
const NoOSR classfile.BCI = -1

// Nmethod is one compilation of a method.
type Nmethod struct {
	ID       dependencies.Dependent
	Method   *model.Method
	Level    Level
	OSR      classfile.BCI
	Blocking bool // a thread waited for the compilation

	Code      mem.Region
	HotSize   int // c2: bytes of code that is expected to run
	DataSize  int // bytes of jump tables and constants, at the end of Code
	FrameSize int // in bytes, without the return address

	Safepoints        []Safepoint // sorted by PC
	Unflushed         []SlotValue // c1: see Safepoint.UnflushedStart
	NullChecks        []NullCheck // sorted by PC
	Guards            []*Guard    // c2, only for listings and the deopt log; sorted by SafepointPC
	Entries           []Entry     // c1: where an interpreted frame can transfer to this code; sorted by BCI
	OSRSlots          []OSRSlot   // c2: the arguments of OSR code, which are followed by the lock
	Dependencies      []Dependency
	ReferencedClasses []*model.Class // those that can be unloaded before the class of Method
	ConstantHandles   []heap.Handle  // its object constants; weak after Install

	HasScopedAccess bool // it inlines an access to a memory segment, whose arena may be closed
	IsUnloaded      bool // it has been marked because a class or a constant has died
	// Invalidation is the failure for which the code was marked, if deoptimizations are traced.
	Invalidation *trace.DependencyFailure

	notEntrant, marked atomic.Bool
}

// NullCheck is an implicit check: if the instruction at PC faults, execution continues at Dispatch.
type NullCheck struct {
	PC, Dispatch uint32
	Unsafe       bool // an Unsafe access, which may fault at any address
}

// OSRSlot is a slot of the interpreter frame that is live at the loop header.
type OSRSlot struct {
	Index int
	Kind  classfile.Kind
}

// Entry is the code of a loop header or an exception handler.
type Entry struct {
	BCI classfile.BCI
	PC  uint32
}

// Footprint is roughly how many bytes the code and its tables take.
func (n *Nmethod) Footprint() int {
	bytesPerSafepoint := 48
	if n.Level == C2 {
		bytesPerSafepoint = 400
	}
	return 1024 + n.Code.Size() + bytesPerSafepoint*len(n.Safepoints)
}

// ReferencesUnloadedClass reports whether the code names a class that has been unloaded.
func (n *Nmethod) ReferencesUnloadedClass() bool {
	return n.Method.Class.IsUnloaded() || slices.ContainsFunc(n.ReferencedClasses, (*model.Class).IsUnloaded)
}

// HasDeadConstant reports whether the collector has cleared one of the ConstantHandles.
func (n *Nmethod) HasDeadConstant() bool {
	return slices.ContainsFunc(n.ConstantHandles, func(constant heap.Handle) bool { return constant.Ref() == 0 })
}

// IsEntrant reports whether new frames may start in the code.
func (n *Nmethod) IsEntrant() bool { return !n.notEntrant.Load() }

// IsMarked reports whether the code is marked for deoptimization: no frame may continue in it.
func (n *Nmethod) IsMarked() bool { return n.marked.Load() }

// Mark marks the code for deoptimization. It returns false if the code was already marked.
func (n *Nmethod) Mark() bool { return n.marked.CompareAndSwap(false, true) }

// SafepointAt returns the safepoint whose return address is pc, or nil.
func (n *Nmethod) SafepointAt(pc mem.Addr) *Safepoint {
	return findByPC(n.Safepoints, uint32(pc-n.Code.Start), func(s *Safepoint) uint32 { return s.PC })
}

// FaultDispatch returns where execution continues if the instruction at pc faults on address, or 0.
func (n *Nmethod) FaultDispatch(pc, address mem.Addr) mem.Addr {
	c := findByPC(n.NullChecks, uint32(pc-n.Code.Start), func(c *NullCheck) uint32 { return c.PC })
	if c != nil && (c.Unsafe || address < layout.NullPage) {
		return n.Code.Start + mem.Addr(c.Dispatch)
	}
	return 0
}

// EntryAt returns the address at which c1's code continues a frame from bci, or 0.
func (n *Nmethod) EntryAt(bci classfile.BCI) mem.Addr {
	if i, ok := slices.BinarySearchFunc(n.Entries, bci, func(e Entry, bci classfile.BCI) int { return cmp.Compare(e.BCI, bci) }); ok {
		return n.Code.Start + mem.Addr(n.Entries[i].PC)
	}
	return 0
}

// findByPC returns the entry for a pc in a table that is sorted by pc, or nil.
func findByPC[T any](sorted []T, pc uint32, pcOf func(*T) uint32) *T {
	if i, ok := sort.Find(len(sorted), func(i int) int { return cmp.Compare(pc, pcOf(&sorted[i])) }); ok {
		return &sorted[i]
	}
	return nil
}
