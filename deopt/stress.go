package deopt

import (
	"fmt"
	"time"

	"gvm/internal/runtime/safepoint"
	"gvm/internal/runtime/stack"
)

// DeoptimizeALot is -XX:+DeoptimizeALot. It redirects the compiled frames of all bytecode methods
// at short intervals, and never returns. The code stays valid, so threads soon enter it again.
func (threads Threads) DeoptimizeALot(world *safepoint.World) {
	self := world.Join(nil)
	for {
		start := time.Now()
		self.Unblock()
		self.StopTheWorld(func() {
			threads.redirectFrames(func(f stack.Frame) bool { return f.Method.Body().Code != nil })
		})
		self.Block()
		time.Sleep(100*time.Microsecond + 2*time.Since(start))
	}
}

// verifyDependencies panics if a search of the whole hierarchy finds a witness that the index has missed.
func (v *Invalidator) verifyDependencies() {
	missed := v.Code.Dependents.Verify(v.Code.Hierarchy)
	if len(missed) == 0 {
		return
	}
	n, d := v.Code.Cache.ByID(missed[0].Dependent), missed[0].Dependency
	panic(fmt.Sprintf("deopt: %s still depends on %s of %s, despite the witness %s", n.Method, d.Kind, d.Context, d.Witness(v.Code.Hierarchy)))
}
