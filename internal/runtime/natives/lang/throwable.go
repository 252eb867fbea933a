package lang

import (
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/npe"
	"gvm/internal/runtime/rt"
)

const stackTraceElement = "java/lang/StackTraceElement"

func registerThrowable(n rt.Natives, showCodeDetails bool) {
	n.Of("java/lang/Throwable")("fillInStackTrace", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		// With no space for a trace, the exception itself matters more.
		if err := t.StackTraces.FillIn(a.Object(0)); err != nil {
			t.ClearPending()
		}
		return a.Object(0).Value(), nil
	})
	bind := n.Of(stackTraceElement)
	bind("initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, initStackTraceElements(t, a.Object(0), t.Fields.GetObject(a.Object(1), "backtrace"))
	})
	bind("initStackTraceElements", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, initStackTraceElements(t, a.Object(0), a.Object(1))
	})
	message := rt.NoOp
	if showCodeDetails {
		message = getExtendedNPEMessage
	}
	n.Of("java/lang/NullPointerException")("getExtendedNPEMessage", message)
}

func initStackTraceElements(t *rt.Thread, elements, backtrace heap.Handle) error {
	if backtrace == heap.Null {
		return nil
	}
	trace, _ := t.StackTraces.DecodeBacktrace(backtrace)
	for i, p := range trace[:min(len(trace), elements.Ref().Len())] {
		if err := t.StackTraces.FillElement(t.Handle(elements.Ref().Elem(i)), p); err != nil {
			return err
		}
	}
	return nil
}

func getExtendedNPEMessage(t *rt.Thread, a rt.Args) (heap.Value, error) {
	backtrace := t.Fields.GetObject(a.Object(0), "backtrace")
	if backtrace == heap.Null {
		return 0, nil
	}
	trace, topHidden := t.StackTraces.DecodeBacktrace(backtrace)
	if topHidden || len(trace) == 0 || trace[0].Method.Body().Code == nil {
		return 0, nil
	}
	m := trace[0].Method
	return rt.Return(t.Strings.InternSymbolOrNull(npe.Message(m.Pool(), m.Body().Code, trace[0].BCI, m.Descriptor, m.IsStatic())))
}
