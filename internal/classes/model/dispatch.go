package model

import (
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Selector returns what a virtual or interface call of m, named through the type
// via, dispatches on. The verifier does not check interface types, so a
// selector also says which interface the receiver must implement.
func (r *Registry) Selector(via *Class, m *Method) (mem.Addr, error) {
	if !via.IsInterface() || via == m.Class && m.Dispatch() == layout.DispatchByLookup {
		return m.Record, nil
	}
	via.mu.Lock()
	defer via.mu.Unlock()
	if s, ok := via.selectors[m]; ok {
		return s, nil
	}
	s, err := r.AllocFor(via, layout.MethodSize)
	if err != nil {
		return 0, err
	}
	(s + layout.MethodID).SetU32(uint32(m.ID))
	*(s + layout.MethodDispatch).At[int32]() = layout.DispatchByLookup
	(s + layout.MethodReceiver).SetLow(via.Table)
	if via.selectors == nil {
		via.selectors = map[*Method]mem.Addr{}
	}
	via.selectors[m] = s
	return s, nil
}

// Dispatch returns the method that a selector leads to on an instance of c.
func (r *Registry) Dispatch(c *Class, selector mem.Addr) (*Method, error) {
	if *(selector + layout.MethodDispatch).At[int32]() != layout.DispatchByLookup {
		return c.Select(r.MethodAt(selector))
	}
	if known := c.findInLookupCache(selector); known != 0 {
		return r.MethodAt(known), nil
	}
	if required := r.ClassAt((selector + layout.MethodReceiver).Low()); !c.IsSubtypeOf(required) {
		return nil, Errorf(IncompatibleClassChangeError, "Class %s does not implement the requested interface %s", c, required)
	}
	m, err := c.Select(r.MethodAt(selector))
	if err == nil {
		r.addToLookupCache(c, selector, m.Record)
	}
	return m, err
}

// CheckAndCacheSubtype returns c.IsSubtypeOf(super), and stores the result in the lookup cache of c
// for generated code.
func (r *Registry) CheckAndCacheSubtype(c, super *Class) bool {
	is, result := c.IsSubtypeOf(super), mem.Addr(layout.SubtypeNo)
	if is {
		result = layout.SubtypeYes
	}
	r.addToLookupCache(c, super.Table, result)
	return is
}

// A lookupCache has the address of the entries in its low 32 bits, and the offset mask in its high 32
// bits.
type lookupCache uint64

func (c *Class) loadLookupCache() lookupCache {
	return lookupCache((c.Table + layout.ClassLookupCache).Atomic64().Load())
}

func (a lookupCache) start() mem.Addr { return mem.Addr(uint32(a)) }
func (a lookupCache) size() int       { return int(a>>32) + layout.LookupEntrySize }

// probe returns the entry that holds key, or the empty one where it belongs.
func (a lookupCache) probe(key mem.Addr) mem.Addr {
	for at := uint32(key) * layout.LookupHashMultiplier >> layout.LookupHashShift; ; at += layout.LookupEntrySize {
		if entry := a.start() + mem.Addr(at&uint32(a>>32)); entry.Low() == key || entry.Low() == 0 {
			return entry
		}
	}
}

func (c *Class) findInLookupCache(key mem.Addr) mem.Addr {
	if entry := c.loadLookupCache().probe(key).Atomic64().Load(); uint32(entry) == uint32(key) {
		return mem.Addr(entry >> 32)
	}
	return 0
}

// addToLookupCache maps key to value in the lookup cache of c, and keeps the cache at most half full.
// Readers take no lock: an entry is written in one store, and a replaced cache stays valid.
func (r *Registry) addToLookupCache(c *Class, key, value mem.Addr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	cache := c.loadLookupCache()
	if 2*(c.lookupEntryCount+1)*layout.LookupEntrySize > cache.size() {
		size := max(2*cache.size(), 8*layout.LookupEntrySize)
		start, err := r.AllocFor(c, size)
		if err != nil {
			return
		}
		grown := lookupCache(size-layout.LookupEntrySize)<<32 | lookupCache(start)
		for entry := cache.start(); entry < cache.start().Plus(cache.size()); entry += layout.LookupEntrySize {
			if entry.Low() != 0 {
				grown.probe(entry.Low()).SetU64(entry.U64())
			}
		}
		cache = grown
		(c.Table + layout.ClassLookupCache).Atomic64().Store(uint64(cache))
	}
	if entry := cache.probe(key); entry.Low() == 0 {
		entry.Atomic64().Store(uint64(value)<<32 | uint64(key))
		c.lookupEntryCount++
	}
}
