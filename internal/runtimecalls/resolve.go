package runtimecalls

import (
	"gvm/c1"
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
)

// resolveSlot resolves the instruction at which c1's frame f has stopped, and returns the value
// for its resolution slot. The second word of the slot gets a field's volatile flag or a call's appendix.
//
// If the instruction initializes a class, the value is stored only once that class is initialized.
// Until then every execution calls resolveSlot, which blocks all threads but the initializing one.
func resolveSlot(t *rt.Thread, f stack.Frame, slot mem.Addr) (value mem.Addr, err error) {
	m, in := f.Method, bc.Decode(f.Method.Body().Bytes, f.Safepoint.BCI)
	var classToInitialize, class *model.Class
	secondWord := slot + c1.ResolutionSlotSize/2
	switch op := in.Op; {
	case op == bc.Ldc:
		_, err = t.Linker.LoadConstant(m.Version, in.Index)
		if err == nil {
			value, _ = t.Resolver.FindConstantAddress(m.Version, in.Index)
		}
	case op >= bc.Getstatic && op <= bc.Putfield:
		var field *model.Field
		field, err = t.Resolver.Field(m, op, in.Index)
		if err != nil {
			break
		}
		value = mem.Addr(field.Offset)
		if field.IsStatic() {
			classToInitialize, err = field.Class, t.Initialize(field.Class)
		}
		secondWord.SetU32(uint32(heap.Bool(field.Flags.Has(classfile.AccVolatile))))
	case op.IsInvoke():
		var site *model.Resolved
		site, err = t.Linker.ResolveCall(m, &in)
		if err != nil {
			break
		}
		appendix := site.Object
		if appendix == heap.Null {
			appendix = t.VM.Known.Object.Mirror // the code loads an appendix that the callee ignores, so any valid handle serves
		}
		secondWord.SetLow(mem.Addr(appendix))
		value = site.Method.Record
		switch {
		case op == bc.Invokestatic:
			classToInitialize = site.Method.Class
		case op == bc.Invokespecial:
			value = site.Special.Record
		case !site.Adapted:
			value = site.Selector
		}
	case op == bc.Checkcast || op == bc.Instanceof:
		class, err = t.Linker.ResolveClass(m.Version, in.Index)
	default:
		class, err = t.Linker.ResolveAllocation(m.Version, &in)
		classToInitialize = class
	}
	if err != nil {
		return 0, err
	}
	if class != nil {
		value = class.Table
	}
	if classToInitialize == nil || classToInitialize.IsInitialized() {
		slot.Atomic32().Store(uint32(value))
	}
	return value, nil
}
