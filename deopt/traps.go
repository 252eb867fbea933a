package deopt

import (
	"gvm/internal/compilers/profile"
	"gvm/internal/runtime/stack"
	"gvm/nmethod"
)

// trapLimit is the number of failures at which a guard with the action maybe_recompile makes
// its nmethod not entrant. Until then the interpreter adds to the profile after each failure.
const trapLimit = 4

// A trap is one failure of a speculation.
type trap struct {
	reason       profile.Reason
	action       profile.Action
	failureCount int // with this reason at this bytecode, in all compilations
}

// makesNotEntrant reports whether the nmethod must be replaced.
func (t *trap) makesNotEntrant() bool {
	switch t.action {
	case profile.NoAction:
		return false
	case profile.MaybeRecompile:
		return t.failureCount >= trapLimit
	}
	return true
}

// TrapPolicy counts each trap in the profile of the method whose bytecode made the speculation,
// so that the next compilation does not repeat it, and chooses the action for the nmethod.
type TrapPolicy struct {
	Profiles *profile.Store
	// OmitStackTraceInFastThrow is -XX:+OmitStackTraceInFastThrow.
	OmitStackTraceInFastThrow bool
}

// recordUncommonTrap counts the trap at which f has stopped. prepareFastThrow
// reports whether a preallocated exception exists for a failed check.
func (p TrapPolicy) recordUncommonTrap(f stack.Frame, prepareFastThrow func(profile.Reason) bool) *trap {
	if !f.IsOptimized() {
		return p.recordBaselineTrap(f)
	}
	t := p.recordTrap(f.Safepoint, f.Safepoint.Reason, f.Safepoint.Action)
	if t.action == profile.NoAction && t.failureCount >= profile.FastThrowThreshold && p.OmitStackTraceInFastThrow {
		if prepareFastThrow(t.reason) {
			t.action = profile.MakeNotEntrant // the next compilation throws without a trap
		}
	}
	return t
}

// recordBaselineTrap counts an instruction that c1's code leaves to the interpreter because it
// throws. That is no failed speculation, and the result is nil, with one exception: an implicit
// null check costs a signal each time, so at trapLimit the method is recompiled with an explicit test.
func (p TrapPolicy) recordBaselineTrap(f stack.Frame) *trap {
	reason := f.Safepoint.Reason
	failureCount := p.Profiles.Of(f.Method).RecordTrap(f.Safepoint.BCI, reason)
	if reason == profile.NullCheck && failureCount == trapLimit {
		return &trap{reason, profile.MaybeRecompile, failureCount}
	}
	return nil
}

// recordUnhandledException counts an exception for which c2 has compiled no path at the safepoint
// of f. It returns nil for a frame of c1 or a redirected frame, where no speculation has failed.
func (p TrapPolicy) recordUnhandledException(f stack.Frame) *trap {
	switch {
	case !f.IsOptimized() || f.IsRedirected():
		return nil
	case f.Safepoint.Service == nmethod.JavaCall: // c2 speculated that the callee never throws
		return p.recordTrap(f.Safepoint, profile.Unhandled, profile.MakeNotEntrant)
	}
	return p.recordTrap(f.Safepoint, profile.Unhandled, f.Safepoint.Action)
}

// recordTrap counts a trap at a safepoint of c2's code.
func (p TrapPolicy) recordTrap(point *nmethod.Safepoint, reason profile.Reason, action profile.Action) *trap {
	t := &trap{reason, action, trapLimit} // the count stays if there is no memory for a profile
	// Each inlined method gets a profile, because the interpreter updates only those that exist.
	for state := point.State; state != nil; state = state.Caller {
		methodProfile, err := p.Profiles.Ensure(state.Method)
		if err == nil && state == point.State {
			t.failureCount = methodProfile.RecordTrap(point.BCI, reason)
		}
	}
	return t
}
