package rt

import (
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/stack"
)

// A StackTracer captures stack traces for one thread, and converts them to Java objects.
type StackTracer struct {
	thread *Thread
	buffer []uint64 // reused by FillIn
}

// MaxStackTraceDepth is the most frames that a stack trace keeps.
const MaxStackTraceDepth = 1024

// FillIn saves the thread's frames in exception, except those of its constructors and fillInStackTrace.
//
// A backtrace is an Object[]: a long[] with a flag and the frames, then the mirrors
// that keep the frames' classes from being unloaded.
func (tracer *StackTracer) FillIn(exception heap.Handle) error {
	t := tracer.thread
	class, isCreating := t.ClassOf(exception), true
	words := append(tracer.buffer[:0], 0)
	var unloadable []*model.Class
	for p := range t.Positions {
		m := p.Method
		isCreating = isCreating && (m.Name == "fillInStackTrace" || m.IsConstructor()) && class.IsSubtypeOf(m.Class)
		if isCreating {
			continue
		}
		if m.IsHidden() {
			words[0] |= uint64(heap.Bool(len(words) == 1))
			continue
		}
		if g := m.Class.Group; g != heap.Strong && (len(unloadable) == 0 || unloadable[len(unloadable)-1].Group != g) {
			unloadable = append(unloadable, m.Class)
		}
		words = append(words, uint64(m.ID)<<32|uint64(uint32(p.BCI)))
		if len(words) > MaxStackTraceDepth {
			break
		}
	}
	tracer.buffer = words
	backtrace, err := t.Objects.NewArrayOf(t.VM.Known.Object, 1+len(unloadable), func(i int) (heap.Handle, error) {
		if i == 0 {
			return NewPrimitiveArray(t, classfile.Long, words)
		}
		return unloadable[i-1].Mirror, nil
	})
	if err == nil {
		tracer.setBacktrace(exception, backtrace)
	}
	return err
}

func (tracer *StackTracer) setBacktrace(exception, backtrace heap.Handle) {
	tracer.thread.VM.Known.Backtrace.Set(exception.Ref(), backtrace.Value())
	tracer.thread.VM.Known.BacktraceDepth.Set(exception.Ref(), heap.Value(backtrace.Ref().Elem(0).Len()-1))
}

// DecodeBacktrace decodes what FillIn saved. If topHidden, the exception came
// from a frame that the trace leaves out.
func (tracer *StackTracer) DecodeBacktrace(backtrace heap.Handle) (trace []stack.Position, topHidden bool) {
	words := heap.Elements[uint64](backtrace.Ref().Elem(0))
	for _, w := range words[1:] {
		trace = append(trace, stack.Position{Method: tracer.thread.Registry.Method(model.MethodID(w >> 32)), BCI: classfile.BCI(w)})
	}
	return trace, words[0] != 0
}

// Capture returns the newest frames of a stopped thread that a stack trace shows.
// Their classes stay loaded as long as t's local handles last.
func (tracer *StackTracer) Capture(stopped *Thread, limit int) (trace []stack.Position) {
	for p := range stopped.Positions {
		if len(trace) == limit {
			break
		}
		if !p.Method.IsHidden() {
			trace = append(trace, p)
			tracer.thread.Mirrors.GetMirror(p.Method.Class)
		}
	}
	return trace
}

// NewArray returns frames as a StackTraceElement[].
func (tracer *StackTracer) NewArray(trace []stack.Position) (heap.Handle, error) {
	const class = "java/lang/StackTraceElement"
	return MapArray(tracer.thread, class, trace, func(p stack.Position) (heap.Handle, error) {
		element, err := tracer.thread.Objects.NewBoot(class)
		if err == nil {
			err = tracer.FillElement(element, p)
		}
		return element, err
	})
}

// FillElement makes a StackTraceElement describe p.
func (tracer *StackTracer) FillElement(element heap.Handle, p stack.Position) error {
	t := tracer.thread
	defer t.Release(t.Scope())
	c, f := p.Method.Class, t.Fill(element, nil)
	f.Set("declaringClassObject", c.Mirror)
	if !c.Loader.IsBoot() {
		f.Set("classLoaderName", t.Fields.GetObject(c.Loader.Object, "name"))
	}
	f.Symbol("moduleName", c.Module.Name)
	f.Symbol("moduleVersion", c.Module.Version)
	f.Symbol("declaringClass", c.String())
	f.Symbol("methodName", p.Method.Name)
	f.Symbol("fileName", p.Method.Version.File.SourceFile())
	f.Set("lineNumber", heap.Int(int32(p.Line())))
	_, err := f.Done()
	return err
}
