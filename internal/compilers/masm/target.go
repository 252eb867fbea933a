package masm

import (
	"errors"
	"sync"

	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
)

// Target is what code is generated for: a processor, an address space, and the stubs in it.
type Target struct {
	CPU   CPU
	Space *layout.Space
	Stubs Stubs

	traceInlineCaches bool
	fencedUnlock      bool // the kernel has no membarrier, so each unlock needs its own barrier

	shifted        *Target // replaces this one when references become shifted
	interfaceFlags *interfaceFlagTable
	cache          *nmethod.Cache

	intrinsicsLock sync.Mutex
	intrinsics     [layout.IntrinsicStubCount]mem.Addr // 0 until PrepareIntrinsicStub
}

// Stubs are the routines that all generated code shares.
type Stubs struct {
	// Transitions from Go. Each loads the stack pointer from the thread block.
	Start   mem.Addr // loads the arguments and Method, and jumps to the address in ThreadResult
	Return  mem.Addr // returns ThreadResult
	Restore mem.Addr // returns from Runtime, Fault or Leaf

	// Transitions to Go, one for each layout.Exit.
	Call, Interpret, Runtime, Fault, Leaf mem.Addr
	dispatchMiss                          mem.Addr
	stack.Markers

	// These take the arguments of a method, select it, and jump to it.
	Dispatch    mem.Addr // Method is a selector
	InlineCache mem.Addr // Method is a selector, and Scratch is the site whose first row has missed

	// unwind throws Result to the return address on top of the stack.
	unwind mem.Addr

	// These change only the scratch registers. All but CountClass are predicates.
	CountClass   mem.Addr // counts the class table in Scratch2 at the profile site in Scratch
	subtype      mem.Addr
	lock, unlock mem.Addr

	// The bulk stubs. Only instruction selection calls them, so the architecture chooses their registers.
	Copy       mem.Addr // copies bytes between ranges that may overlap
	CopyReturn mem.Addr // a return instruction that directly follows Copy
	CopyShort  mem.Addr // Copy between byte arrays, tuned for short strings
	MarkCards  mem.Addr // marks the cards of a range
	Mismatch   mem.Addr // finds the index of the first byte that differs, or else the size
}

// ErrCodeCacheFull is the error for code that does not fit in the code cache.
var ErrCodeCacheFull = errors.New("code cache is full")

type stubDefinition struct {
	name    string
	address *mem.Addr
	emit    func()
}

// NewTarget writes the stubs to cache.
func NewTarget(space *layout.Space, cpu CPU, traceInlineCaches bool, cache *nmethod.Cache) (*Target, error) {
	t := &Target{CPU: cpu, Space: space, cache: cache, interfaceFlags: new(interfaceFlagTable), traceInlineCaches: traceInlineCaches, fencedUnlock: !mem.CanFenceAll()}
	a := NewAssembler(t)
	if err := a.writeStubs(append(a.listCommonStubs(), a.listObjectStubs()...)); err != nil || space.Shift != 0 {
		return t, err
	}
	// The switch to shifted references must not fail on a full code cache, so its stubs are written now.
	shiftedSpace := *space
	shiftedSpace.Shift = layout.ReferenceShift
	t.shifted = &Target{CPU: cpu, Space: &shiftedSpace, Stubs: t.Stubs, cache: cache, interfaceFlags: t.interfaceFlags, traceInlineCaches: traceInlineCaches, fencedUnlock: t.fencedUnlock}
	a.Reset(t.shifted)
	return t, a.writeStubs(a.listObjectStubs())
}

// GetShifted returns the target that replaces t when references become shifted.
func (t *Target) GetShifted() *Target { return t.shifted }

// listCommonStubs returns the stubs that do not depend on the reference shift. A stub may call earlier ones.
func (a *Assembler) listCommonStubs() []stubDefinition {
	s := &a.Stubs
	return []stubDefinition{
		{"start", &s.Start, a.emitStartStub},
		{"return", &s.Return, a.emitReturnStub},
		{"restore", &s.Restore, a.emitRestoreStub},
		{"interpreted", &s.Interpreted, a.exitWithResult},
		{"entry", &s.Entry, a.exitWithResult},
		{"deoptimize", &s.Deoptimize, a.exitWithResult},
		{"runtime_marker", &s.Markers.Runtime, a.Unreachable},
		{"call", &s.Call, func() { a.exitWithArguments(layout.ExitCall) }},
		{"interpret", &s.Interpret, func() { a.exitWithArguments(layout.ExitInterpret) }},
		{"dispatch_miss", &s.dispatchMiss, func() { a.exitWithArguments(layout.ExitDispatch) }},
		{"runtime", &s.Runtime, func() { a.exitWithRegisters(layout.ExitRuntime) }},
		{"fault", &s.Fault, func() { a.exitWithRegisters(layout.ExitFault) }},
		{"leaf", &s.Leaf, func() { a.exitWithRegisters(layout.ExitLeaf) }},
		{"unwind", &s.unwind, a.emitUnwindStub},
		{"count_class", &s.CountClass, a.emitCountClassStub},
		{"subtype", &s.subtype, a.emitSubtypeStub},
		{"exit", &s.unlock, a.emitUnlockStub},
		{"copy", &s.Copy, a.emitCopyStub},
		{"ret", &s.CopyReturn, a.Return},
		{"copy_text", &s.CopyShort, a.emitCopyShortStub},
		{"dirty", &s.MarkCards, a.emitMarkCardsStub},
		{"mismatch", &s.Mismatch, a.emitMismatchStub},
	}
}

// listObjectStubs returns the stubs that read objects, and so depend on the reference shift.
func (a *Assembler) listObjectStubs() []stubDefinition {
	return []stubDefinition{
		{"dispatch", &a.Stubs.Dispatch, a.emitDispatchStub},
		{"inline_cache", &a.Stubs.InlineCache, a.emitInlineCacheStub},
		{"enter", &a.Stubs.lock, a.emitLockStub},
	}
}

func (a *Assembler) writeStubs(stubs []stubDefinition) error {
	for _, stub := range stubs {
		a.Reset(a.Target)
		stub.emit()
		a.EmitCold()
		a.EmitData()
		start, ok := a.cache.WriteStub(stub.name, a)
		if !ok {
			return ErrCodeCacheFull
		}
		*stub.address = start
	}
	return nil
}
