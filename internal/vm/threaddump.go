package vm

import (
	"fmt"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/runtime/natives/management"
	"gvm/trace"
	"gvm/trace/text"
)

// dumpThreadsOnQuit makes SIGQUIT print every thread's stack, after which the program continues.
func (vm *VM) dumpThreadsOnQuit() {
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, unix.SIGQUIT)
	for range quit {
		handleSIGPIPE()
		if err := vm.dumpThreads(); err != nil {
			fmt.Fprintln(os.Stderr, "Warning: could not dump the threads:", err)
		}
	}
}

func (vm *VM) dumpThreads() error {
	t, err := vm.runtime.NewThread(vm.runtime.StackSize, true)
	if err != nil {
		return err
	}
	t.Unblock()
	var dump trace.ThreadDump
	vm.runtime.Supervise(t, func() { dump = management.Dump(t) })
	t.Detach()
	dump.VM = fmt.Sprintf("gvm (%s %s)", Version, vm.options.Mode)
	if !vm.options.ReproducibleOutput {
		dump.Time = time.Now()
	}
	_, err = os.Stdout.Write(text.FormatThreadDump(dump, vm.options.PrintFrameLocals))
	return err
}
