package management

import (
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// system is the state of the OperatingSystemMXBean: a load is an average since the
// last time that it was asked for.
type system struct {
	mu   sync.Mutex
	last map[string]ticks // by the label of a processor in /proc/stat, or "process"
}

type ticks struct{ busy, total int64 }

func (s *system) register(n rt.Natives) {
	totalMemory := newSysinfoNative(func(info *unix.Sysinfo_t) uint64 { return info.Totalram })
	totalSwap := newSysinfoNative(func(info *unix.Sysinfo_t) uint64 { return info.Totalswap })

	bind := n.Of("com/sun/management/internal/OperatingSystemImpl")
	bind("initialize0", rt.NoOp)
	bind("getTotalMemorySize0", totalMemory)
	bind("getTotalSwapSpaceSize0", totalSwap)
	bind("getFreeMemorySize0", newSysinfoNative(func(info *unix.Sysinfo_t) uint64 { return info.Freeram }))
	bind("getFreeSwapSpaceSize0", newSysinfoNative(func(info *unix.Sysinfo_t) uint64 { return info.Freeswap }))
	bind("getCommittedVirtualMemorySize0", newMetricNative(func(*rt.Runtime) int64 { return readOwnStatus().VirtualSize }))
	bind("getProcessCpuTime0", newMetricNative(func(*rt.Runtime) time.Duration { return readOwnStatus().CPUTime }))
	bind("getOpenFileDescriptorCount0", newMetricNative(func(*rt.Runtime) int {
		names, _ := posix.DirectoryNames("/proc/self/fd")
		return len(names) - 1 // less the one that listed them
	}))
	bind("getMaxFileDescriptorCount0", func(*rt.Thread, rt.Args) (heap.Value, error) {
		var limit unix.Rlimit
		err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
		return heap.Value(limit.Cur), err
	})
	bind("getHostConfiguredCpuCount0 getHostOnlineCpuCount0", newMetricNative(func(*rt.Runtime) (count int) {
		for posix.KernelStatistic("cpu"+strconv.Itoa(count)) != nil {
			count++
		}
		return count
	}))
	bind("getHostTotalCpuTicks0", newMetricNative(func(*rt.Runtime) time.Duration { return time.Duration(readTicks("cpu").total) * posix.Tick }))
	bind("getCpuLoad0", func(*rt.Thread, rt.Args) (heap.Value, error) { return s.computeLoad("cpu", readTicks("cpu")), nil })
	bind("getSingleCpuLoad0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		label := "cpu" + strconv.Itoa(int(a.Int(1)))
		return s.computeLoad(label, readTicks(label)), nil
	})
	bind("getProcessCpuLoad0", func(*rt.Thread, rt.Args) (heap.Value, error) {
		return s.computeLoad("process", ticks{int64(readOwnStatus().CPUTime / posix.Tick), readTicks("cpu").total}), nil
	})

	// The library reads a container's limits itself.
	bind = n.Of("jdk/internal/platform/CgroupMetrics")
	bind("isUseContainerSupport", rt.ReturnConstant(heap.Bool(true)))
	bind("getTotalMemorySize0", totalMemory)
	bind("getTotalSwapSize0", totalSwap)
	bind("isContainerized0", func(*rt.Thread, rt.Args) (heap.Value, error) {
		// The root of the hierarchy, which is what a host sees there, has no limits.
		return heap.Bool(unix.Access("/sys/fs/cgroup/memory.max", unix.F_OK) == nil), nil
	})
}

func newSysinfoNative(units func(*unix.Sysinfo_t) uint64) rt.NativeFunc {
	return func(*rt.Thread, rt.Args) (heap.Value, error) {
		var info unix.Sysinfo_t
		err := unix.Sysinfo(&info)
		return heap.Value(units(&info) * uint64(info.Unit)), err
	}
}

func readOwnStatus() posix.ProcessStatus {
	status, _ := posix.StatusOf(int64(os.Getpid()))
	return status
}

func readTicks(processor string) (sum ticks) {
	const idle, waitingForIO, guest = 3, 4, 8 // a guest's time is also counted as the user's
	for column, n := range posix.KernelStatistic(processor) {
		if column == guest {
			break
		}
		sum.total += n
		if column != idle && column != waitingForIO {
			sum.busy += n
		}
	}
	return sum
}

func (s *system) computeLoad(label string, now ticks) heap.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == nil {
		s.last = map[string]ticks{}
	}
	last := s.last[label]
	s.last[label] = now
	return heap.Double(min(float64(now.busy-last.busy)/float64(max(now.total-last.total, 1)), 1))
}
