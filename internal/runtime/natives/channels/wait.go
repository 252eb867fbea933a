package channels

import (
	"math"
	"sync"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// noTimeout is the timeout of a wait that has none.
const noTimeout = -1

// retryMillis is the longest wait for something that cannot wake the thread.
const retryMillis = 20

// waiters are the threads that are waiting for a descriptor.
type waiters struct {
	mu        sync.Mutex
	wakeupFDs map[int64]int // by thread id, the eventfd that ends the wait
}

func (w *waiters) registerThreads(n rt.Natives) {
	bind := n.Of("sun/nio/ch/NativeThread")
	bind("init", rt.NoOp)
	bind("supportPendingSignals0", rt.ReturnConstant(heap.Bool(false)))
	bind("current current0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return heap.Long(t.ID), nil })
	bind("signal signal0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) { return 0, posix.IOError(w.wake(a.Long(0))) })
}

// wake does nothing to a thread that is not waiting yet: that thread will find its descriptor
// replaced, or else the library signals again.
func (w *waiters) wake(thread int64) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if wakeupFD, ok := w.wakeupFDs[thread]; ok {
		return signalEventFD(wakeupFD)
	}
	return nil
}

// await waits at most millis for poll events, and returns those that came.
// It fails with EINTR if it is woken.
func (w *waiters) await(t *rt.Thread, fd int, events int16, millis int64) (int16, error) {
	fds := []unix.PollFd{{Fd: int32(fd), Events: events}, {Fd: -1, Events: unix.POLLIN}}
	if n, err := unix.Poll(fds, 0); n != 0 || millis == 0 {
		return fds[0].Revents, err
	}
	if wakeupFD, err := newEventFD(); err == nil {
		fds[1].Fd = int32(wakeupFD)
		w.addWaiter(t.ID, wakeupFD)
		defer w.removeWaiter(t.ID)
	} else if millis < 0 || millis > retryMillis {
		millis = retryMillis
	}
	var err error
	t.Blocking(func() { _, err = unix.Poll(fds, int(min(max(millis, noTimeout), math.MaxInt32))) })
	if err == nil && fds[0].Revents == 0 && (fds[1].Revents != 0 || fds[1].Fd < 0) {
		err = unix.EINTR
	}
	return fds[0].Revents, err
}

func (w *waiters) addWaiter(thread int64, wakeupFD int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.wakeupFDs == nil {
		w.wakeupFDs = map[int64]int{}
	}
	w.wakeupFDs[thread] = wakeupFD
}

func (w *waiters) removeWaiter(thread int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	unix.Close(w.wakeupFDs[thread])
	delete(w.wakeupFDs, thread)
}

// retryWhenReady runs attempt, which fails with EAGAIN rather than wait. If the
// descriptor is in blocking mode, it waits for events and tries again.
func (w *waiters) retryWhenReady(t *rt.Thread, fd int, events int16, attempt func() (int, error)) (int, error) {
	for {
		n, err := posix.Call(t, attempt)
		if err != unix.EAGAIN || !posix.IsBlocking(fd) {
			return n, err
		}
		if _, err := w.await(t, fd, events, noTimeout); err != nil {
			return 0, err
		}
	}
}

// guardWithPoll wraps a system call that has no non-blocking flag. The result fails with EAGAIN unless
// fd is ready for events.
func guardWithPoll(fd int, events int16, call func() (int, error)) func() (int, error) {
	return func() (int, error) {
		if n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: events}}, 0); n <= 0 {
			return 0, unix.EAGAIN
		}
		return call()
	}
}

func newEventFD() (int, error) { return unix.Eventfd(0, unix.EFD_CLOEXEC) }

// signalEventFD makes an eventfd readable.
func signalEventFD(eventfd int) error {
	_, err := unix.Write(eventfd, []byte{1, 0, 0, 0, 0, 0, 0, 0})
	return err
}
