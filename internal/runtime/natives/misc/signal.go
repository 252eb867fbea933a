package misc

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"sync"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// The handlers that Signal.handle0 takes and returns.
const (
	rejectedHandler = iota - 1
	defaultHandler
	ignoreHandler
	javaHandler
)

// signals passes the process's signals on to Java handlers.
type signals struct {
	mu       sync.Mutex
	received chan os.Signal // nil until a handler is set
	handlers map[unix.Signal]int64
}

func registerSignals(n rt.Natives) {
	s := &signals{handlers: map[unix.Signal]int64{}}
	bind := n.Of("jdk/internal/misc/Signal")
	bind("findSignal0", rt.NotNull(func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Int(cmp.Or(int32(unix.SignalNum("SIG"+t.Strings.Read(a.Object(0)))), -1)), nil
	}, 0))
	bind("handle0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Long(s.handle(t.VM, unix.Signal(a.Int(0)), a.Long(1))), nil
	})
	bind("raise0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return 0, unix.Kill(unix.Getpid(), unix.Signal(a.Int(0)))
	})
}

func (s *signals) handle(vm *rt.Runtime, sig unix.Signal, handler int64) (previous int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous, known := s.handlers[sig]
	switch sig {
	case unix.SIGKILL, unix.SIGSTOP, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGQUIT:
		return rejectedHandler
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM:
		if !known && signal.Ignored(sig) { // by nohup, or by a shell for a background job
			return ignoreHandler
		}
	}
	s.handlers[sig] = handler
	switch handler {
	case defaultHandler:
		signal.Reset(sig)
	case ignoreHandler:
		signal.Ignore(sig)
	default:
		if s.received == nil {
			s.received = make(chan os.Signal, 16)
			go s.dispatch(vm)
		}
		signal.Notify(s.received, sig)
	}
	return previous
}

// dispatch gives each signal a short-lived Java thread, from which the library
// starts the handler's own. Most programs get no signal, and so pay for no thread.
func (s *signals) dispatch(vm *rt.Runtime) {
	for sig := range s.received {
		err := vm.RunAttached("Signal Dispatcher", func(t *rt.Thread) error {
			_, err := t.CallStatic("jdk/internal/misc/Signal", "dispatch", "(I)V", heap.Value(sig.(unix.Signal)))
			return err
		})
		if err != nil {
			fmt.Fprintf(os.Stderr, "Warning: could not dispatch %s to its handler: %v\n", unix.SignalName(sig.(unix.Signal)), err)
		}
	}
}
