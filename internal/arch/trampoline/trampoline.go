//go:build amd64

// Package trampoline transfers control from Go to generated code, and has the signal
// handler that turns a fault in generated code into a call of a stub. Each
// architecture supplies enter and faultHandler in an assembly file.
package trampoline

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

//lint:file-ignore U1000 the assembly code reads these

// For the assembly code, through go_asm.h.
const (
	threadGoSP  = layout.ThreadGoSP
	threadFault = layout.ThreadFault
	sigsegv     = int(unix.SIGSEGV)
)

// The signal handler reads these. They are global because signal handlers are per process.
var (
	codeStart, codeEnd, faultStub mem.Addr
	goHandler                     uintptr
)

func enter(thread, pc mem.Addr)
func faultHandler() uintptr

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// Enter jumps to a stub, and returns when generated code exits to Go. Meanwhile Go's
// scheduler treats the goroutine as being in a system call, and never waits for it.
//
//go:nosplit
//go:noinline
func Enter(thread, stub mem.Addr) {
	entersyscall()
	enter(thread, stub)
	exitsyscall()
}

// CatchFaults makes an instruction in code that faults behave as a call of stub,
// with its own address as the return address. So does a call from code to an address
// that cannot be run. Go still gets all other faults.
func CatchFaults(code mem.Region, stub mem.Addr) {
	codeStart, codeEnd, faultStub = code.Start, code.End, stub
	for _, signal := range []unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE} {
		var action struct{ handler, flags, restorer, mask uintptr }
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&action)), 8, 0, 0)
		goHandler, action.handler = action.handler, faultHandler() // Go has one handler for all signals
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, 8, 0, 0)
	}
}
