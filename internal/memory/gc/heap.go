// Package gc allocates and collects the Java heap. The collector is precise,
// moving and generational, and runs while the world is stopped.
//
//	| old ................. | eden ..... | survivor | survivor |
//
// Threads allocate from buffers cut out of eden. A young collection copies what
// lives there to a survivor space, or to old once it has aged; dirty cards say
// which old objects may refer to young ones. A full collection marks everything
// and slides it to the bottom of old.
//
// Invariant: old, eden and the survivors together never hold more than the
// maximum heap size, and old's address range is that large, so neither kind of
// collection can run out of space. Instances are always allocated in eden.
package gc

import (
	"sync"
	"time"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

const (
	minEden          = 1 * mem.MB // space for the largest instance
	initialEden      = 4 * mem.MB
	minFullThreshold = 32 * mem.MB
)

// Config sizes the heap, in bytes. Zero leaves Initial and Young to the collector.
type Config struct {
	Max, Initial, Young int
	Workers             int  // the most that a young collection may use
	Poison              bool // make vacated space fault, to catch a stale reference
}

func (c Config) maxEden() int {
	size := min(c.Max/3, max(128*mem.MB, c.Max/16))
	if c.Young > 0 {
		size = min(c.Young*3/4, c.Max/2, 768*mem.MB)
	}
	return mem.AlignUp(max(size, minEden), 2*mem.HugePage)
}

func (c Config) oldSpan() int { return mem.AlignUp(c.Max, mem.HugePage) }

// Span is the address range that the heap needs.
func (c Config) Span() int { return c.oldSpan() + 2*c.maxEden() }

// Roots is the collector's view of the stopped threads.
type Roots interface {
	// EachRoot visits the address of every reference that a thread holds.
	EachRoot(visit func(slot mem.Addr))
	// EachActiveGroup visits the group of every method that has a frame, and of every scalar-replaced object.
	EachActiveGroup(visit func(heap.Group))
	// EachActiveConstant visits the weak global handles that hold the values of variables of compiled frames.
	EachActiveConstant(visit func(heap.Handle))
}

// A space is filled from its start.
type space struct {
	mem.Region
	top mem.Addr
}

func newSpace(r mem.Region) space { return space{r, r.Start} }
func (s *space) used() int        { return int(s.top - s.Start) }

// Heap is the Java heap.
type Heap struct {
	GlobalHandles *heap.GlobalHandles
	References    References

	config    Config // as it is now
	maxConfig Config
	space     layout.Space

	mu           sync.Mutex // guards allocation
	refillMu     sync.Mutex // guards the tops of the spaces while workers copy
	old          space
	eden         space
	from, to     space
	edenStart    mem.Addr // moves only when poisoning
	edenSize     int      // the target size; the heap's limit may allow less
	zeroedStart  mem.Addr // old is still zero from here on
	objectStarts []uint32 // for each card of old, the word at which the object that covers its first byte starts
	live         int      // bytes live after the last full collection

	tenureAge      uint32
	fullThreshold  int // a full collection is due when old holds this much
	lastEnd        time.Time
	lastPause      time.Duration // of the last young collection
	lastPauseRatio float64       // the last young pause as a fraction of elapsed time
}

// New makes a heap in s, which must have been reserved for c.Span().
func New(s *layout.Space, c Config) (*Heap, error) {
	heap.SetAddressSpace(s)
	cardCount := c.oldSpan()>>layout.CardShift + 1
	objectStarts, err := mem.Map(cardCount * layout.RefSize)
	if err != nil {
		return nil, err
	}
	h := &Heap{
		GlobalHandles: heap.NewGlobalHandles(s.GlobalHandles), config: c, maxConfig: c, space: *s,
		objectStarts: objectStarts.Start.Slice[uint32](cardCount),
		tenureAge:    maxAge, fullThreshold: max(minFullThreshold, c.Initial), lastEnd: time.Now(),
	}
	if s.Shift == 0 {
		h.config = c.LimitToUnshifted()
	}
	h.edenSize = min(max(initialEden, c.Initial/3, c.Young), h.config.maxEden())
	h.old.top, h.zeroedStart = s.Heap.Start, s.Heap.Start
	h.partitionSpaces()
	h.References.pending = h.GlobalHandles.New(heap.Strong, 0)
	return h, nil
}

// partitionSpaces divides the address range among the spaces.
func (h *Heap) partitionSpaces() {
	rest, c := h.space.Heap, h.config
	h.old.Region, h.eden = rest.Cut(c.oldSpan()), newSpace(rest.Cut(c.maxEden()))
	h.from, h.to = newSpace(rest.Cut(c.maxEden()/2)), newSpace(rest.Cut(c.maxEden()/2))
	h.edenStart = h.eden.Start
	// A short program stays within the first small pages of each space, and so stays small.
	for _, s := range []space{h.old, h.eden, h.from, h.to} {
		mem.Region{Start: s.Start + mem.HugePage, End: s.End}.PreferHugePages()
	}
}

func (h *Heap) edenUsed() int { return int(h.eden.top - h.edenStart) }
func (h *Heap) used() int     { return h.old.used() + h.from.used() + h.edenUsed() }

// Usage returns the bytes in use, the bytes the heap may fill before it collects
// or grows, and its limit.
func (h *Heap) Usage() (used, capacity, limit int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.used(), min(max(h.fullThreshold+h.edenSize, h.used()), h.config.Max), h.maxConfig.Max
}

// IsLarge reports whether an array of this size is allocated directly in old.
func (h *Heap) IsLarge(size int) bool { return size > max(minEden, h.edenSize/2) }

// AllocateYoung returns at least atLeast and at most atMost zeroed bytes of eden,
// or false if a collection must come first.
func (h *Heap) AllocateYoung(atLeast, atMost int) (mem.Region, bool) {
	r, ok := h.reserveYoung(atLeast, atMost)
	mem.Clear(r.Start, r.Size())
	return r, ok
}

func (h *Heap) reserveYoung(atLeast, atMost int) (mem.Region, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	size := min(atMost, h.edenSize-h.edenUsed(), h.config.Max-h.used()) &^ (layout.ObjectAlign - 1)
	if size < atLeast {
		return mem.Region{}, false
	}
	r := mem.Region{Start: h.eden.top, End: h.eden.top.Plus(size)}
	h.eden.top = r.End
	return r, true
}

// AllocateUncleared returns size bytes for one object, in old if that IsLarge, or 0 if a
// collection must come first. Right after a full one, only the heap's limit can reject.
// The caller must clear the first dirtySize bytes; the rest are zero.
func (h *Heap) AllocateUncleared(size int, justCollected bool) (a mem.Addr, dirtySize int) {
	if !h.IsLarge(size) {
		r, _ := h.reserveYoung(size, size)
		return r.Start, r.Size()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.used()+size > h.config.Max || !justCollected && h.old.used()+size > h.fullThreshold {
		return 0, 0
	}
	a = h.old.top
	h.extendOld(size)
	if justCollected {
		h.updateFullThreshold()
	}
	return a, min(size, int(max(h.zeroedStart, a)-a))
}

// extendOld adds an object to old.
func (h *Heap) extendOld(size int) {
	h.recordObjectStart(h.old.top, size)
	h.old.top = h.old.top.Plus(size)
}

// recordObjectStart records start in objectStarts for each card whose first byte lies in the object.
func (h *Heap) recordObjectStart(start mem.Addr, size int) {
	for card := mem.AlignUp(start, layout.CardSize); card < start.Plus(size); card += layout.CardSize {
		h.objectStarts[(card-h.old.Start)>>layout.CardShift] = uint32((start - h.old.Start) / layout.ObjectAlign)
	}
}

// EachOld visits the objects of old. No thread may have run since the last collection,
// which must have been a full one: then they are all there are, and have no gaps between them.
func (h *Heap) EachOld(visit func(heap.Ref) bool) {
	for a := h.old.Start; a < h.old.top && visit(heap.RefTo(a)); {
		a = a.Plus(heap.SizeOf(a, heap.RefTo(a).Table()))
	}
}

// GetLiveSize returns the bytes that the last full collection left.
func (h *Heap) GetLiveSize() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.live
}

// IsNearlyFull reports whether even a few small objects might not fit.
func (h *Heap) IsNearlyFull() bool {
	used, _, limit := h.Usage()
	return limit-used < 64*mem.KB
}
