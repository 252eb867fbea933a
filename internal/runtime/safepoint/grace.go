package safepoint

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// A mutator that stops the world in a loop would start each stop before the others have
// been scheduled, and starve them. So a stop is followed by a grace period as long as
// its pause, within these bounds. It ends early once every mutator that the stop has
// delayed has run and blocked again. Stops that are farther apart never wait.
const (
	minGracePeriod = 100 * time.Microsecond
	maxGracePeriod = 2 * time.Millisecond
)

// startGracePeriod is called at the end of a stop that began at start.
func (s *pause) startGracePeriod(start time.Time) {
	now := time.Now()
	s.graceEnd = now.Add(min(max(now.Sub(start), minGracePeriod), maxGracePeriod))
}

// awaitGracePeriod returns when the next stop may begin.
func (s *pause) awaitGracePeriod() {
	const pollInterval = 20 * time.Microsecond // time.Sleep may round this up to a millisecond
	for s.delayedCount.Load() > 0 && time.Now().Before(s.graceEnd) {
		runtime.Gosched()
		_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(pollInterval))), nil) // the loop repeats after EINTR
	}
}

// leaveGracePeriod tells the stop that has delayed m, if any, that m no longer needs processor time.
func (m *Mutator) leaveGracePeriod() {
	if m.delayedBy != nil {
		m.delayedBy.delayedCount.Add(-1)
		m.delayedBy = nil
	}
}
