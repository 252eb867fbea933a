package rt

import (
	"unicode/utf8"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/loader"
)

// An exceptionFactory is a thread while it creates the object of an exception that the VM throws.
type exceptionFactory struct{ *Thread }

// isOutOfMemory reports whether e says that the heap or the space for classes cannot satisfy a request.
func isOutOfMemory(e *model.Error) bool {
	return e == errHeapSpace || e == errArrayLength || e == model.ErrNoMetadata || e == model.ErrNoGlobalHandles
}

func (t exceptionFactory) newException(e *model.Error) (exception heap.Handle, err error) {
	if isOutOfMemory(e) && t.VM.OnOutOfMemory != nil {
		t.VM.OnOutOfMemory(t.Thread, e)
	}
	if e == errHeapSpace && t.VM.Heap.IsNearlyFull() {
		return t.VM.outOfMemory, nil
	}
	message := heap.Null
	if e.Message != "" {
		message, err = t.newMessage(e.Message)
		if err != nil {
			return heap.Null, err
		}
	}
	switch {
	case e.Class == model.StackOverflowError || e.Class == model.OutOfMemoryError:
		t.clearScopedValues()
		return t.newErrorWithoutJava(e.Class, message)
	case message == heap.Null:
		exception, err = t.Construct(string(e.Class), "()V")
	default:
		exception, err = t.Construct(string(e.Class), "(Ljava/lang/String;)V", message)
	}
	if err == nil && e.Cause != nil {
		var cause heap.Handle
		cause, err = t.newException(e.Cause)
		if err == nil {
			t.Fields.Set(exception, "cause", cause)
		}
	}
	return exception, err
}

// newMessage makes a String from UTF-8, or from the modified UTF-8 of the class and member names that a message quotes.
func (t exceptionFactory) newMessage(message string) (heap.Handle, error) {
	if utf8.ValidString(message) {
		return t.Strings.New(message)
	}
	return t.Strings.NewSymbol(message)
}

// clearScopedValues clears the thread's cached scoped-value bindings before an error that may prevent
// the library from restoring them. The library then searches the stack for the bindings.
func (t exceptionFactory) clearScopedValues() {
	if t.Current().Ref() != 0 {
		t.Fields.SetIfPresent(t.Current(), "scopedValueBindings", heap.Null)
		t.Fields.Set(t.Current(), loader.ScopedValueCacheField, heap.Null)
	}
}

// newErrorWithoutJava runs no constructor, since there may be no stack for one.
func (t exceptionFactory) newErrorWithoutJava(class model.Throwable, message heap.Handle) (heap.Handle, error) {
	exception, err := t.Objects.NewBoot(string(class))
	if err != nil {
		return heap.Null, err
	}
	throwable := t.VM.Known.Throwable
	t.Fields.Set(exception, "detailMessage", message)
	t.Fields.Set(exception, "cause", exception)
	t.Fields.Set(exception, "stackTrace", throwable.DeclaredField("UNASSIGNED_STACK", "").Get(0))
	t.Fields.Set(exception, "suppressedExceptions", throwable.DeclaredField("SUPPRESSED_SENTINEL", "").Get(0))
	return exception, t.StackTraces.FillIn(exception)
}
