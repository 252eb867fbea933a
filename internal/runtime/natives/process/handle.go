package process

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// A handle names a process by its id and its start time, since ids are used again.
type handles struct{ bootTime func() time.Time }

const (
	anyStartTime = 0
	noProcess    = -1
)

func registerHandles(n rt.Natives) {
	h := handles{sync.OnceValue(readBootTime)} // once, since it follows changes of the clock
	bind := n.Of("java/lang/ProcessHandleImpl")
	bind("initNative", rt.NoOp)
	bind("getCurrentPid0", func(*rt.Thread, rt.Args) (heap.Value, error) { return heap.Value(os.Getpid()), nil })
	bind("waitForProcessExit0", waitForExit)
	bind("getProcessPids0", h.list)
	bind("isAlive0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		if status, ok := h.find(a.Long(0), anyStartTime); ok {
			return heap.Long(h.startTime(status)), nil
		}
		return heap.Long(noProcess), nil
	})
	bind("parent0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		if status, ok := h.find(a.Long(0), a.Long(1)); ok {
			return heap.Long(status.Parent), nil
		}
		return heap.Long(noProcess), nil
	})
	bind("destroy0", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		signal := unix.SIGTERM
		if forcibly := a.Bool(2); forcibly {
			signal = unix.SIGKILL
		}
		_, ok := h.find(a.Long(0), a.Long(1))
		return heap.Bool(ok && unix.Kill(int(a.Long(0)), signal) == nil), nil
	})

	bind = n.Of("java/lang/ProcessHandleImpl$Info")
	bind("initIDs", rt.NoOp)
	bind("info0", h.describe)
}

func readBootTime() time.Time {
	if seconds := posix.KernelStatistic("btime"); len(seconds) > 0 {
		return time.Unix(seconds[0], 0)
	}
	return time.Unix(0, 0)
}

func (h handles) startTime(s posix.ProcessStatus) int64 {
	return h.bootTime().Add(s.SinceBoot).UnixMilli()
}

func (h handles) find(pid, startTime int64) (posix.ProcessStatus, bool) {
	status, ok := posix.StatusOf(pid)
	return status, ok && (startTime == anyStartTime || startTime == h.startTime(status))
}

// childInfo is siginfo_t as waitid fills it in.
type childInfo struct {
	signal, errno, code, _ int32
	pid, uid, status       int32
}

// waitForExit returns the exit status, which after a signal is a shell's.
func waitForExit(t *rt.Thread, a rt.Args) (heap.Value, error) {
	const notAChild, exited, bySignal = -2, 1, 0x80
	pid, options := int(a.Long(0)), unix.WEXITED
	if reap := a.Bool(1); !reap {
		options |= unix.WNOWAIT
	}
	var raw unix.Siginfo
	info := (*childInfo)(unsafe.Pointer(&raw)) // one member of a union
	switch err := posix.Do(t, func() error { return unix.Waitid(unix.P_PID, pid, &raw, options, nil) }); {
	case err != nil:
		return heap.Int(notAChild), nil
	case info.code == exited:
		return heap.Int(info.status), nil
	}
	return heap.Int(bySignal + info.status), nil
}

// list fills arrays with the children of a process, or with all processes for id 0. It
// returns how many there are, which may be more than fit.
func (h handles) list(t *rt.Thread, a rt.Args) (heap.Value, error) {
	columns, err := posix.Call(t, func() ([3][]int64, error) { return h.readProcesses(a.Long(0)) })
	for i, column := range columns {
		if array := a.Ref(1 + i); array != 0 {
			copy(heap.Elements[int64](array), column)
		}
	}
	return posix.Int(len(columns[0])), posix.Error("java/lang/RuntimeException", err)
}

// readProcesses returns the ids, the parents and the start times of the children of parent, or of all processes for 0.
func (h handles) readProcesses(parent int64) (columns [3][]int64, err error) {
	names, err := posix.DirectoryNames("/proc")
	for _, name := range names {
		pid, _ := strconv.ParseInt(name, 10, 64)
		status, ok := posix.StatusOf(pid)
		if !ok || parent != 0 && status.Parent != parent {
			continue
		}
		for i, v := range [...]int64{pid, status.Parent, h.startTime(status)} {
			columns[i] = append(columns[i], v)
		}
	}
	return columns, err
}

// describe fills in what can be found out of a ProcessHandle.Info.
func (h handles) describe(t *rt.Thread, a rt.Args) (heap.Value, error) {
	pid := a.Long(1)
	status, ok := posix.StatusOf(pid)
	if !ok {
		return 0, nil
	}
	block, _ := os.ReadFile(posix.ProcFile(pid, "cmdline"))
	arguments := strings.Split(strings.TrimSuffix(string(block), "\x00"), "\x00")
	executable, _ := posix.Readlink(posix.ProcFile(pid, "exe"))
	arguments[0] = cmp.Or(executable, arguments[0])

	f := t.Fill(a.Object(0), nil)
	f.Set("startTime", heap.Long(h.startTime(status)))
	f.Set("totalTime", heap.Long(status.CPUTime.Nanoseconds()))
	f.String("command", arguments[0])
	f.String("commandLine", strings.Join(arguments, " "))
	if len(arguments) > 1 {
		f.Make("arguments", func() (heap.Handle, error) { return t.Strings.NewArray(arguments[1:]) })
	}
	if st := new(unix.Stat_t); unix.Stat(posix.ProcFile(pid, ""), st) == nil {
		user, _ := posix.Users.ByID(st.Uid)
		f.String("user", user.Name)
	}
	return rt.Return(f.Done())
}
