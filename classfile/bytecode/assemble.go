package bytecode

import (
	"encoding/binary"
	"math"

	"gvm/classfile"
)

// An assembler writes the code that an inliner has planned.
type assembler struct {
	*inliner
	out    []byte
	origin []BCI
	ends   []BCI // for each site, where its own instructions end
	far    bool  // whether jumps need 32-bit offsets
}

func (x *inliner) assemble() (*classfile.Code, error) {
	sites := x.listSites()
	a := assembler{inliner: x}
	// A first pass places the sites, so that the last can jump forwards.
	a.emitAll(sites)
	if len(a.out) > math.MaxInt16 {
		a.far = true
		a.emitAll(sites)
	}
	if len(a.out) > classfile.MaxCodeSize {
		return nil, errTooLarge
	}
	a.emitAll(sites)
	code := *x.code
	code.Bytes, code.Origin, code.Handlers = a.out, a.origin, a.buildHandlers(sites)
	if len(code.Handlers) > math.MaxUint16 {
		return nil, errTooLarge
	}
	return &code, nil
}

func (a *assembler) getOffset() BCI { return BCI(len(a.out)) }

func (a *assembler) emitAll(sites []site) {
	a.out, a.origin, a.ends = a.out[:0], a.origin[:0], a.ends[:0]
	for i, s := range sites {
		if len(a.out) > classfile.MaxCodeSize {
			return
		}
		a.placed[s] = a.getOffset()
		in := Decode(a.code.Bytes, s.bci)
		succs := a.successors(s, &in)
		a.emit(&in, succs)
		a.ends = append(a.ends, a.getOffset())
		if in.Op.FallsThrough() {
			if next := succs[len(succs)-1]; i+1 == len(sites) || sites[i+1] != next {
				a.emitJump(Goto, next)
			}
		}
		for len(a.origin) < len(a.out) {
			a.origin = append(a.origin, s.bci)
		}
	}
}

func (a *assembler) emit(in *Instruction, succs []site) {
	switch {
	case in.Op == Jsr:
		a.out = append(a.out, byte(AconstNull))
		a.emitJump(Goto, succs[0])
	case in.Op == Ret:
		a.emitJump(Goto, succs[0])
	case in.Op.IsBranch():
		a.emitJump(in.Op, succs[0])
	case in.Op.IsSwitch():
		a.emitSwitch(in, succs)
	default:
		a.out = append(a.out, a.code.Bytes[in.BCI:in.Next]...)
	}
}

func (a *assembler) emitS4(v int32) { a.out = binary.BigEndian.AppendUint32(a.out, uint32(v)) }

func (a *assembler) emitJump(op Op, to site) {
	if a.far && op != Goto { // only goto has a wide form, so skip one on the opposite condition
		a.out = append(a.out, byte(negate(op)), 0, lengths[branch]+lengths[wideBranch])
	}
	offset := a.placed[to] - a.getOffset()
	if a.far {
		a.out = append(a.out, byte(GotoW))
		a.emitS4(int32(offset))
	} else {
		a.out = binary.BigEndian.AppendUint16(append(a.out, byte(op)), uint16(offset))
	}
}

// negate returns the opposite conditional branch. Opposites are adjacent opcodes.
func negate(op Op) Op {
	first := Ifeq
	if op >= Ifnull {
		first = Ifnull
	}
	return first + ((op - first) ^ 1)
}

func (a *assembler) emitSwitch(in *Instruction, succs []site) {
	start := a.getOffset()
	cases, _ := Switch(a.code.Bytes, in.BCI)
	a.out = append(a.out, byte(in.Op))
	a.out = append(a.out, make([]byte, switchOperands(start)-a.getOffset())...)
	a.emitS4(int32(a.placed[succs[len(cases)]] - start))
	if in.Op == Tableswitch {
		a.emitS4(cases[0].Key)
		a.emitS4(cases[len(cases)-1].Key)
	} else {
		a.emitS4(int32(len(cases)))
	}
	for i, c := range cases {
		if in.Op == Lookupswitch {
			a.emitS4(c.Key)
		}
		a.emitS4(int32(a.placed[succs[i]] - start))
	}
}

// buildHandlers gives each copy of a guarded range a handler, keeping their priority.
func (a *assembler) buildHandlers(sites []site) (handlers []classfile.Handler) {
	for _, h := range a.code.Handlers {
		for i, s := range sites {
			if !h.Covers(s.bci) || len(handlers) > math.MaxUint16 {
				continue
			}
			copied := classfile.Handler{Start: a.placed[s], End: a.ends[i], Target: a.placed[s.call.getSite(h.Target)], CatchType: h.CatchType}
			if n := len(handlers) - 1; n >= 0 && handlers[n].End == copied.Start &&
				handlers[n].Target == copied.Target && handlers[n].CatchType == copied.CatchType {
				handlers[n].End = copied.End
			} else {
				handlers = append(handlers, copied)
			}
		}
	}
	return handlers
}
