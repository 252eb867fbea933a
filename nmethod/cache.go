package nmethod

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"gvm/dependencies"
	"gvm/internal/classes/model"
	"gvm/internal/memory/mem"
)

// CodeAlign is the alignment, and the granule, of code.
const CodeAlign = 64

// Cache is the memory that code runs from. It is mapped twice, so that
// no page is both writable and executable.
type Cache struct {
	mem.Region
	writable []byte

	mu    sync.Mutex
	free  freeList
	byID  map[dependencies.Dependent]*Nmethod
	stubs []Stub

	// Find takes no lock. firstGranules maps each granule to the first granule of the nmethod
	// that contains it, and byFirstGranule maps that to the nmethod.
	firstGranules  []atomic.Uint32
	byFirstGranule model.Table[granule, Nmethod]
}

// A granule is the index, from 1, of a block of CodeAlign bytes in the cache.
type granule uint32

func (c *Cache) granuleAt(pc mem.Addr) granule { return granule((pc-c.Start)/CodeAlign + 1) }

// NewCache maps size bytes of code at the start of reserved.
func NewCache(reserved mem.Region, size int, mapping Mapping) (*Cache, error) {
	size = mem.AlignUp(min(size, reserved.Size()), unix.Getpagesize())
	c := &Cache{Region: reserved.Cut(size), byID: map[dependencies.Dependent]*Nmethod{}}
	var err error
	c.writable, err = mapping(c.Region)
	if err != nil {
		return nil, fmt.Errorf("could not map the code cache: %w", err)
	}
	firstGranules, err := mem.Map(int(c.granuleAt(c.End)) * 4)
	if err != nil {
		return nil, err
	}
	c.firstGranules, c.free = mem.Atomics(firstGranules), freeList{c.Region}
	return c, nil
}

// Code is machine code that has no address yet. Finish returns its bytes for the address base.
type Code interface {
	Len() int
	Finish(base uintptr) []byte
}

// Write copies code into the cache. It returns false if no free block is large enough.
func (c *Cache) Write(code Code) (mem.Region, bool) {
	size := mem.AlignUp(code.Len(), CodeAlign)
	c.mu.Lock()
	r, ok := c.free.allocate(size)
	c.mu.Unlock()
	if ok {
		r.End = r.Start.Plus(copy(c.writable[r.Start-c.Start:], code.Finish(uintptr(r.Start))))
	}
	return r, ok
}

// A Stub is code that belongs to no method, and is never freed.
type Stub struct {
	Name string
	Code mem.Region
}

// WriteStub is Write for a stub.
func (c *Cache) WriteStub(name string, code Code) (mem.Addr, bool) {
	r, ok := c.Write(code)
	if ok {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.stubs = append(c.stubs, Stub{name, r})
	}
	return r.Start, ok
}

// Stubs returns the stubs that have been written.
func (c *Cache) Stubs() []Stub {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.stubs)
}

// Add registers n, whose code has been written, for Find and ByID.
func (c *Cache) Add(n *Nmethod) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byID[n.ID] = n
	first := c.granuleAt(n.Code.Start)
	c.byFirstGranule.Set(first, n)
	c.setFirstGranule(n.Code, first)
}

// Free releases the code of n, which must have no frame. Every processor must execute a
// serializing instruction before that memory is executed again: see mem.SyncCores.
func (c *Cache) Free(n *Nmethod) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byID, n.ID)
	c.setFirstGranule(n.Code, 0)
	c.byFirstGranule.Set(c.granuleAt(n.Code.Start), nil)
	c.free.release(mem.Region{Start: n.Code.Start, End: mem.AlignUp(n.Code.End, CodeAlign)})
}

func (c *Cache) setFirstGranule(code mem.Region, first granule) {
	for a := code.Start; a < code.End; a += CodeAlign {
		c.firstGranules[c.granuleAt(a)].Store(uint32(first))
	}
}

// Find returns the nmethod whose code holds pc, or nil.
func (c *Cache) Find(pc mem.Addr) *Nmethod {
	if !c.Contains(pc) {
		return nil
	}
	return c.byFirstGranule.Get(granule(c.firstGranules[c.granuleAt(pc)].Load()))
}

// ByID returns an nmethod that has not been freed, or nil.
func (c *Cache) ByID(id dependencies.Dependent) *Nmethod {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byID[id]
}

// All returns the nmethods that have not been freed, oldest first.
func (c *Cache) All() []*Nmethod {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.byID), func(a, b *Nmethod) int { return cmp.Compare(a.ID, b.ID) })
}
