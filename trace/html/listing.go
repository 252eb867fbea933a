package html

import (
	"slices"

	"gvm/internal/arch"
	"gvm/trace"
)

// addListing copies the code and defers its disassembly to Flush, because the calling compiler holds the
// stream's lock.
func (r *Report) addListing(e trace.CodeInstalled) {
	l := &listing{Address: e.NMethod.Address, code: slices.Clone(e.Bytes[:e.NMethod.CodeSize])}
	for _, s := range e.Sections {
		l.Sections = append(l.Sections, note{s.Offset, none, r.internString(s.Name)})
	}
	for _, n := range e.Notes {
		at, remark := scopeID(none), none
		for i := range slices.Backward(n.Scopes) {
			at = r.internScope(&n.Scopes[i], at)
		}
		if n.Remark != "" {
			remark = r.internString(n.Remark)
		} else if n.ImplicitException != 0 {
			remark = r.internString("implicit null check")
		}
		if at != none || remark != none {
			l.Notes = append(l.Notes, note{n.Offset, int(at), remark})
		}
	}
	v := r.internVersion(e.NMethod)
	r.data.Versions[v].Listing = l
	r.budget.addListedSize(len(l.code))
}

func (r *Report) disassemble() {
	for _, v := range r.data.Versions {
		for l, offset := v.Listing, 0; l != nil && offset < len(l.code); {
			instruction, size := arch.Disassemble(l.code[offset:], l.Address+uintptr(offset))
			l.Instructions = append(l.Instructions, size, r.internString(instruction))
			offset += size
		}
	}
}
