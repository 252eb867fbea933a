package management

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/runtime/rt"
)

type cpuTimes struct{ total, user time.Duration }

// getCPUTimes returns the times since the first call for t. That call pins t to an OS thread, since
// only those have CPU clocks.
func (b *threads) getCPUTimes(t *rt.Thread) cpuTimes {
	entry, isPinned := b.pinned.Load(t.ID)
	if !isPinned {
		runtime.LockOSThread()
		entry = readThreadClocks()
		b.pinned.Store(t.ID, entry)
		runtime.AddCleanup(t, b.pinned.Delete, any(t.ID))
	}
	first, now := entry.(cpuTimes), readThreadClocks()
	return cpuTimes{now.total - first.total, min(now.user-first.user, now.total-first.total)}
}

func readThreadClocks() cpuTimes {
	var clock unix.Timespec
	var usage unix.Rusage
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &clock) // neither can fail
	_ = unix.Getrusage(unix.RUSAGE_THREAD, &usage)
	return cpuTimes{time.Duration(clock.Nano()), time.Duration(usage.Utime.Nano())}
}
