package rt

import (
	"encoding/binary"
	"unicode/utf16"

	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/memory/gc"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/trace"
)

// A ClassTracer emits the trace events of the classes that one thread loads, links and initializes.
type ClassTracer struct{ thread *Thread }

func (tracer ClassTracer) traceStep(c *model.Class, step trace.Step) {
	kind := trace.KindClassInit
	if step == trace.Loaded {
		kind = trace.KindLoadTrigger
	}
	if tracer.thread.VM.Trace.IsEnabled(kind) {
		tracer.thread.VM.Trace.Emit(trace.ClassStep{Class: describe.Class(c), Step: step, Trigger: tracer.GetTrigger(c)})
	}
}

func (tracer ClassTracer) traceLoad(c *model.Class) {
	defer tracer.traceStep(c, trace.Loaded)
	if tracer.thread.VM.Trace.IsEnabled(trace.KindClassLoad) {
		tracer.emitLoad(c, c.Source, tracer.GetTrigger(c))
	}
}

// traceRestored reports the classes that have come with a snapshot.
func (tracer ClassTracer) traceRestored() {
	for c := range tracer.thread.Registry.EachClass {
		if c.File != nil {
			tracer.emitLoad(c, "start-up snapshot", trace.Trigger{})
			tracer.thread.VM.Trace.Emit(trace.ClassStep{Class: describe.Class(c), Step: trace.Loaded, Trigger: trace.Trigger{Thread: "main"}})
		}
	}
}

func (tracer ClassTracer) emitLoad(c *model.Class, source string, trigger trace.Trigger) {
	e := trace.ClassLoad{Class: describe.Class(c), Source: source, Trigger: trigger}
	if c.Super != nil {
		e.Super = new(describe.Class(c.Super))
	}
	for _, i := range c.Interfaces {
		e.Interfaces = append(e.Interfaces, describe.Class(i))
	}
	tracer.thread.VM.Trace.Emit(e)
}

// GetTrigger describes the cause of loading or initializing c. It skips the frames of class loaders
// and, if c is an application class, those of the JDK.
func (tracer ClassTracer) GetTrigger(c *model.Class) trace.Trigger {
	t := tracer.thread
	trigger := trace.Trigger{Thread: t.Name()}
	switch d := t.Resolver.Request; {
	case d.Name != c.Name:
	case d.Verifying != nil:
		trigger.Verifying = new(describe.Method(d.Requester.DeclaredMethod(d.Verifying.Name, d.Verifying.Descriptor)))
	default:
		trigger.Subtype = &trace.Class{Name: d.Requester.Name}
	}
	for p := range t.Positions {
		if by := p.Method.Class; !p.Method.IsNative() && !p.Method.IsHidden() && (c.Trusted || !by.Trusted) && !isClassLoader(by) {
			trigger.At = new(describe.Position(p.Method, p.BCI))
			break
		}
	}
	return trigger
}

func isClassLoader(c *model.Class) bool {
	return c != nil && (c.Is("java/lang/ClassLoader") || isClassLoader(c.Super))
}

// GetTraceAddress returns the address a in the thread's stack as traces print it. The kernel chooses
// where stacks are mapped, so reproducible output uses a fixed base address for each thread.
func (t *Thread) GetTraceAddress(a mem.Addr) uintptr {
	if t.VM.Reproducible {
		return uintptr(0x7e00<<32 + mem.Addr(t.ID)<<32 + a - t.Base)
	}
	return uintptr(a)
}

// ValidClassOf is part of describe.Heap.
func (vm *Runtime) ValidClassOf(obj heap.Ref) *model.Class {
	if obj.Addr()%8 != 0 || !vm.Heap.IsInUse(obj.Addr()) {
		return nil
	}
	return vm.Registry.FindClass(obj.Table())
}

// StringPrefix is part of describe.Heap.
func (vm *Runtime) StringPrefix(s heap.Ref, limit int) (text string, whole bool) {
	if vm.Known.StringValue.Get(s).Ref() == 0 {
		return "", false // its constructor has not run
	}
	coder, value := vm.Known.readString(s)
	var chars []uint16
	for ; len(value) > 0 && len(chars) < limit; value = value[1<<coder:] {
		if coder == utf16Coder {
			chars = append(chars, binary.NativeEndian.Uint16(value))
		} else {
			chars = append(chars, uint16(value[0]))
		}
	}
	return string(utf16.Decode(chars)), len(value) == 0
}

func (vm *Runtime) traceCollection(id int, r gc.Result, explicit bool) {
	if !vm.Trace.IsEnabled(trace.KindGC) {
		return
	}
	if vm.Reproducible {
		r.Pause = 0
	}
	_, capacity, _ := vm.Heap.Usage()
	vm.Trace.Emit(trace.GC{ID: id, Full: r.Full, Cause: describeCause(explicit), Before: uint64(r.Before), After: uint64(r.After), Capacity: uint64(capacity), Pause: r.Pause})
}

// describeCause returns HotSpot's name for the cause of a collection.
func describeCause(explicit bool) string {
	if explicit {
		return "System.gc()"
	}
	return "Allocation Failure"
}
