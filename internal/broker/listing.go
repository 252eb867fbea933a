package broker

import (
	"gvm/classfile"
	"gvm/internal/arch"
	"gvm/internal/ci"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
	"gvm/trace"
)

// describeListing returns the installed code of task, with the annotations for its disassembly.
func (b *Broker) describeListing(task *ci.Task) trace.CodeInstalled {
	e := trace.CodeInstalled{
		NMethod: describe.Nmethod(task.Nmethod), Bytes: task.Code.Start.Slice[byte](task.Code.Size()),
		FrameSize: task.FrameSize + arch.ReturnAddressSize, Notes: task.Asm.Notes, Sections: []trace.Section{{Name: "Verified Entry Point"}},
	}
	e.Sections = append(e.Sections, task.Asm.Sections...)
	for _, check := range task.NullChecks {
		e.Notes = append(e.Notes, trace.Note{Offset: int(check.PC), ImplicitException: int(check.Dispatch)})
	}
	for _, r := range task.Asm.Relocations {
		if class := b.VM.Registry.FindClass(mem.Addr(r.Address)); class != nil { // or else it has been unloaded
			e.Notes = append(e.Notes, trace.Note{Offset: r.Offset, Remark: "metadata('" + class.Name + "')"})
		}
	}
	if task.OSR == nmethod.NoOSR {
		e.Parameters = describeParameters(task.Method)
	}
	return e
}

func describeParameters(m *model.Method) (parameters []trace.Parameter) {
	types, _ := classfile.SplitMethod(m.Descriptor)
	if !m.IsStatic() {
		types = append([]string{m.Class.Descriptor()}, types...)
	}
	for n, descriptor := range types {
		parameters = append(parameters, trace.Parameter{Receiver: n == 0 && !m.IsStatic(), Location: masm.ArgName(n), Type: descriptor})
	}
	return parameters
}
