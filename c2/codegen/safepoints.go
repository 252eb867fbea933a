package codegen

import (
	"gvm/c2/ir"
	"gvm/c2/regalloc"
	"gvm/internal/arch/asm"
	"gvm/internal/compilers/masm"
	"gvm/nmethod"
)

// recordSafepoint attaches the frame state of step to the return address of the call just
// emitted. cause has the bci, and for a trap the reason and the action.
func (e *Emitter) recordSafepoint(step *regalloc.Step, cause *ir.Value, service nmethod.Service) {
	e.task.Safepoints = append(e.task.Safepoints, nmethod.Safepoint{
		PC: uint32(e.Asm.Len()), Service: service, Reason: cause.Reason, Action: cause.Action, BCI: cause.Site, Optimized: step.Safepoint,
	})
	e.annotateSafepoint(step)
}

func (e *Emitter) callRuntime(step *regalloc.Step, cause *ir.Value, service nmethod.Service) {
	e.Asm.CallStub(e.Asm.Stubs.Runtime, service.String())
	e.recordSafepoint(step, cause, service)
}

// addSlowPath returns the label of cold code that calls the runtime, moves any result to the
// step's register, and jumps to resume, which the caller must bind. emitArguments may be nil.
func (e *Emitter) addSlowPath(service nmethod.Service, emitArguments func()) (slow, resume asm.Label) {
	step, resume := e.Step, e.Asm.NewLabel()
	return e.Asm.Cold(func() {
		if emitArguments != nil {
			emitArguments()
		}
		e.callRuntime(step, step.Value, service)
		if step.Result != regalloc.NoReg {
			e.Asm.MoveValue(ir.Reference, masm.GetRegister(int(step.Result)), scratch)
		}
		e.Asm.Jump(resume)
	}), resume
}
