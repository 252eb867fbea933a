package rt

import (
	"sync"
	"time"

	"gvm/internal/memory/gc"
)

// A CollectionLog holds the statistics of all collections so far. It is safe for concurrent use.
type CollectionLog struct {
	mu          sync.Mutex
	young, full CollectorStats
	history     History
	pending     condition
	observer    func(CollectorStats)
}

// CollectorStats counts the collections of one kind.
type CollectorStats struct {
	Count     int
	Time      time.Duration
	Last      gc.Result
	LastEnd   time.Time
	LastCause string
}

// SetObserver has observer called after each collection, with the totals of its kind.
// The world is stopped then, so observer must not block. Nil removes it.
func (c *CollectionLog) SetObserver(observer func(CollectorStats)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.observer = observer
}

// GetTotals returns the totals of young and of full collections.
func (c *CollectionLog) GetTotals() (young, full CollectorStats) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.young, c.full
}

// History summarizes past collections.
type History struct {
	PeakUsed        int // the largest heap usage at the start of a collection, in bytes
	LastSurvived    int // bytes
	UnloadedClasses int
}

// GetHistory returns the summary of past collections.
func (c *CollectionLog) GetHistory() History {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.history
}

// ResetPeakUsed sets History.PeakUsed to 0.
func (c *CollectionLog) ResetPeakUsed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.history.PeakUsed = 0
}

func (c *CollectionLog) recordUnloaded(classCount int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.history.UnloadedClasses += classCount
}

// record adds a collection to the totals, and returns its id, which counts from 0.
// If hasPendingReferences, it wakes the thread in AwaitPendingReferences.
func (c *CollectionLog) record(result gc.Result, explicit, hasPendingReferences bool) (id int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := &c.young
	if result.Full {
		stats = &c.full
	}
	stats.Count++
	stats.Time += result.Pause
	stats.Last, stats.LastEnd, stats.LastCause = result, time.Now(), describeCause(explicit)
	if c.observer != nil {
		c.observer(*stats)
	}
	c.history.PeakUsed, c.history.LastSurvived = max(c.history.PeakUsed, result.Before), result.After
	if hasPendingReferences {
		c.pending.broadcast()
	}
	return c.young.Count + c.full.Count - 1
}
