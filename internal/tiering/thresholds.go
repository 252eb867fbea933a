package tiering

import (
	"math/bits"

	"gvm/internal/launcher/options"
	"gvm/nmethod"
)

// Thresholds are the counts of calls and of loop iterations at which a method moves to a higher tier.
type Thresholds struct {
	UseC1, UseC2 bool

	// The interpreter reports a method to the policy at either of these.
	C1Calls, C1Loops int32
	// NativeCalls is the count at which the intrinsic of a native method is compiled,
	// which then costs less than further transitions to Go.
	NativeCalls int32
	// C2Calls applies to calls of a method (see isHot), and C2Loops to on-stack replacement.
	C2Calls, C2Loops uint32
	// c1's code reports to the policy each time that a counter reaches a multiple of its
	// period, which is a power of two. The periods are 0 if c2 is not used.
	CallPeriod, LoopPeriod uint32
}

// NewThresholds returns the thresholds that the command line selects.
func NewThresholds(o *options.Options) Thresholds {
	factor := o.CompileThresholdScaling
	if o.Mode == options.Compiled {
		factor = 0
	}
	scale := func(count float64) uint32 { return uint32(min(count*factor, 1<<29)) }
	t := Thresholds{
		UseC1: o.TieredCompilation, UseC2: o.TieredStopAtLevel >= int(nmethod.C2) || !o.TieredCompilation,
		C1Calls: int32(scale(20)), C1Loops: int32(scale(100)), NativeCalls: int32(scale(300)),
		C2Calls: scale(5000), C2Loops: scale(40_000),
	}
	if t.UseC2 {
		t.CallPeriod, t.LoopPeriod = computePeriod(t.C2Calls), computePeriod(t.C2Loops)
	}
	return t
}

// computePeriod returns the largest power of two that is at most a quarter of threshold, or 1.
func computePeriod(threshold uint32) uint32 { return 1 << max(bits.Len32(threshold)-3, 0) }

// isHot reports whether c2 should compile a method for calls. A method with loops needs fewer calls.
func (t Thresholds) isHot(calls, loops uint64) bool {
	callThreshold := uint64(t.C2Calls)
	return calls >= callThreshold ||
		calls >= callThreshold/8 && calls+loops >= 3*callThreshold ||
		calls > 1 && loops >= uint64(t.C2Loops)
}
