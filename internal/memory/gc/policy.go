package gc

import (
	"time"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Kind selects what a collection covers.
type Kind uint8

const (
	Young           Kind = iota // the young generation, or everything if that is due
	Full                        // everything
	FullClearSoft               // everything, and clear soft references
	ShiftReferences             // everything, and then let the heap grow past maxUnshiftedSize
)

// Result describes a finished collection.
type Result struct {
	Full          bool
	Before, After int // bytes in use
	Pause         time.Duration
	Unloaded      []heap.Group
}

// Collect runs a collection. The world must be stopped, and every allocation
// buffer retired.
func (h *Heap) Collect(kind Kind, roots Roots) Result {
	h.mu.Lock()
	defer h.mu.Unlock()
	start := time.Now()
	r := Result{Before: h.used(), Full: kind != Young || h.isFullCollectionDue()}
	h.zeroedStart = max(h.zeroedStart, h.old.top)
	if h.config.Poison {
		h.to.Protect(false)
	}
	if r.Full {
		r.Unloaded = h.compact(roots, kind)
		h.live = h.old.used()
		h.updateFullThreshold()
	} else {
		h.scavenge(roots)
	}
	h.zeroedStart = max(h.zeroedStart, h.old.top)
	if kind == ShiftReferences {
		h.enableShiftedReferences()
	}
	h.resetEden()
	end := time.Now()
	r.After, r.Pause = h.used(), end.Sub(start)
	if r.Full {
		h.releaseOld()
	} else {
		h.resizeYoung(r.Pause, start.Sub(h.lastEnd))
	}
	h.lastEnd = end
	return r
}

func (h *Heap) isFullCollectionDue() bool {
	isLowOnSpace := h.config.Max-h.old.used()-h.from.used() < min(h.edenSize, h.config.Max/8)
	return h.old.used() > h.fullThreshold || isLowOnSpace
}

// chooseWorkerCount returns the number of workers for a young collection. More than one is worthwhile
// only after a long pause, and needs spare capacity for the gaps between their buffers.
func (h *Heap) chooseWorkerCount() int {
	const maxWorkers = 8
	if h.config.Max-h.old.used() < 2*(h.edenUsed()+h.from.used()+maxWorkers*mem.MB) || h.lastPause < time.Millisecond && !h.config.Poison {
		return 1
	}
	return min(max(h.config.Workers, 1), maxWorkers)
}

// updateFullThreshold lets old double between full collections, which keeps their cost per
// promoted byte constant.
func (h *Heap) updateFullThreshold() {
	h.fullThreshold = max(minFullThreshold, h.config.Initial, 2*h.old.used())
}

// releaseOld returns the pages that old will not need before the next full collection.
func (h *Heap) releaseOld() {
	if retainedEnd := mem.AlignUp(h.old.Start.Plus(h.fullThreshold), mem.HugePage); retainedEnd < h.zeroedStart {
		mem.Region{Start: retainedEnd, End: mem.AlignUp(h.zeroedStart, mem.HugePage)}.Release()
		h.zeroedStart = retainedEnd
	}
}

// resizeYoung keeps eden small, and so in the cache, unless collecting it takes a
// noticeable share of the time; one long pause is not enough to tell. Objects that
// survive in bulk are tenured early rather than copied again and again.
func (h *Heap) resizeYoung(pause, sinceLast time.Duration) {
	const cacheResidentSize = 16 * mem.MB
	maxPauseRatio := 0.03
	if h.edenSize >= cacheResidentSize {
		maxPauseRatio = 0.08
	}
	pauseRatio := float64(pause) / float64(pause+sinceLast)
	switch {
	case h.config.Poison || h.config.Young > 0:
	case pauseRatio > maxPauseRatio && h.lastPauseRatio > maxPauseRatio || pauseRatio > 0.3 && pause > 2*time.Millisecond:
		h.edenSize, pauseRatio = min(2*h.edenSize, h.eden.Size()), pauseRatio/2
	case max(pauseRatio, h.lastPauseRatio) < maxPauseRatio/8 && h.edenSize > max(cacheResidentSize, h.config.Initial/3):
		h.edenSize, pauseRatio = mem.AlignUp(h.edenSize/2, mem.HugePage), pauseRatio*2
	}
	h.lastPauseRatio, h.lastPause = pauseRatio, pause
	if h.from.used() > h.edenSize/8 {
		h.tenureAge = max(h.tenureAge/2, 1)
	} else {
		h.tenureAge = min(h.tenureAge+1, maxAge)
	}
}

const maxAge = layout.MarkAgeMask >> layout.MarkAgeShift

// resetEden empties eden. When poisoning, it moves on to fresh addresses and protects the vacated
// ones, so that a stale reference faults at its first use.
func (h *Heap) resetEden() {
	if h.config.Poison {
		h.eden.Protect(true)
		h.to.Protect(true)
		h.edenStart = mem.AlignUp(h.eden.top, layout.NullPage)
		if h.edenStart.Plus(h.edenSize+layout.NullPage) > h.eden.End {
			h.edenStart = h.eden.Start
		}
		mem.Region{Start: h.edenStart, End: h.edenStart.Plus(h.edenSize + layout.NullPage)}.Protect(false)
	}
	h.eden.top = h.edenStart
}
