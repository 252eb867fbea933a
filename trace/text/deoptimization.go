package text

import (
	"fmt"
	"slices"

	"gvm/trace"
)

// HotSpot's numbers for the reason frames are unpacked.
const (
	unpackEvicted      = 0
	unpackUncommonTrap = 2
)

func (r *record) writeDeoptimization(e trace.Deoptimization) {
	thread, mode := formatAddress(e.ThreadAddress), unpackEvicted
	if e.Trap != nil {
		mode = unpackUncommonTrap
		top, n := e.Frames[0], e.NMethod
		r.printf("UNCOMMON TRAP method=%s  bci=%d pc=%s, relative_pc=%s, debug_id=0 compiler=%s compile_id=%d",
			formatFullName(top.Method), top.BCI, formatAddress(e.PC), formatAddress(e.PC-n.Address), n.Compiler(), n.ID)
		r.printf(" (@%s) thread=%d reason=%s action=%s unloaded_class_index=-1 debug_id=0\n",
			formatAddress(e.PC), e.ThreadID, e.Trap.Reason, e.Trap.Action)
	}
	if len(e.Objects) > 0 {
		r.printf("REALLOC OBJECTS in thread %s\n", thread)
	}
	for _, o := range e.Objects {
		r.printf("     object <%s> of type '%s' allocated (%d bytes)\n", formatAddress(o.Address), o.Class.Name, o.Size)
	}
	r.printf("DEOPT PACKING thread=%s vframeArray=%s\n", thread, formatAddress(e.SP))
	r.printf("   Virtual frames (innermost/newest first):\n")
	for i, f := range e.Frames {
		r.writeVirtualFrame(i, f)
	}
	r.printf("DEOPT UNPACKING thread=%s vframeArray=%s mode=%d\n", thread, formatAddress(e.SP), mode)
	r.printf("   Virtual frames (outermost/oldest first):\n")
	for i, f := range slices.Backward(e.Frames) {
		r.writeVirtualFrame(i, f)
	}
}

func (r *record) writeVirtualFrame(index int, f trace.Frame) {
	r.printf("      VFrame %d (%s) - %s - %s @ bci=%d\n", index, formatAddress(f.Address), formatFullName(f.Method), f.Bytecode, f.BCI)
}

// writeTrapSummary writes the one line that -Xlog:deoptimization has for a trap.
func (r *record) writeTrapSummary(e trace.Deoptimization) {
	top, n := e.Frames[0], e.NMethod
	r.printf("cid=%4d %3s level=%d %s %strap_bci=%d %s %s pc=%s relative_pc=%s\n",
		n.ID, textIf(n.OSR, "osr"), n.Level, formatFullName(top.Method), textIf(n.OSR, fmt.Sprintf("osr_bci=%d ", n.EntryBCI)),
		top.BCI, e.Trap.Reason, e.Trap.Action, formatAddress(e.PC), formatAddress(e.PC-n.Address))
}
