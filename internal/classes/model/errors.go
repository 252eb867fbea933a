package model

import (
	"fmt"

	"gvm/classfile"
)

// Throwable is the internal name of an exception class.
type Throwable string

// The exceptions that the VM itself throws.
const (
	AbstractMethodError            Throwable = "java/lang/AbstractMethodError"
	ArithmeticException            Throwable = "java/lang/ArithmeticException"
	ArrayIndexOutOfBoundsException Throwable = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException            Throwable = "java/lang/ArrayStoreException"
	BootstrapMethodError           Throwable = "java/lang/BootstrapMethodError"
	ClassCastException             Throwable = "java/lang/ClassCastException"
	ClassCircularityError          Throwable = "java/lang/ClassCircularityError"
	ClassFormatError               Throwable = "java/lang/ClassFormatError"
	ClassNotFoundException         Throwable = "java/lang/ClassNotFoundException"
	CloneNotSupportedException     Throwable = "java/lang/CloneNotSupportedException"
	ExceptionInInitializerError    Throwable = "java/lang/ExceptionInInitializerError"
	IllegalAccessError             Throwable = "java/lang/IllegalAccessError"
	IllegalArgumentException       Throwable = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException   Throwable = "java/lang/IllegalMonitorStateException"
	IllegalStateException          Throwable = "java/lang/IllegalStateException"
	IncompatibleClassChangeError   Throwable = "java/lang/IncompatibleClassChangeError"
	IndexOutOfBoundsException      Throwable = "java/lang/IndexOutOfBoundsException"
	InstantiationError             Throwable = "java/lang/InstantiationError"
	InstantiationException         Throwable = "java/lang/InstantiationException"
	InternalError                  Throwable = "java/lang/InternalError"
	InterruptedException           Throwable = "java/lang/InterruptedException"
	LinkageError                   Throwable = "java/lang/LinkageError"
	NegativeArraySizeException     Throwable = "java/lang/NegativeArraySizeException"
	NoClassDefFoundError           Throwable = "java/lang/NoClassDefFoundError"
	NoSuchFieldError               Throwable = "java/lang/NoSuchFieldError"
	NoSuchMethodError              Throwable = "java/lang/NoSuchMethodError"
	NullPointerException           Throwable = "java/lang/NullPointerException"
	OutOfMemoryError               Throwable = "java/lang/OutOfMemoryError"
	SecurityException              Throwable = "java/lang/SecurityException"
	StackOverflowError             Throwable = "java/lang/StackOverflowError"
	UnsatisfiedLinkError           Throwable = "java/lang/UnsatisfiedLinkError"
	UnsupportedClassVersionError   Throwable = "java/lang/UnsupportedClassVersionError"
	UnsupportedOperationException  Throwable = "java/lang/UnsupportedOperationException"
	VerifyError                    Throwable = "java/lang/VerifyError"
)

// Error is a Java exception that has no object yet. It gets one when it reaches
// a Java frame.
type Error struct {
	Class   Throwable
	Message string // none if empty
	Cause   *Error
}

// Errorf returns an exception of the given class.
func Errorf(class Throwable, format string, args ...any) error {
	return &Error{Class: class, Message: fmt.Sprintf(format, args...)}
}

// Error makes the bare class an exception without a message.
func (t Throwable) Error() string { return classfile.ExternalName(string(t)) }

func (e *Error) Error() string {
	if e.Message == "" {
		return e.Class.Error()
	}
	return e.Class.Error() + ": " + e.Message
}
