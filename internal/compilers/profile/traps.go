package profile

import "gvm/classfile"

// Reason identifies the speculation that has failed.
type Reason uint8

const (
	NoReason Reason = iota
	NullCheck
	RangeCheck
	ClassCheck
	ArrayCheck
	Bimorphic
	Div0Check
	UnstableIf
	Unloaded
	Uninitialized
	Unreached
	Unhandled
	Predicate
	LoopLimitCheck
	LoopTripCount // a loop without a safepoint poll would run for too long
	Constraint
	Intrinsic
	NullAssert
	Tenured // the code has counted enough receivers: see Context
	// Threw is not a trap. It records that an exception has propagated through the site.
	Threw
)

func (r Reason) String() string {
	return [...]string{"none", "null_check", "range_check", "class_check", "array_check", "bimorphic", "div0_check", "unstable_if",
		"unloaded", "uninitialized", "unreached", "unhandled", "predicate", "loop_limit_check", "loop_trip_count", "constraint", "intrinsic", "null_assert", "tenured", "threw"}[r]
}

// Action is the effect of a trap on its nmethod.
type Action uint8

const (
	NoAction       Action = iota // stays entrant, because a recompilation would produce the same guard
	MaybeRecompile               // stays entrant until the site has failed several times: see package deopt
	Reinterpret                  // is made not entrant, and the method is profiled again before its recompilation
	MakeNotEntrant               // is made not entrant
)

func (a Action) String() string {
	return [...]string{"none", "maybe_recompile", "reinterpret", "make_not_entrant"}[a]
}

// FastThrowThreshold is the number of failures after which a check is compiled to throw without a trap.
const FastThrowThreshold = 2048

type trapSite struct {
	bci    classfile.BCI
	reason Reason
}

// RecordTrap counts a failure at bci, and returns how many there have been.
func (p *Method) RecordTrap(bci classfile.BCI, r Reason) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.traps == nil {
		p.traps = map[trapSite]int{}
	}
	p.traps[trapSite{bci, r}]++
	return p.traps[trapSite{bci, r}]
}

// TrapCount returns how often a speculation has failed at bci.
func (p *Method) TrapCount(bci classfile.BCI, r Reason) int {
	if p == nil {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.traps[trapSite{bci, r}]
}
