package crash

import (
	"fmt"
	"io"

	"gvm/internal/arch"
	"gvm/internal/compilers/describe"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
)

// A crashContext is the crashed thread and its fault.
type crashContext struct {
	t     *rt.Thread
	fault *Fault // nil if it was in Go code
}

const maxFrames = 1000

func (s crashContext) writeFrames(w io.Writer) {
	if s.fault != nil {
		n := s.t.Code.Find(s.fault.PC)
		if n == nil {
			fmt.Fprintf(w, "   not in a method: pc %#x\n", s.fault.PC)
		} else {
			fmt.Fprintf(w, "J  %s%s [%s, +%#x]\n", n.Method, n.Method.Descriptor, describe.Nmethod(n), s.fault.PC-n.Code.Start)
		}
		s.t.SetSP(s.findCallerFrame(n))
	}
	count := 0
	for f := range s.t.Frames {
		count++
		if count > maxFrames {
			fmt.Fprintln(w, "   ...")
			return
		}
		tier, code := "j", ""
		if f.Code != nil {
			tier, code = "J", fmt.Sprintf(" [%s, +%#x]", describe.Nmethod(f.Code), f.PC-f.Code.Code.Start)
		}
		f.Positions(func(p stack.Position) bool {
			location := "native"
			if p.Method.Body().Code != nil {
				location = fmt.Sprintf("bci %d, line %d", p.BCI, p.Line())
			}
			fmt.Fprintf(w, "%s  %s%s (%s)%s\n", tier, p.Method, p.Method.Descriptor, location, code)
			return true
		})
	}
}

// findCallerFrame finds the frame below the code that has faulted, which is n's or else a
// stub's. That code is at no safepoint, so its own frame may be whole, or in part, or absent.
func (s crashContext) findCallerFrame(n *nmethod.Nmethod) mem.Addr {
	sp := s.fault.SP
	if n != nil && s.t.IsFrame(sp.Plus(n.FrameSize)) {
		return sp.Plus(n.FrameSize)
	}
	for sp < s.t.Base && !s.t.IsFrame(sp) {
		sp += layout.SlotSize
	}
	return sp
}

// findCompiledCode returns the compiled code that has faulted, or else the newest on the stack.
func (s crashContext) findCompiledCode() (*nmethod.Nmethod, mem.Addr) {
	if s.fault != nil && s.t.Code.Contains(s.fault.PC) {
		return s.t.Code.Find(s.fault.PC), s.fault.PC
	}
	for f := range s.t.Frames {
		if f.Code != nil {
			return f.Code, f.PC
		}
	}
	return nil, 0
}

func (s crashContext) writeNmethod(w io.Writer) {
	n, _ := s.findCompiledCode()
	if n == nil {
		return
	}
	fmt.Fprintf(w, "nmethod %d of %s%s\n", n.ID, n.Method, n.Method.Descriptor)
	fmt.Fprintf(w, "  level %d, code [%#x, %#x), frame of %d bytes, entrant: %t, marked: %t\n", n.Level, n.Code.Start, n.Code.End, n.FrameSize+arch.ReturnAddressSize, n.IsEntrant(), n.IsMarked())
	if n.OSR != nmethod.NoOSR {
		fmt.Fprintf(w, "  entered at bci %d\n", n.OSR)
	}
	for _, d := range n.Dependencies {
		fmt.Fprintf(w, "  depends on %s of %s\n", d.Kind, d.Context)
	}
}

// writeCode decodes from the start of the method, since instructions vary in length.
// Where a stub starts is not known, so it is shown from the pc on.
func (s crashContext) writeCode(w io.Writer) {
	const contextSize = 64 // bytes
	n, pc := s.findCompiledCode()
	if pc == 0 {
		return
	}
	code := mem.Region{Start: pc, End: s.t.Code.End}
	if n != nil {
		code = mem.Region{Start: n.Code.Start, End: n.Code.End.Plus(-n.DataSize)}
	}
	for code.Size() > 0 && code.Start < pc+contextSize {
		at := code.Start
		instruction, size := arch.Disassemble(at.Slice[byte](code.Size()), uintptr(at))
		mark := "  "
		if code.Cut(size).Contains(pc) {
			mark = "=>"
		}
		if at+contextSize >= pc {
			fmt.Fprintf(w, "%s 0x%016x:   %s\n", mark, at, instruction)
		}
	}
}

func (s crashContext) writeRegisters(w io.Writer) {
	if s.fault != nil {
		for _, r := range s.fault.Registers {
			fmt.Fprintf(w, "%-4s 0x%016x\n", r.Name, r.Value)
		}
	}
}
