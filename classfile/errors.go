package classfile

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A FormatError is a java.lang.ClassFormatError, in HotSpot's words.
type FormatError struct {
	// Class is the name that the message gives. It is empty if the error comes
	// before the name in the file; a caller that knows the name may set it.
	Class string
	// IsModule says that the file has ACC_MODULE, which the JVM reports as a
	// NoClassDefFoundError instead.
	IsModule bool
	text     string
}

// className marks where the text of a FormatError names the class.
const (
	className = "\x00class\x00"
	inFile    = " in class file " + className
	inClass   = " in class " + className
)

func (e *FormatError) Error() string {
	return strings.ReplaceAll(e.text, className, cmp.Or(e.Class, "<Unknown>"))
}

// fail abandons Parse or Check, whose deferred catch returns the error.
func fail(format string, args ...any) {
	panic(&FormatError{text: fmt.Sprintf(format, args...)})
}

// failAt fails with a message in which %d, if present, stands for i.
func failAt(i Index, message string) {
	fail("%s", strings.Replace(message, "%d", strconv.Itoa(int(i)), 1))
}

func (c *Class) catch(err *error) {
	switch e := recover().(type) {
	case nil:
	case *FormatError:
		e.Class = c.Name
		*err = e
	default:
		panic(e)
	}
}

// A VersionError is a java.lang.UnsupportedClassVersionError.
type VersionError struct{ text string }

func (e *VersionError) Error() string { return e.text }

func versionErrorf(format string, args ...any) error {
	return &VersionError{fmt.Sprintf(format, args...)}
}
