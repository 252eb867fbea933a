// Package crash reports a bug in the VM, as HotSpot does in hs_err_pid<n>.log.
//
// Nothing that it reads can be trusted: the heap may be corrupt, and other threads are still running.
// So each section is written on its own, and a failure in one is reported in that section and does not
// affect the next.
package crash

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

// ExitStatus is what a shell reports for HotSpot, which aborts.
const ExitStatus = 134

// Fault is the panic value of an instruction in generated code that should not have faulted.
type Fault struct {
	PC, SP, Address mem.Addr
	Registers       []Register
}

// A Register is the name and value of a register at the time of a fault.
type Register struct {
	Name  string
	Value uint64
}

func (f *Fault) Error() string {
	if f.Address == f.PC {
		return fmt.Sprintf("generated code could not execute the instruction at pc %#x", f.PC)
	}
	return fmt.Sprintf("generated code faulted on address %#x at pc %#x", f.Address, f.PC)
}

// Reporter writes the one report of a process.
type Reporter struct {
	Version string
	File    string // %p stands for the process id
	Halt    func(status int)
	Status  int // to exit with

	mu sync.Mutex
}

// Crash reports a panic of the calling goroutine, which runs t if that is not nil.
// It does not return.
func (r *Reporter) Crash(t *rt.Thread, failure any) {
	r.mu.Lock()
	time.AfterFunc(10*time.Second, func() { os.Exit(r.Status) }) // in case it needs a lock that the failure has left held
	summary := r.formatSummary(failure)
	fmt.Fprint(os.Stderr, summary)
	if file, err := r.createFile(); err != nil {
		fmt.Fprintf(os.Stderr, "# The report follows, since no file could be created for it: %v\n", err)
		writeSections(os.Stderr, t, failure)
	} else {
		fmt.Fprint(file, summary)
		writeSections(file, t, failure)
		fmt.Fprintf(os.Stderr, "# The full report is in %s\n", file.Name())
	}
	r.Halt(r.Status)
}

func (r *Reporter) formatSummary(failure any) string {
	cause := fmt.Sprint(failure)
	if fault, ok := failure.(interface{ Addr() uintptr }); ok {
		cause = fmt.Sprintf("Go code faulted on address %#x", fault.Addr())
	}
	cause, _, _ = strings.Cut(cause, "\n")
	explanation := "It is a bug in the VM, unless the program misuses Unsafe."
	if _, ok := failure.(outOfMemory); ok {
		explanation = "-XX:+CrashOnOutOfMemoryError has asked for this report."
	}
	return fmt.Sprintf("#\n# A fatal error has been detected by gvm. %s\n#\n#  %s\n#\n# %s, %s/%s, %s, pid %d\n",
		explanation, cause, r.Version, runtime.GOOS, runtime.GOARCH, runtime.Version(), os.Getpid())
}

// createFile falls back on the temporary directory, where it follows no link that another user may have left.
func (r *Reporter) createFile() (*os.File, error) {
	path, _ := filepath.Abs(strings.ReplaceAll(r.File, "%p", strconv.Itoa(os.Getpid())))
	file, err := os.Create(path)
	if err != nil {
		if file, tempErr := os.CreateTemp("", fmt.Sprintf("hs_err_pid%d_*.log", os.Getpid())); tempErr == nil {
			return file, nil
		}
	}
	return file, errors.Unwrap(err)
}

func writeSections(w io.Writer, t *rt.Thread, failure any) {
	if t != nil {
		fault, _ := failure.(*Fault)
		s := crashContext{t, fault}
		writeSection(w, "Thread", func(w io.Writer) { fmt.Fprintf(w, "%q\n", t.Name()) })
		writeSection(w, "Java frames (J is compiled, j interpreted)", s.writeFrames)
		writeSection(w, "Compiled method", s.writeNmethod)
		writeSection(w, "Code around the pc", s.writeCode)
		writeSection(w, "Registers", s.writeRegisters)
	}
	writeSection(w, "Go frames", func(w io.Writer) { fmt.Fprintf(w, "%v\n\n%s", failure, capturePanicStack()) })
	writeSection(w, "Command line", func(w io.Writer) { fmt.Fprintf(w, "%q\n", os.Args) })
	writeSection(w, "Memory map", func(w io.Writer) {
		maps, _ := os.ReadFile("/proc/self/maps")
		fmt.Fprintf(w, "%s", maps)
	})
}

// writeSection writes the title and the output of write, or nothing if that output is empty.
func writeSection(w io.Writer, title string, write func(io.Writer)) {
	var body bytes.Buffer
	defer func() {
		if failure := recover(); failure != nil {
			fmt.Fprintf(&body, "[the rest could not be read: %v]\n", failure)
		}
		if body.Len() > 0 {
			fmt.Fprintf(w, "\n--------------- %s ---------------\n\n%s", title, &body)
		}
	}()
	write(&body)
}

// capturePanicStack leaves out the frames that are writing the report.
func capturePanicStack() []byte {
	all := debug.Stack()
	return all[bytes.Index(all, []byte("\npanic("))+1:]
}
