package trace

import "time"

// ThreadDump is the state of all threads at one moment.
type ThreadDump struct {
	Time      time.Time
	VM        string // "gvm (0.1.0 mixed mode)"
	Threads   []Thread
	Deadlocks [][]int // each a cycle of indices into Threads, every one waiting for the next
}

// Thread is one thread of a dump.
type Thread struct {
	Name          string
	ID, NativeID  int // Thread.getId, and the VM's own
	Priority      int
	Daemon        bool
	Address, SP   uintptr
	Status, State string // "waiting on condition", "TIMED_WAITING (sleeping)"

	WaitKind   string // if it waits for WaitObject: "waiting to lock", "parking to wait for "
	WaitObject Value
	Frames     []ThreadFrame
}

// ThreadFrame is a frame of a thread in a dump.
type ThreadFrame struct {
	Frame
	Module string // "java.base@17.0.15"; empty if unnamed
	Code   string // "interpreted", "c2 #12"
}
