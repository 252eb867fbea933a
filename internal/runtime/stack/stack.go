// Package stack is the mapped part of a Java thread: the block that generated
// code reaches through its thread register, and the frames.
//
// Interpreted and compiled frames share the stack, which grows down. Each frame
// starts with its pc, which for compiled code is simply the return address of
// the call that it is making:
//
//	SP -> | pc | body of the newest frame | pc | body of its caller | ... | base
//
// The pc of any other kind of frame is one of the Markers.
package stack

import (
	"gvm/internal/arch"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
)

// Markers are the pcs that are not in an nmethod. Where there is generated code,
// returning to one leaves for Go.
type Markers struct {
	Interpreted mem.Addr // an interpreted frame, or that of a native method
	Entry       mem.Addr // a call from Go; the frame has no body
	Runtime     mem.Addr // the saved registers of a call from compiled code to Go
	Deoptimize  mem.Addr // a compiled frame whose code has been invalidated
}

// A Decoder holds the tables needed to decode frames.
type Decoder struct {
	Markers
	Registry *model.Registry
	Code     *nmethod.Cache
}

const (
	// Overflow is checked before a frame is built, and deoptimization grows a frame
	// without asking. Both use the space below the limit, as does the reserved zone.
	headroomSize = 4 * mem.MB
	handlesSize  = 4 * mem.MB
	pollLimit    = ^uint64(0)
)

// Stack is one thread's. It is one mapping:
//
//	| handles | lock stack | its reserve | headroom | <- frames | thread block |
type Stack struct {
	*Decoder
	Base mem.Addr                    // the thread block; the oldest frame is just below
	Args *[layout.MaxArgs]heap.Value // of a call in progress; the collector does not see them

	mapping     mem.Region
	limit       mem.Addr
	reserved    reservedZone
	locks       mem.Addr
	lockReserve mem.Region // see WithLockReserve
	handles     localHandles
	decodeCache *[decodeCacheSize]decodeCacheEntry
	originalPCs map[mem.Addr]mem.Addr // the real pc of each frame marked Deoptimize
}

// New maps a stack with space for size bytes of frames.
func New(d *Decoder, size int) (*Stack, error) {
	size = mem.AlignUp(size, layout.NullPage)
	lockReserve := size + headroomSize // as large as the interpreted frames that can hold its locks
	mapping, err := mem.Map(handlesSize + size + lockReserve + headroomSize + size + layout.NullPage)
	if err != nil {
		return nil, err
	}
	s, rest := &Stack{Decoder: d, mapping: mapping}, mapping
	s.handles.first = rest.Cut(handlesSize).Start
	locks := rest.Cut(size)
	s.lockReserve = rest.Cut(lockReserve)
	s.limit, s.locks = rest.Cut(headroomSize).End, locks.Start
	s.Base = mapping.End - mem.Addr(mem.AlignUp(layout.ThreadSize, 64))
	s.Args = (*[layout.MaxArgs]heap.Value)((s.Base + layout.ThreadArgs).Pointer())
	s.SetSP(s.Base)
	s.SetWord(layout.ThreadLockTop, locks.Start)
	s.SetWord(layout.ThreadLockEnd, locks.End-layout.LockSize)
	s.ClearPoll()
	return s, nil
}

// Free unmaps the stack.
func (s *Stack) Free() {
	s.handles.unmapOverflow()
	s.mapping.Unmap()
}

// Word reads an address from the thread block.
func (s *Stack) Word(offset mem.Addr) mem.Addr { return mem.Addr((s.Base + offset).U64()) }

// SetWord writes an address to the thread block.
func (s *Stack) SetWord(offset, a mem.Addr) { (s.Base + offset).SetU64(uint64(a)) }

// SP is the address of the newest frame's pc.
func (s *Stack) SP() mem.Addr { return s.Word(layout.ThreadSP) }

// SetSP pushes or pops frames.
func (s *Stack) SetSP(sp mem.Addr) { s.SetWord(layout.ThreadSP, sp) }

// PC is that of the newest frame.
func (s *Stack) PC() mem.Addr { return mem.Addr(s.SP().U64()) }

// Push adds a frame with a body of the given size, and returns the body.
func (s *Stack) Push(pc mem.Addr, size int) mem.Addr {
	sp := s.SP().Plus(-size - arch.ReturnAddressSize)
	sp.SetU64(uint64(pc))
	s.SetSP(sp)
	return sp + arch.ReturnAddressSize
}

// SetExclusiveMode sets the flag that tells generated code whether all other threads are blocked.
func (s *Stack) SetExclusiveMode(isExclusive bool) {
	s.SetWord(layout.ThreadExclusive, mem.Addr(heap.Bool(isExclusive)))
}

// RequestPoll makes the thread's next stack check fail, which is how every poll
// and prologue notices a safepoint.
func (s *Stack) RequestPoll() { (s.Base + layout.ThreadLimit).Atomic64().Store(pollLimit) }

// ClearPoll undoes RequestPoll.
func (s *Stack) ClearPoll() { (s.Base + layout.ThreadLimit).Atomic64().Store(uint64(s.limit)) }

// PollRequested reports whether the thread should stop.
func (s *Stack) PollRequested() bool {
	return (s.Base + layout.ThreadLimit).Atomic64().Load() == pollLimit
}

// GetFreeSize returns how many bytes of frames fit above the limit. It is negative below it.
func (s *Stack) GetFreeSize() int { return int(s.SP() - s.limit) }

// IsFull reports whether another call would be a stack overflow.
func (s *Stack) IsFull() bool { return s.SP() <= s.limit }
