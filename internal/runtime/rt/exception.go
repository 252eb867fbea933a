package rt

import (
	"errors"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
)

// ErrPending is the error of a thread whose exception is in Pending. It must be
// returned or caught before the thread calls Java again.
var ErrPending = errors.New("pending Java exception")

// Throw returns the error that throws exception.
func (t *Thread) Throw(exception heap.Handle) error {
	t.Pending().Set(exception.Ref())
	return ErrPending
}

// ThrowNew returns the error that throws a new exception, made by the constructor
// of that descriptor.
func (t *Thread) ThrowNew(class model.Throwable, descriptor string, args ...Arg) error {
	exception, err := t.Construct(string(class), descriptor, args...)
	if err != nil {
		return err
	}
	return t.Throw(exception)
}

// Catch returns the exception object for err, and clears Pending.
func (t *Thread) Catch(err error) heap.Handle {
	t.Raise(err)
	exception := t.Handle(t.Pending().Ref())
	t.ClearPending()
	return exception
}

// ClearPending drops the exception that is being thrown, if there is one.
func (t *Thread) ClearPending() { t.Pending().Set(0) }

// Raise creates the exception object for err if it has none, and stores it in Pending. If creating it
// throws, that exception is stored instead.
func (t *Thread) Raise(err error) {
	defer t.Release(t.Scope())
	for attempts := 0; err != ErrPending; attempts++ {
		if t.VM.outOfMemory == heap.Null {
			panic(bootFailure{err})
		}
		exception := t.VM.outOfMemory
		if attempts < 3 {
			var failure error
			exception, failure = exceptionFactory{t}.newException(asError(err))
			if failure != nil {
				err = failure
				continue
			}
		}
		err = t.Throw(exception)
	}
}

// bootFailure is the panic value for an exception that is thrown before boot has initialized the
// exception classes.
type bootFailure struct{ error }

func asError(err error) *model.Error {
	switch e := err.(type) {
	case *model.Error:
		return e
	case model.Throwable:
		return &model.Error{Class: e}
	}
	return &model.Error{Class: model.InternalError, Message: err.Error()}
}

// Describe returns the class and message of an exception, which stays pending if it is.
func (t *Thread) Describe(err error) *model.Error {
	if err != ErrPending {
		return asError(err)
	}
	defer t.Release(t.Scope())
	describe := func(exception heap.Handle) *model.Error {
		return &model.Error{Class: model.Throwable(t.ClassOf(exception).Name), Message: t.Strings.Read(t.Fields.GetObject(exception, "detailMessage"))}
	}
	e := describe(t.Pending())
	if cause := t.Fields.GetObject(t.Pending(), "cause"); cause != heap.Null && cause.Ref() != t.Pending().Ref() && t.ClassOf(cause).Loader.IsBoot() {
		e.Cause = describe(cause)
	}
	return e
}

// Throws reports whether err is an exception of a boot class, or of a subclass.
func (t *Thread) Throws(err error, class model.Throwable) bool {
	if err == ErrPending {
		return t.IsInstance(t.Pending(), string(class))
	}
	if err == nil {
		return false
	}
	c, _ := t.Resolver.Load(t.VM.Boot, string(asError(err).Class))
	for ; c != nil; c = c.Super {
		if c.Name == string(class) {
			return true
		}
	}
	return false
}
