package codegen

import (
	"gvm/c2/ir"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/nmethod"
)

// emitControl emits the current step, which ends b.
func (e *Emitter) emitControl(b *ir.Block) {
	switch e.Op {
	case ir.Jump:
		var moves []Move
		for _, m := range e.blocks[b.Index].Edge {
			moves = append(moves, Move{GetOperand(m.To), m.From})
		}
		e.EmitParallelMove(moves)
		e.emitJump(b.Succs[0])
	case ir.Invoke:
		e.emitJump(b.Succs[0])
	case ir.If:
		condition, taken, notTaken := e.Cond, b.Succs[0], b.Succs[1]
		if e.skipEmptyBlocks(taken) == e.nextBlock || e.skipEmptyBlocks(notTaken) != e.nextBlock && b.Probabilities[0] < b.Probabilities[1] {
			condition, taken, notTaken = condition.Negate(e.Args[0].Kind), notTaken, taken
		}
		e.machine.EmitBranch(condition, e.getLabel(taken))
		e.emitJump(notTaken)
	case ir.Switch:
		cases := make([]masm.SwitchCase, len(b.Keys))
		for n, key := range b.Keys {
			cases[n] = masm.SwitchCase{Key: key, Target: e.getLabel(b.Succs[n])}
		}
		e.Asm.Switch(e.GetArg(0).Reg(), cases, e.getLabel(b.Succs[len(b.Keys)]))
	case ir.Return:
		if len(e.Args) > 0 {
			e.MoveArg(masm.R(masm.Result), 0)
		}
		e.Asm.Epilogue(e.task.FrameSize)
	case ir.Throw:
		e.emitThrow()
	case ir.Trap:
		e.emitUncommonTrap()
	}
}

func (e *Emitter) getLabel(b *ir.Block) asm.Label { return e.labels[e.skipEmptyBlocks(b).Index] }

// emitJump continues at target: by falling through, by duplicating its code, or by a jump.
func (e *Emitter) emitJump(target *ir.Block) {
	target = e.skipEmptyBlocks(target)
	switch {
	case target == e.nextBlock:
	case e.mayDuplicateTail && e.isShortTail(target):
		step := e.Step
		e.mayDuplicateTail = target.Control.Op == ir.Jump
		e.emitBlock(target)
		e.Step = step
	default:
		e.Asm.Jump(e.getLabel(target))
	}
}

func (e *Emitter) emitThrow() {
	if e.Has(ir.Unwinds) {
		e.MoveArg(masm.R(masm.Result), 0)
		e.Asm.Unwind(e.task.FrameSize)
		return
	}
	e.MoveArg(scratch, 0)
	e.callRuntime(e.Step, e.Value, nmethod.Throw)
}
