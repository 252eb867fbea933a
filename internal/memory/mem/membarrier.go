package mem

import (
	"sync"

	"golang.org/x/sys/unix"
)

// The commands of membarrier(2). Each needs the next higher one first, to register.
const (
	barrierQuery     = 0
	barrierExpedited = 1 << 3
	barrierSyncCore  = 1 << 5
)

func membarrier(command uintptr) uintptr {
	result, _, errno := unix.Syscall(unix.SYS_MEMBARRIER, command, 0, 0)
	if errno != 0 {
		return 0
	}
	return result
}

// CanFenceAll reports whether FenceAll works on this kernel.
func CanFenceAll() bool { return membarrier(barrierQuery)&barrierExpedited != 0 }

// Registering can take milliseconds, so it waits for the first use.
var fenceRegistered, syncRegistered sync.Once

// FenceAll is a Fence on every thread of the process. It lets a hot path do without
// one, at the cost of a rare path.
func FenceAll() {
	fenceRegistered.Do(func() { membarrier(barrierExpedited << 1) })
	membarrier(barrierExpedited)
}

// SyncCores makes every processor drop the instructions that it has prefetched.
func SyncCores() {
	syncRegistered.Do(func() { membarrier(barrierSyncCore << 1) })
	membarrier(barrierSyncCore)
}
