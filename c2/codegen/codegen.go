// Package codegen is c2's portable emitter. It allocates registers for a graph, lays out its
// blocks, and writes the code with its safepoint, trap and exception tables.
//
// Whatever the macro assembler can express is emitted here: control flow, moves, calls,
// allocation, locks, subtype tests and polls. A Machine selects the instructions for the
// rest: arithmetic, comparisons, memory accesses, bulk operations and vector loops.
package codegen

import (
	"cmp"
	"slices"

	"gvm/c2/ir"
	"gvm/c2/regalloc"
	"gvm/internal/arch/asm"
	"gvm/internal/ci"
	"gvm/internal/compilers/masm"
	"gvm/nmethod"
	"gvm/trace"
)

// Machine is what an architecture adds to the macro assembler for c2.
type Machine interface {
	// GetAllocatableRegisters returns the registers of each class that the allocator may use.
	GetAllocatableRegisters() (general, floating regalloc.RegisterSet)
	// GetConstraints returns the constraints of a value that EmitInstruction or EmitBranch will emit.
	GetConstraints(v *ir.Value) regalloc.Constraints
	// EmitInstruction emits the emitter's current step.
	EmitInstruction()
	// EmitBranch branches to target if condition holds of the first two arguments of the current
	// step. If target is not yet bound, it returns the offset of the last branch instruction.
	EmitBranch(condition ir.Cond, target asm.Label) (offset int)
}

// Emitter is the state of code generation. A Machine reads the current step from it.
type Emitter struct {
	*regalloc.Step // the current step; nil while cold code and traps are emitted

	Asm *masm.Assembler

	task    *ci.Task
	machine Machine
	graph   *ir.Graph
	blocks  []regalloc.Block // by block index
	labels  []asm.Label      // by block index

	nextBlock        *ir.Block // the one that follows the current block in the code
	mayDuplicateTail bool      // the current block is hot enough for tail duplication
	traps            []trap
	handlers         map[*nmethod.Optimized]asm.Label // the exception handler of each call that has one

	// For a listing.
	scopes           map[*ir.Origin][]trace.Position
	annotatedOrigins map[*ir.Origin]bool
}

// loopAlignment is the alignment in bytes of the first block of an inner loop.
const loopAlignment = 16

// Emit allocates registers for g, and leaves its code and tables in task.
func Emit(g *ir.Graph, task *ci.Task, newMachine func(*Emitter) Machine) {
	e := &Emitter{Asm: task.Asm, task: task, graph: g, handlers: map[*nmethod.Optimized]asm.Label{}}
	e.machine = newMachine(e)
	machine := e.describeMachine()
	allocation := regalloc.Allocate(g, machine)
	if task.VerifyIR {
		if err := allocation.Verify(g, machine); err != nil {
			panic("after register allocation: " + err.Error() + "\n" + g.String())
		}
	}
	e.blocks, task.FrameSize = allocation.Blocks, allocation.FrameSize
	for range g.Blocks {
		e.labels = append(e.labels, e.Asm.NewLabel())
	}

	// Only a method that calls can overflow the stack, or run for long without a poll.
	e.Asm.Prologue(task.FrameSize, hasJavaCall(g) && task.OSR == nmethod.NoOSR)
	e.annotateEntry()
	e.emitBlocks(e.orderBlocks())
	e.Step = nil
	e.Asm.Section("Stub Code")
	e.Asm.EmitCold()
	e.emitTraps()
	task.DataSize = e.Asm.EmitData()
	slices.SortFunc(task.NullChecks, func(x, y nmethod.NullCheck) int { return cmp.Compare(x.PC, y.PC) })
	for safepoint, label := range e.handlers {
		safepoint.Handler = uint32(e.Asm.Offset(label))
	}
	e.annotateHandlers()
}

func hasJavaCall(g *ir.Graph) bool {
	return slices.ContainsFunc(g.Blocks, func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Call && v.Aux != ir.InGo })
	})
}

func (e *Emitter) emitBlocks(order []*ir.Block) {
	for i, b := range order {
		e.nextBlock = nil
		if i+1 < len(order) {
			e.nextBlock = order[i+1]
		}
		if b.Loop != nil && b.Loop.Inner && !b.IsCold() && (i == 0 || order[i-1].Loop != b.Loop) {
			e.Asm.Align(loopAlignment)
		}
		e.Asm.Bind(e.labels[b.Index])
		e.mayDuplicateTail = !b.IsCold() && (b.Loop == nil || b.Freq > minTailFrequency*b.Loop.Header.Freq)
		e.emitBlock(b)
		if !b.IsCold() {
			e.task.HotSize = e.Asm.Len()
		}
	}
}

func (e *Emitter) emitBlock(b *ir.Block) {
	for i := range e.blocks[b.Index].Steps {
		e.Step = &e.blocks[b.Index].Steps[i]
		for _, m := range e.Before {
			e.Asm.MoveValue(m.To.Value.Kind, GetOperand(m.To), GetOperand(m.From))
		}
		start := e.Asm.Len()
		if e.Op >= ir.Jump {
			e.emitControl(b)
		} else {
			e.emitValue()
		}
		e.annotateOrigin(start)
	}
}
