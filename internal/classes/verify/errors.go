package verify

import (
	"fmt"
	"strings"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// An Error is a java.lang.VerifyError, formatted as on HotSpot.
type Error struct {
	Message   string
	Malformed bool // the JVM throws ClassFormatError instead

	Class, Method, Descriptor string
	BCI                       classfile.BCI
	Mnemonic                  string // of the instruction at BCI
	Reason                    string // more about Message, or ""

	inferred   bool // HotSpot's older verifier has a layout of its own
	unreadable bool // the StackMapTable cannot even be decoded
}

func (e *Error) Error() string {
	switch {
	case e.inferred:
		return fmt.Sprintf("(class: %s, method: %s signature: %s) %s", e.Class, e.Method, e.Descriptor, e.Message)
	case e.Malformed:
		return e.Message
	}
	text := fmt.Sprintf("%s\nException Details:\n  Location:\n    %s.%s%s @%d: %s\n", e.Message, e.Class, e.Method, e.Descriptor, e.BCI, e.Mnemonic)
	if e.Reason != "" {
		text += "  Reason:\n    " + e.Reason + "\n"
	}
	return text
}

// reject abandons verification at the current instruction.
func (m *method) reject(e Error) {
	e.Class, e.Method, e.Descriptor, e.BCI = m.class.Name, m.member.Name, m.member.Descriptor, m.bci
	e.inferred = m.inferring
	if e.inferred {
		e.Message = toLegacyMessage(e.Message)
	}
	e.Mnemonic = "<invalid>"
	if int(m.bci) < len(m.code.Bytes) {
		e.Mnemonic = bytecode.Op(m.code.Bytes[m.bci]).String()
	}
	m.rejection = &e
	panic(abort{&e})
}

func (m *method) fail(format string, args ...any) {
	m.reject(Error{Message: fmt.Sprintf(format, args...)})
}

func (m *method) rejectMalformed(format string, args ...any) {
	params, result := classfile.SplitMethod(m.member.Descriptor)
	for i, p := range params {
		params[i] = classfile.TypeName(p)
	}
	where := fmt.Sprintf(" in method '%s %s.%s(%s)'",
		classfile.TypeName(result), classfile.ExternalName(m.class.Name), m.member.Name, strings.Join(params, ", "))
	m.reject(Error{Message: fmt.Sprintf(format, args...) + where, Malformed: true})
}

// rejectMismatch rejects a value of type actual where type expected is required.
func (m *method) rejectMismatch(message string, actual, expected vtype) {
	m.reject(Error{Message: message, Reason: m.describeNotAssignable(actual, expected)})
}

func (v *verifier) describeNotAssignable(actual, expected vtype) string {
	return fmt.Sprintf("Type %s is not assignable to %s", v.describe(actual), v.describe(expected))
}

// toLegacyMessage returns what HotSpot's inferring verifier says for the same fault.
func toLegacyMessage(message string) string {
	switch message {
	case "Illegal call to internal method":
		return "Must call initializers using invokespecial"
	case "Inconsistent args count operand in invokeinterface":
		return "Inconsistent args_size for invokeinterface"
	case "Illegal newarray instruction":
		return "Bad type passed to newarray"
	case "Bad type on operand stack in putfield":
		return "Incompatible type for getting or setting field"
	case "Bad type on operand stack in arraylength":
		return "Expecting to find array on stack"
	case "Operand stack underflow":
		return "Unable to pop operand off an empty stack"
	case "Operand stack overflow":
		return "Stack size too large"
	case "Control flow falls through code end":
		return "Falling off the end of the code"
	case "Bad return type", "Method expects a return value", "Method does not expect a return value":
		return "Wrong return type in function"
	case "Constructor must call super() or this() before return":
		return "Constructor must call super() or this()"
	case "Bad <init> method call", "Call to wrong <init> method":
		return "Call to wrong initialization method"
	case "Bad operand type when invoking <init>":
		return "Expecting to find unitialized object on stack"
	case "Bad lookupswitch instruction":
		return "Unsorted lookup switch"
	}
	return message
}

// rejectOperand rejects the value that was popped in place of one of type expected.
func (m *method) rejectOperand(actual, expected vtype) {
	message := "Bad type on operand stack"
	switch op := bytecode.Op(m.code.Bytes[m.bci]); {
	case !m.inferring:
	case !expected.isObject() && expected != anyReference:
		message = "Expecting to find " + m.describe(expected.firstHalf()) + " on stack"
	case !actual.isObject():
		message = "Expecting to find object/array on stack"
	case op.IsInvoke():
		message = "Incompatible argument to function"
	case op == bytecode.Athrow:
		message = "Can only throw Throwable objects"
	default:
		message = "Incompatible type for getting or setting field"
	}
	m.rejectMismatch(message, actual, expected)
}

// rejectLocal rejects the value that was loaded in place of one of type expected.
func (m *method) rejectLocal(local int, actual, expected vtype) {
	message := "Bad local variable type"
	switch {
	case !m.inferring:
	case actual == top:
		message = fmt.Sprintf("Accessing value from uninitialized register %d", local)
	default:
		message = fmt.Sprintf("Register %d contains wrong type", local)
	}
	m.rejectMismatch(message, actual, expected)
}
