package deoptlog

import (
	"gvm/trace"
)

// Schema is the version of the JSON. It changes only if a field changes its meaning or is removed.
const Schema = 1

// Kind says what a record is about.
type Kind string

// The kinds of record.
const (
	Deopt        Kind = "deopt"
	Invalidation Kind = "invalidation"
	Count        Kind = "count" // at exit, of a guard that has failed too often for a record each time
)

// Record is one entry of the log.
type Record struct {
	Schema int    `json:"schema"`
	Kind   Kind   `json:"kind"`
	Number int    `json:"number,omitempty"` // among those of its kind
	Millis int64  `json:"time_ms"`
	Thread string `json:"thread"`

	Method    string `json:"method"`
	Compiler  string `json:"compiler"`
	CompileID int    `json:"compile_id"`
	OSR       bool   `json:"osr,omitempty"`

	Cause          string            `json:"cause"`
	Trap           *Trap             `json:"trap,omitempty"`
	Dependency     *FailedDependency `json:"dependency,omitempty"`
	Frames         []Frame           `json:"frames,omitempty"`
	Contradictions []string          `json:"contradictions,omitempty"`
}

// Trap is a speculation that has failed.
type Trap struct {
	Reason      string `json:"reason"`
	Site        string `json:"site"`
	Instruction string `json:"instruction"`
	Action      string `json:"action"`
	Failures    int    `json:"failures"` // of the site
	Limit       int    `json:"limit"`
	Repeats     int    `json:"repeats"` // of the guard
	NotEntrant  bool   `json:"not_entrant"`

	Guard    string        `json:"guard,omitempty"`
	PC       int           `json:"pc,omitempty"`
	Operands []trace.Value `json:"operands,omitempty"`
	Expected string        `json:"expected,omitempty"`
	Profile  []Receiver    `json:"profile,omitempty"`
}

// Receiver is a class of the profile that a guard was compiled for.
type Receiver struct {
	Class string `json:"class"`
	Count int    `json:"count"`
	Total int    `json:"total"`
}

// FailedDependency is a dependency that has failed.
type FailedDependency struct {
	Type    trace.DependencyType `json:"type"`
	Context string               `json:"context"`
	Witness string               `json:"witness"`
}

// Frame is an interpreter frame that has been built.
type Frame struct {
	Position   string           `json:"position"`
	Inlined    bool             `json:"inlined"`
	Reexecutes bool             `json:"reexecutes"`
	Locals     []trace.Variable `json:"locals,omitempty"`
	Stack      []trace.Variable `json:"stack,omitempty"`
	Monitors   []trace.Value    `json:"monitors,omitempty"`
}
