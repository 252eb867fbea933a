package heap

import (
	"slices"
	"sync"

	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// A Group identifies global handles with a common lifetime: those of a class loader, or of a hidden
// class. A group is live while the collector finds an instance of one of its classes, its loader, a
// mirror, or a frame of one of its methods.
type Group uint32

const (
	Strong Group = iota // lives forever
	Weak                // each global handle is cleared when its object dies
	freeGroup
	firstGroup
)

// GlobalHandles are the references held from outside the heap: static fields, mirrors,
// resolved constants, and the constants of compiled code. A global handle never moves, so
// code names it by address and never needs patching.
type GlobalHandles struct {
	mu         sync.Mutex
	region     mem.Region
	groups     []Group // of each global handle in use
	free       []Handle
	next       Group
	freeGroups []Group // below next, and not in use
}

// NewGlobalHandles keeps its global handles in region.
func NewGlobalHandles(region mem.Region) *GlobalHandles {
	return &GlobalHandles{region: region, next: firstGroup}
}

// NewGroup returns an empty group.
func (c *GlobalHandles) NewGroup() Group {
	c.mu.Lock()
	defer c.mu.Unlock()
	if n := len(c.freeGroups); n > 0 {
		g := c.freeGroups[n-1]
		c.freeGroups = c.freeGroups[:n-1]
		return g
	}
	c.next++
	return c.next - 1
}

// FreeGroups lets the numbers of dead groups be used again.
func (c *GlobalHandles) FreeGroups(dead []Group) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.freeGroups = append(c.freeGroups, dead...)
	slices.Sort(c.freeGroups)
	c.freeGroups = slices.Compact(c.freeGroups) // a group that gets a handle after its death is reported dead again
}

// FreeEmptyGroup lets the number of a group that has no global handles be used again.
func (c *GlobalHandles) FreeEmptyGroup(g Group) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.freeGroups = append(c.freeGroups, g)
}

// New returns a global handle in group g that holds r.
func (c *GlobalHandles) New(g Group, r Ref) Handle {
	c.mu.Lock()
	defer c.mu.Unlock()
	var h Handle
	if n := len(c.free); n > 0 {
		h, c.free = c.free[n-1], c.free[:n-1]
		c.groups[c.getIndex(h)] = g
	} else {
		h = c.getHandle(len(c.groups))
		if !c.region.Contains(mem.Addr(h)) {
			panic("heap: out of global handles")
		}
		c.groups = append(c.groups, g)
	}
	h.Set(r)
	return h
}

// CountFree returns how many more handles can be created. New panics if there are none, so a caller
// that creates an unbounded number checks first.
func (c *GlobalHandles) CountFree() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.region.Size()/layout.RefSize - len(c.groups) + len(c.free)
}

// Move puts a global handle in another group.
func (c *GlobalHandles) Move(h Handle, g Group) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.groups[c.getIndex(h)] = g
}

// Free clears h and makes it available for reuse.
func (c *GlobalHandles) Free(h Handle) {
	c.mu.Lock()
	defer c.mu.Unlock()
	h.Set(0)
	c.groups[c.getIndex(h)] = freeGroup
	c.free = append(c.free, h)
}

// Each visits the global handles in use. The world must be stopped.
func (c *GlobalHandles) Each(visit func(Handle, Group)) {
	for i, g := range c.groups {
		if g != freeGroup {
			visit(c.getHandle(i), g)
		}
	}
}

// GetUsedRegion is the memory that holds all global handles in use; free ones hold null.
func (c *GlobalHandles) GetUsedRegion() mem.Region {
	return mem.Region{Start: c.region.Start, End: mem.Addr(c.getHandle(len(c.groups)))}
}

// GroupCount is an exclusive upper bound of all group numbers.
func (c *GlobalHandles) GroupCount() int { return int(c.next) }

func (c *GlobalHandles) getHandle(i int) Handle {
	return Handle(c.region.Start.Plus(i * layout.RefSize))
}
func (c *GlobalHandles) getIndex(h Handle) int {
	return int(mem.Addr(h)-c.region.Start) / layout.RefSize
}
