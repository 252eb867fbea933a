package rt

import (
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/loader"
	"gvm/trace"
)

// Initialize links and initializes c. See [loader.Resolver.Initialize].
func (t *Thread) Initialize(c *model.Class) error {
	t.MayBlock()
	return t.Resolver.Initialize(c)
}

// The methods below implement [loader.InitializationEnv].

func (t loaderEnv) GetThreadID() uint32 { return uint32(t.ID) }

func (t loaderEnv) BeginInitialization(c *model.Class) (isPreinitialized bool, err error) {
	defer t.Release(t.Scope())
	t.ClassEvents.traceStep(c, trace.Initializing)
	if t.VM.Preinitializer == nil {
		return false, nil
	}
	return t.VM.Preinitializer.CanSkipInitializer(t.Thread, c)
}

func (t loaderEnv) InternString(modifiedUTF8 string) (heap.Value, error) {
	defer t.Release(t.Scope())
	return Return(t.Strings.InternSymbol(modifiedUTF8))
}

func (t loaderEnv) CallInitializer(clinit *model.Method) error {
	defer t.Release(t.Scope())
	_, err := t.Call(clinit)
	return err
}

func (t loaderEnv) CaptureFailure(c *model.Class, err error) (loader.InitializationFailure, error) {
	defer t.Release(t.Scope())
	exception := t.Catch(err)
	failure := loader.InitializationFailure{Message: "Exception " + t.Describe(t.Throw(exception)).Error() + ` [in thread "` + t.Name() + `"]`}
	t.ClearPending()
	failure.StackTrace = t.saveStackTrace(exception, c.Group)
	if t.IsInstance(exception, "java/lang/Error") {
		return failure, t.Throw(exception)
	}
	return failure, t.ThrowNew(model.ExceptionInInitializerError, "(Ljava/lang/Throwable;)V", exception)
}

// ThrowErroneous gives the error a cause with the message and stack trace of failure.
func (t loaderEnv) ThrowErroneous(c *model.Class, failure loader.InitializationFailure) error {
	defer t.Release(t.Scope())
	exception := t.Catch(&model.Error{
		Class: model.NoClassDefFoundError, Message: "Could not initialize class " + c.String(),
		Cause: &model.Error{Class: model.ExceptionInInitializerError, Message: failure.Message},
	})
	// If the allocation has failed, exception is an OutOfMemoryError without that cause.
	cause := t.Fields.GetObject(exception, "cause")
	if failure.StackTrace != heap.Null && t.IsInstance(cause, string(model.ExceptionInInitializerError)) {
		t.Fields.Set(cause, "stackTrace", failure.StackTrace)
		t.Fields.Set(cause, "backtrace", heap.Null)
	}
	return t.Throw(exception)
}

// saveStackTrace returns a new global handle in group with the StackTraceElement[] of exception,
// or Null if there is not enough stack or heap to make that.
func (t loaderEnv) saveStackTrace(exception heap.Handle, group heap.Group) heap.Handle {
	if !t.hasHeadroom() {
		return heap.Null
	}
	stackTrace, err := t.CallVirtual(exception, "getStackTrace", "()[Ljava/lang/StackTraceElement;")
	if err != nil || stackTrace.Ref() == 0 {
		t.ClearPending()
		return heap.Null
	}
	return t.VM.Heap.GlobalHandles.New(group, stackTrace.Ref())
}
