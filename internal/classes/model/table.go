package model

import "sync/atomic"

// Table attaches a *T to each id of a class or method. Packages keep what only
// they need to know in one, rather than in the model. It is safe for concurrent
// use, and reading takes no lock.
//
// It is a tree of three small levels, since a short run uses few ids, far apart.
type Table[ID ~uint32, T any] struct {
	root node[node[node[T]]] // 2^24 ids, more than the metadata space can hold
}

// A node takes one byte of an id.
type node[T any] [256]atomic.Pointer[T]

// Get returns the value of id, or nil.
func (t *Table[ID, T]) Get(id ID) *T {
	if middle := t.root[id>>16].Load(); middle != nil {
		if leaf := middle[uint8(id>>8)].Load(); leaf != nil {
			return leaf[uint8(id)].Load()
		}
	}
	return nil
}

// Set replaces the value of id.
func (t *Table[ID, T]) Set(id ID, v *T) { t.slot(id).Store(v) }

// SetIfAbsent gives id the value v unless it has one, and returns the one it has.
func (t *Table[ID, T]) SetIfAbsent(id ID, v *T) *T {
	slot := t.slot(id)
	slot.CompareAndSwap(nil, v)
	return slot.Load()
}

func (t *Table[ID, T]) slot(id ID) *atomic.Pointer[T] {
	middle := loadOrCreate(&t.root[id>>16])
	return &loadOrCreate(&middle[uint8(id>>8)])[uint8(id)]
}

func loadOrCreate[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(T))
	}
	return p.Load()
}

// GetOrCreate returns the value of id, which is a new zero value if it had none.
func (t *Table[ID, T]) GetOrCreate(id ID) *T {
	if v := t.Get(id); v != nil {
		return v
	}
	return t.SetIfAbsent(id, new(T))
}

// Delete removes the value of id, if it has one.
func (t *Table[ID, T]) Delete(id ID) {
	if t.Get(id) != nil {
		t.Set(id, nil)
	}
}
