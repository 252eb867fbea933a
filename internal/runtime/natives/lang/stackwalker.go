package lang

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/invoke"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/loader"
)

const abstractWalker = "java/lang/StackStreamFactory$AbstractStackWalker"

// The bits of a walk's mode.
const (
	classesOnly      = 0x2
	getCallerClass   = 0x4
	showHiddenFrames = 0x20
	liveFrames       = 0x100
)

// walks holds the frames that each walk in progress has still to deliver. They
// stay on the stack meanwhile, since the library consumes them in a callback.
type walks struct {
	byAnchor   sync.Map // int64 to *walk
	lastAnchor atomic.Int64
}

type walk struct {
	mode      int32
	remaining []stack.Position
	// The library is told how many frames a batch has, rather than where it ends.
	reportsFrameCount bool
}

func registerStackWalker(n rt.Natives) {
	w := &walks{}
	n.Of("java/lang/StackStreamFactory")("checkStackWalkModes", rt.ReturnConstant(heap.Bool(true)))
	n.Of(abstractWalker)("callStackWalk", w.begin)
	n.Of(abstractWalker)("fetchStackFrames", w.fetch)
	n.Of("java/lang/StackFrameInfo")("expandStackFrameInfo", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		m, f := getFrameMethod(t, a.Object(0)), t.Fill(a.Object(0), nil)
		f.Symbol("name", m.Name)
		if t.Fields.Get(a.Object(0), "type").Ref() == 0 {
			f.Symbol("type", m.Descriptor)
		}
		return rt.Return(f.Done())
	})
	n.Of(stackTraceElement)("initStackTraceElement", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		p := stack.Position{Method: getFrameMethod(t, a.Object(1)), BCI: classfile.BCI(t.Fields.Get(a.Object(1), "bci"))}
		return 0, t.StackTraces.FillElement(a.Object(0), p)
	})
}

func isWalkerFrame(p stack.Position) bool {
	c := p.Method.Class
	return c.Is("java/lang/StackWalker") || c.Is(abstractWalker) || c.Super != nil && c.Super.Is(abstractWalker)
}

func (ws *walks) begin(t *rt.Thread, a rt.Args) (heap.Value, error) {
	w, skip := &walk{mode: a.Int(1), reportsFrameCount: strings.HasPrefix(a.Method.Descriptor, "(I")}, a.Int(2)
	if w.mode&liveFrames != 0 {
		return 0, model.Errorf(model.UnsupportedOperationException, "gvm does not support LiveStackFrame")
	}
	w.remaining = slices.Collect(t.Positions)
	for len(w.remaining) > 0 && isWalkerFrame(w.remaining[0]) {
		w.remaining = w.remaining[1:]
	}
	w.remaining = w.remaining[min(int(skip), len(w.remaining)):]
	size, start, end, err := w.fill(t, a)
	if err != nil {
		return 0, err
	}
	if w.reportsFrameCount {
		size = end - start
	}
	anchor := ws.lastAnchor.Add(1)
	ws.byAnchor.Store(anchor, w)
	defer ws.byAnchor.Delete(anchor)
	return t.Call(a.Method.Class.DeclaredMethod("doStackWalk", "(JIIII)Ljava/lang/Object;"),
		a.Object(0), heap.Long(anchor), heap.Int(skip), heap.Value(size), heap.Value(start), heap.Value(end))
}

func (ws *walks) fetch(t *rt.Thread, a rt.Args) (heap.Value, error) {
	found, ok := ws.byAnchor.Load(a.Long(2))
	if !ok {
		return 0, model.Errorf(model.InternalError, "doStackWalk: corrupted buffers")
	}
	w := found.(*walk)
	_, start, end, err := w.fill(t, a)
	if w.reportsFrameCount {
		end -= start
	}
	return heap.Value(end), err
}

// fill delivers a batch. Every JDK's natives end with the same three arguments: a
// size, the first index to fill, and the buffer.
func (w *walk) fill(t *rt.Thread, a rt.Args) (size, start, end int, err error) {
	last := a.Last()
	size, start = int(a.Int(last-2)), int(a.Int(last-1))
	buffer, limit := a.Object(last), start+size
	if w.reportsFrameCount {
		limit = size
	}
	for end = start; end < min(limit, buffer.Ref().Len()) && len(w.remaining) > 0 && err == nil; w.remaining = w.remaining[1:] {
		p := w.remaining[0]
		switch {
		case p.Method.IsHidden() && (w.mode&showHiddenFrames == 0 || w.mode&getCallerClass != 0):
			continue
		case w.mode&getCallerClass != 0 && end == start && p.Method.Has(model.CallerSensitive):
			err = model.Errorf(model.UnsupportedOperationException, "StackWalker::getCallerClass called from @CallerSensitive '%s' method", p.Method.Declaration())
		case t.ClassOf(buffer).Component == t.VM.Known.Class:
			buffer.Ref().SetElem(end, p.Method.Class.Mirror.Ref())
		default:
			err = w.describe(t, t.Handle(buffer.Ref().Elem(end)), p)
		}
		end++
	}
	return size, start, end, err
}

// describe fills a StackFrameInfo or a ClassFrameInfo.
func (w *walk) describe(t *rt.Thread, info heap.Handle, p stack.Position) error {
	t.Fields.SetIfPresent(info, "bci", heap.Value(p.BCI))
	t.Fields.SetIfPresent(info, loader.MethodField, heap.Value(p.Method.ID))
	if t.Fields.Find(info, "memberName") != nil {
		invoke.SetMethod(t, t.Fields.GetObject(info, "memberName"), p.Method)
		return nil
	}
	t.Fields.Set(info, "flags", t.Fields.Get(info, "flags")|heap.Value(invoke.MethodFlags(p.Method)))
	if w.mode&classesOnly != 0 {
		t.Fields.Set(info, "classOrMemberName", p.Method.Class.Mirror)
		return nil
	}
	f := t.Fill(t.Objects.NewBoot("java/lang/invoke/ResolvedMethodName"))
	f.Set(loader.TargetField, heap.Value(p.Method.Record))
	f.Set("vmholder", p.Method.Class.Mirror)
	name, err := f.Done()
	t.Fields.Set(info, "classOrMemberName", name)
	return err
}

func getFrameMethod(t *rt.Thread, info heap.Handle) *model.Method {
	return t.Registry.Method(model.MethodID(t.Fields.Get(info, loader.MethodField)))
}
