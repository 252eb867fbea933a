// Package process implements the natives of ProcessBuilder and ProcessHandle, and reports the user and
// groups of this process.
//
// Children are started by Go's runtime, whatever launch mechanism is asked for, and
// other processes are read about in /proc.
package process

import (
	"os"
	"strings"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// Register binds the package's natives.
func Register(n rt.Natives) {
	n.Of("java/lang/ProcessEnvironment")("environ", getEnvironment)
	bind := n.Of("java/lang/ProcessImpl")
	bind("init", rt.NoOp)
	bind("forkAndExec", forkAndExec)
	registerHandles(n)
	n.Of("com/sun/security/auth/module/UnixSystem")("getUnixInfo", describeUser)
}

// getEnvironment returns names and values in turn.
func getEnvironment(t *rt.Thread, _ rt.Args) (heap.Value, error) {
	var flat []string
	for _, variable := range os.Environ() {
		if name, value, ok := strings.Cut(variable, "="); ok {
			flat = append(flat, name, value)
		}
	}
	return rt.Return(t.Objects.NewArrayOf(t.VM.Known.ByteArray, len(flat), func(i int) (heap.Handle, error) { return t.Objects.NewBytes([]byte(flat[i])) }))
}

// splitCStrings splits a byte array that holds NUL-ended strings.
func splitCStrings(block heap.Ref) []string {
	all := strings.Split(string(block.Bytes()), "\x00")
	return all[:len(all)-1]
}

// newPipe stands in the array of standard streams for one that is to be a pipe.
const newPipe = -1

// forkAndExec gets the child's three standard streams in an array, and leaves there
// the parent's ends of the pipes that it made.
func forkAndExec(t *rt.Thread, a rt.Args) (heap.Value, error) {
	const program, arguments, variables, directory, streams, mergeErrors = 3, 4, 6, 8, 9, 10
	c := child{argv: append(splitCStrings(a.Ref(program)), splitCStrings(a.Ref(arguments))...), mergesStderr: a.Bool(mergeErrors)}
	c.Env = os.Environ()
	if a.Ref(variables) != 0 {
		c.Env = splitCStrings(a.Ref(variables))
	}
	if a.Ref(directory) != 0 {
		c.Dir = splitCStrings(a.Ref(directory))[0]
	}
	copy(c.streams[:], heap.Elements[int32](a.Ref(streams)))
	var pid int
	var err error
	t.Blocking(func() { pid, err = c.start() })
	if err != nil {
		return 0, startError(t, err)
	}
	copy(heap.Elements[int32](a.Ref(streams)), c.streams[:])
	return posix.Int(pid), nil
}

// startError uses the message of the JDK's own native code in that release.
func startError(t *rt.Thread, err error) error {
	if t.VM.Known.Object.File.Major > classfile.Java17 {
		return model.Errorf(posix.IOException, "Exec failed, error: %d (%s) ", posix.Errno(err), posix.Strerror(err))
	}
	return model.Errorf(posix.IOException, "error=%d, %s", posix.Errno(err), posix.Strerror(err))
}
