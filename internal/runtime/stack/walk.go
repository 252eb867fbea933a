package stack

import (
	"fmt"

	"gvm/internal/arch"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
)

// RuntimeFrameSize is the size of the body of a Runtime frame.
const RuntimeFrameSize = arch.RegisterSize * arch.RegisterCount

// Frames visits the Java frames, newest first. The thread must be stopped, or the caller.
func (s *Stack) Frames(visit func(Frame) bool) {
	var f Frame
	for sp := s.SP(); sp < s.Base; {
		switch mem.Addr(sp.U64()) {
		case s.Entry:
			sp += arch.ReturnAddressSize
		case s.Runtime:
			f.Registers, sp = sp+arch.ReturnAddressSize, sp+arch.ReturnAddressSize+RuntimeFrameSize
		default:
			s.decode(&f, sp)
			if !visit(f) {
				return
			}
			f.Registers, sp = 0, f.End()
		}
	}
}

// FrameAt decodes the Java frame at sp. It sees through a redirected pc.
func (s *Stack) FrameAt(sp mem.Addr) (f Frame) {
	s.decode(&f, sp)
	return f
}

// IsFrame reports whether the word at sp, which may be anything, is the pc of a frame.
func (s *Stack) IsFrame(sp mem.Addr) bool {
	if sp >= s.Base {
		return false
	}
	pc := mem.Addr(sp.U64())
	n := s.Code.Find(pc - 1)
	return pc == s.Interpreted || pc == s.Entry || pc == s.Deoptimize || n != nil && n.SafepointAt(pc) != nil
}

func (s *Stack) decode(f *Frame, sp mem.Addr) {
	f.SP, f.PC = sp, mem.Addr(sp.U64())
	switch f.PC {
	case s.Interpreted:
		f.Method, f.Code, f.Safepoint = s.Registry.Method(Activation(f.Body()).methodID()), nil, nil
		return
	case s.Deoptimize:
		f.PC = s.originalPCs[sp]
	}
	if s.decodeCache == nil {
		s.decodeCache = new([decodeCacheSize]decodeCacheEntry)
	}
	r := &s.decodeCache[(f.PC^f.PC>>7)%decodeCacheSize]
	if r.pc != f.PC {
		// A return address may be the first byte after the code.
		r.pc, r.code = f.PC, s.Code.Find(f.PC-1)
		if r.code == nil || r.code.SafepointAt(f.PC) == nil {
			panic(fmt.Sprintf("stack: pc %#x at %#x is not a stop point", f.PC, sp))
		}
		r.stop = r.code.SafepointAt(f.PC)
	}
	f.Method, f.Code, f.Safepoint = r.code.Method, r.code, r.stop
}

// A decodeCacheEntry caches the lookup of one pc, since exceptions and collections decode the same
// frames repeatedly.
type decodeCacheEntry struct {
	pc   mem.Addr
	code *nmethod.Nmethod
	stop *nmethod.Safepoint
}

const decodeCacheSize = 64

// ClearDecodeCache must be called after code is freed and before its addresses are reused.
func (s *Stack) ClearDecodeCache() { s.decodeCache = nil }

// Redirect makes control leave for Go, instead of going on in f's code, when it
// next comes back to f.
func (s *Stack) Redirect(f Frame) {
	if s.originalPCs == nil {
		s.originalPCs = map[mem.Addr]mem.Addr{}
	}
	s.originalPCs[f.SP] = f.PC
	f.SP.SetU64(uint64(s.Deoptimize))
}

// Pop removes f and all that is newer.
func (s *Stack) Pop(f Frame) {
	if len(s.originalPCs) > 0 {
		delete(s.originalPCs, f.SP)
	}
	s.SetSP(f.End())
}
