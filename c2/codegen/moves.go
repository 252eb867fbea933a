package codegen

import (
	"slices"

	"gvm/c2/ir"
	"gvm/c2/regalloc"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/mem"
)

var scratch, scratch2 = masm.R(masm.Scratch), masm.R(masm.Scratch2)

// GetOperand returns the register or stack slot of a location. A constant is an immediate
// with its bits or, for an object, the memory of its global handle.
func GetOperand(l regalloc.Location) masm.Operand {
	switch v := l.Value; {
	case l.Reg != regalloc.NoReg:
		return masm.GetRegister(int(l.Reg))
	case !v.IsConst():
		return masm.Mem(masm.StackPointer, l.Slot)
	case v.Kind == ir.Reference && !v.IsNull():
		return masm.At(mem.Addr(v.Aux))
	case v.IsTable():
		return masm.Table(mem.Addr(v.Aux))
	default:
		return masm.Imm(v.Aux)
	}
}

// GetArg returns the operand of argument n of the current step.
func (e *Emitter) GetArg(n int) masm.Operand { return GetOperand(e.Locations[n]) }

// GetResult returns the register of the result of the current step.
func (e *Emitter) GetResult() masm.Operand { return masm.GetRegister(int(e.Result)) }

// MoveArg copies argument n of the current step to dst.
func (e *Emitter) MoveArg(dst masm.Operand, n int) { e.Asm.MoveValue(e.Args[n].Kind, dst, e.GetArg(n)) }

// Move is one element of a parallel move.
type Move struct {
	To   masm.Operand
	From regalloc.Location
}

// EmitParallelMove emits moves as if all sources were read before any destination is written.
// It repeatedly emits a move whose destination no other reads. If there is none, the rest
// form cycles, and it breaks one by copying a source to Scratch.
func (e *Emitter) EmitParallelMove(moves []Move) {
	type pendingMove struct {
		kind     ir.Kind
		dst, src masm.Operand
	}
	var pending []pendingMove
	for _, m := range moves {
		if src := GetOperand(m.From); src != m.To {
			pending = append(pending, pendingMove{m.From.Value.Kind, m.To, src})
		}
	}
	for len(pending) > 0 {
		ready := slices.IndexFunc(pending, func(m pendingMove) bool {
			return !slices.ContainsFunc(pending, func(other pendingMove) bool { return other.src == m.dst })
		})
		if ready >= 0 {
			e.Asm.MoveValue(pending[ready].kind, pending[ready].dst, pending[ready].src)
			pending = slices.Delete(pending, ready, ready+1)
			continue
		}
		saved := pending[0].src
		e.Asm.MoveValue(pending[0].kind, scratch, saved)
		for i := range pending {
			if pending[i].src == saved {
				pending[i].src = scratch
			}
		}
	}
}
