package deopt

import (
	"slices"
	"testing"

	"gvm/internal/compilers/profile"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/internal/testsupport/jittest"
	"gvm/nmethod"
	"gvm/trace"
)

// countTrapsUntilNotEntrant calls handleTrap on new frames of n, and returns the number of
// calls that make n not entrant. It returns 0 if n is still entrant after twice trapLimit.
func (f *fixture) countTrapsUntilNotEntrant(n *nmethod.Nmethod, handleTrap func(*rt.Thread, stack.Frame) error) int {
	f.Helper()
	for count := 1; count <= 2*trapLimit; count++ {
		if err := handleTrap(f.thread, pushCompiledFrame(f.thread, n)); err != nil {
			f.Fatal(err)
		}
		if f.NotEntrantReasons[n] == trace.Trapped {
			return count
		}
	}
	return 0
}

func TestActionDecidesWhenCodeIsMadeNotEntrant(t *testing.T) {
	f := newFixture(t)
	for action, expected := range map[profile.Action]int{profile.NoAction: 0, profile.MaybeRecompile: 4, profile.Reinterpret: 1, profile.MakeNotEntrant: 1} {
		point := newSafepoint(f.DefineMethod(action.String()), nmethod.Trap)
		point.Reason, point.Action = profile.ClassCheck, action
		if actual := f.countTrapsUntilNotEntrant(f.installOptimized(point), f.deoptimizer.HandleTrap); actual != expected {
			t.Errorf("%s: not entrant after %d traps, expected %d", action, actual, expected)
		}
	}
}

func TestTrapIsCountedInInlinedMethod(t *testing.T) {
	f := newFixture(t)
	caller, callee := f.DefineMethod("Caller"), f.DefineMethod("Callee")
	point := newSafepoint(callee, nmethod.Trap)
	point.Reason, point.Action, point.BCI = profile.UnstableIf, profile.Reinterpret, jittest.CallBCI
	point.State.Caller = newSafepoint(caller, nmethod.JavaCall).State
	n := f.installOptimized(point)
	for range 2 { // the second frame finds the code already not entrant
		f.countTrapsUntilNotEntrant(n, f.deoptimizer.HandleTrap)
	}

	if count := f.Profiles.Of(callee).TrapCount(point.BCI, point.Reason); count != 2 {
		t.Errorf("the callee has %d traps, expected 2", count)
	}
	if p := f.Profiles.Of(caller); p == nil || p.TrapCount(point.BCI, point.Reason) != 0 {
		t.Error("the caller is expected to have a profile without traps")
	}
	if expected := []stack.Position{{Method: callee, BCI: point.BCI}}; !slices.Equal(f.recompiledSites, expected) {
		t.Errorf("the recompiled sites are %v, expected %v", f.recompiledSites, expected)
	}
}

func TestBaselineCodeIsReplacedOnlyForNullChecks(t *testing.T) {
	f := newFixture(t)
	for reason, expected := range map[profile.Reason]int{profile.NullCheck: 4, profile.RangeCheck: 0} {
		m := f.DefineMethod(reason.String())
		if _, err := f.Profiles.Ensure(m); err != nil {
			t.Fatal(err)
		}
		n := f.installBaseline(m, nmethod.Safepoint{Service: nmethod.Trap, Reason: reason})
		if actual := f.countTrapsUntilNotEntrant(n, f.deoptimizer.HandleTrap); actual != expected {
			t.Errorf("%s: not entrant after %d traps, expected %d", reason, actual, expected)
		}
	}
	if len(f.recompiledSites) != 0 {
		t.Errorf("traps of c1's code count as recompilations by c2: %v", f.recompiledSites)
	}
}

func TestFrequentExceptionIsRecompiledAsFastThrow(t *testing.T) {
	f := newFixture(t)
	for className, test := range map[string]struct {
		omitStackTrace, hasPreallocated bool
		expected                        int // the trap that makes the code not entrant, or 0
	}{
		"Enabled":        {true, true, profile.FastThrowThreshold},
		"Disabled":       {false, true, 0},
		"NoPreallocated": {true, false, 0},
	} {
		point := newSafepoint(f.DefineMethod(className), nmethod.Trap)
		point.Reason, point.Action = profile.NullCheck, profile.NoAction
		frame := pushCompiledFrame(f.thread, f.installOptimized(point))
		policy, actual := TrapPolicy{f.Profiles, test.omitStackTrace}, 0
		for count := 1; count <= 2*profile.FastThrowThreshold && actual == 0; count++ {
			failed := policy.recordUncommonTrap(frame, func(profile.Reason) bool { return test.hasPreallocated })
			if failed.makesNotEntrant() {
				actual = count
			}
		}
		if actual != test.expected {
			t.Errorf("%s: not entrant after %d traps, expected %d", className, actual, test.expected)
		}
	}
}

func TestUnhandledExceptionReplacesCodeOnlyAtCalls(t *testing.T) {
	f := newFixture(t)
	handleInRedirectedFrame := func(thread *rt.Thread, frame stack.Frame) error {
		thread.Redirect(frame)
		return f.deoptimizer.HandleException(thread, frame)
	}
	for className, test := range map[string]struct {
		service                            nmethod.Service
		handleException                    func(*rt.Thread, stack.Frame) error
		expectedNotEntrant, expectedCounts int
	}{
		"Call":       {nmethod.JavaCall, f.deoptimizer.HandleException, 1, 1},
		"Allocation": {nmethod.NewInstance, f.deoptimizer.HandleException, 0, 2 * trapLimit},
		"Redirected": {nmethod.JavaCall, handleInRedirectedFrame, 0, 0},
	} {
		m := f.DefineMethod(className)
		notEntrantAfter := f.countTrapsUntilNotEntrant(f.installOptimized(newSafepoint(m, test.service)), test.handleException)
		count := f.Profiles.Of(m).TrapCount(0, profile.Unhandled)
		if notEntrantAfter != test.expectedNotEntrant || count != test.expectedCounts {
			t.Errorf("%s: not entrant after %d exceptions with %d counted, expected %d and %d", className, notEntrantAfter, count, test.expectedNotEntrant, test.expectedCounts)
		}
	}
}
