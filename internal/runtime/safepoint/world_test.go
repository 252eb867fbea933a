package safepoint

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestStopTheWorldBlocksAllMutators(t *testing.T) {
	var w World
	var running atomic.Int32
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			m := w.Join(nil)
			defer m.Leave()
			m.Unblock()
			defer m.Block()
			for range 300 {
				running.Add(1)
				runtime.Gosched()
				running.Add(-1)
				m.Yield()
				m.StopTheWorld(func() {
					runtime.Gosched()
					if running.Load() != 0 {
						t.Error("another mutator is running")
					}
				})
			}
		})
	}
	all.Wait()
}

type exclusiveModePoller struct{ isExclusive atomic.Bool }

func (*exclusiveModePoller) RequestPoll()                        {}
func (*exclusiveModePoller) ClearPoll()                          {}
func (p *exclusiveModePoller) SetExclusiveMode(isExclusive bool) { p.isExclusive.Store(isExclusive) }

func TestExclusiveModeExcludesOtherMutators(t *testing.T) {
	var w World
	var running, exclusiveCount atomic.Int32
	var all sync.WaitGroup
	for range 3 {
		all.Go(func() {
			var p exclusiveModePoller
			m := w.Join(&p)
			defer m.Leave()
			for i := range 2000 {
				m.Unblock()
				if i%7 == 0 {
					m.StopTheWorld(func() {})
				}
				running.Add(1)
				m.TryEnterExclusiveMode()
				m.TryEnterExclusiveMode() // the first may only have found that others woke
				runtime.Gosched()
				if p.isExclusive.Load() {
					exclusiveCount.Add(1)
					if running.Load() != 1 {
						t.Error("another mutator is running")
					}
				}
				running.Add(-1)
				m.Block()
				runtime.Gosched()
			}
		})
	}
	all.Wait()
	if exclusiveCount.Load() == 0 {
		t.Error("no mutator entered exclusive mode")
	}
}
