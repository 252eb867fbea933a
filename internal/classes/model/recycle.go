package model

import (
	"sync"

	"gvm/classfile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
)

// freeIDs holds the ids of unloaded and discarded classes and of their methods, for reuse.
type freeIDs struct {
	mu      sync.Mutex
	classes []ClassID
	methods []MethodID
}

func pop[T any](mu *sync.Mutex, list *[]T) (last T, ok bool) {
	mu.Lock()
	defer mu.Unlock()
	if n := len(*list); n > 0 {
		last, *list, ok = (*list)[n-1], (*list)[:n-1], true
	}
	return last, ok
}

func (r *Registry) newClassID() ClassID {
	if id, ok := pop(&r.freeIDs.mu, &r.freeIDs.classes); ok {
		return id
	}
	return ClassID(r.lastClass.Add(1))
}

func (r *Registry) newMethodID() MethodID {
	if id, ok := pop(&r.freeIDs.mu, &r.freeIDs.methods); ok {
		return id
	}
	return MethodID(r.lastMethod.Add(1))
}

// IsUnloadable reports whether c can be unloaded.
func (c *Class) IsUnloadable() bool { return c.Group != heap.Strong }

// IsUnloaded reports whether c has been unloaded.
func (c *Class) IsUnloaded() bool { return c.unloaded.Load() }

// AllocFor returns zeroed metadata that lasts as long as c.
func (r *Registry) AllocFor(c *Class, size int) (mem.Addr, error) {
	block, ok := r.Metadata.Alloc(size)
	if !ok {
		return 0, ErrNoMetadata
	}
	if c.IsUnloadable() || !c.IsInHierarchy() { // a class that is not in the hierarchy may still be discarded
		r.recordOwner(c, block)
	}
	r.AddFootprint(c, block.Size())
	return block.Start, nil
}

func (r *Registry) recordOwner(c *Class, block mem.Region) {
	r.freeIDs.mu.Lock()
	defer r.freeIDs.mu.Unlock()
	if last := len(c.metadataBlocks) - 1; last >= 0 && c.metadataBlocks[last].End == block.Start {
		c.metadataBlocks[last].End = block.End
	} else {
		c.metadataBlocks = append(c.metadataBlocks, block)
	}
}

// Discard undoes Add, or as much of it as has been done, for a class whose definition has
// failed. No loader, code or reachable object may refer to c.
func (r *Registry) Discard(c *Class) {
	r.Remove(c)
	r.free(c)
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() && f.Kind == classfile.Reference && f.Offset != 0 {
			r.GlobalHandles.Free(heap.Handle(f.Offset))
		}
	}
	if c.Mirror != heap.Null {
		r.GlobalHandles.Free(c.Mirror)
	}
	c.ID, c.Table, c.Mirror, c.Fields, c.Methods = 0, 0, heap.Null, nil, nil
	c.unloaded.Store(false)
}

// Recycle frees the metadata and ids of the dead classes for reuse. The world
// must be stopped, and no code or profile may name the classes any more.
func (r *Registry) Recycle(dead []*Class) {
	// Lookup caches are keyed by addresses that are about to be reused. They refill on demand.
	for c := range r.EachMaterializedClass {
		c.mu.Lock()
		if cache := c.loadLookupCache(); c.lookupEntryCount > 0 {
			mem.Clear(cache.start(), cache.size())
			c.lookupEntryCount = 0
		}
		c.mu.Unlock()
	}
	for _, c := range dead {
		r.free(c)
	}
}

// free makes the metadata and the ids of c available again.
func (r *Registry) free(c *Class) {
	s := &r.freeIDs
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, block := range c.metadataBlocks {
		if r.Poison {
			block.Poison()
		}
		r.Metadata.Free(block)
	}
	c.metadataBlocks = nil
	r.footprint.Add(-c.footprint.Swap(0)) // a compiler may have allocated for c since Remove
	if c.ID != 0 {
		s.classes = append(s.classes, c.ID)
	}
	for m := range c.EachMethodVersion {
		if m.ID != 0 {
			s.methods = append(s.methods, m.ID)
		}
	}
}
