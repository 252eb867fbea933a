package safepoint

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestMutatorRunsBetweenBackToBackStops(t *testing.T) {
	const stepCount, maxStopCount = 20, 2000
	var w World
	initiator, worker := w.Join(nil), w.Join(nil)
	var doneCount atomic.Int32
	initiator.Unblock()
	defer initiator.Block()
	go func() {
		for range stepCount {
			time.Sleep(100 * time.Microsecond)
			worker.Unblock()
			doneCount.Add(1)
			worker.Block()
		}
	}()
	for stopCount := 0; doneCount.Load() < stepCount; stopCount++ {
		if stopCount == maxStopCount {
			t.Fatalf("the worker ran %d times during %d stops, expected %d", doneCount.Load(), stopCount, stepCount)
		}
		initiator.StopTheWorld(func() { time.Sleep(time.Millisecond) })
	}
}

func TestRedundantStopDoesNotWaitForRunningMutator(t *testing.T) {
	var w World
	initiator, busy := w.Join(nil), w.Join(nil)
	initiator.Unblock()
	busy.Unblock() // and never polls
	initiator.StopTheWorldUnless(func() bool { return true }, func() { t.Error("the redundant operation has run") })
}
