package posix

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"

	"gvm/internal/classes/model"
)

// IOException is java.io.IOException.
const IOException model.Throwable = "java/io/IOException"

// Errno returns the error number in err, or 0 for nil.
func Errno(err error) unix.Errno {
	errno, ok := errors.AsType[unix.Errno](err)
	if !ok && err != nil {
		return unix.EIO
	}
	return errno
}

// Strerror formats an error as C's strerror does, since programs print the result.
func Strerror(err error) string {
	message := Errno(err).Error()
	if number, unknown := strings.CutPrefix(message, "errno "); unknown {
		return "Unknown error " + number
	}
	return strings.ToUpper(message[:1]) + message[1:]
}

// Error returns an exception of the given class for a system error, or nil for nil.
func Error(class model.Throwable, err error) error {
	if err == nil {
		return nil
	}
	return &model.Error{Class: class, Message: Strerror(err)}
}

// IOError returns the IOException for a system error, or nil for nil.
func IOError(err error) error { return Error(IOException, err) }
