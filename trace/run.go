package trace

import (
	"time"
)

// Start is the first event.
type Start struct {
	Version, JavaVersion string // gvm's, and the class library's
	Flags                []string
	Command              string
	PID                  int // this and the time are 0 if output is to be reproducible
	UnixMillis           int64
}

func (Start) kind() Kind          { return KindStart }
func (Start) involves(Scope) bool { return true }

// Warning says why a diagnostic flag produced no output.
type Warning struct{ Text string }

func (Warning) kind() Kind          { return KindWarning }
func (Warning) involves(Scope) bool { return true }

// GC reports a finished collection. Sizes are in bytes.
type GC struct {
	ID       int
	Full     bool
	Cause    string // "Allocation Failure", "System.gc()"
	Before   uint64
	After    uint64
	Capacity uint64
	Pause    time.Duration
}

func (GC) kind() Kind          { return KindGC }
func (GC) involves(Scope) bool { return true }
