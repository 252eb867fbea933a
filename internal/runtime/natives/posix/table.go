package posix

import "sync"

// Table numbers Go values for Java, which keeps a long where C would have a pointer.
// The zero value is ready.
type Table[T any] struct {
	mu     sync.Mutex
	last   int64
	values map[int64]T
}

// Add returns a number for v, never 0.
func (t *Table[T]) Add(v T) int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.values == nil {
		t.values = map[int64]T{}
	}
	t.last++
	t.values[t.last] = v
	return t.last
}

// Get returns the value of a number.
func (t *Table[T]) Get(id int64) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.values[id]
}

// Remove returns the value of a number, and removes the entry.
func (t *Table[T]) Remove(id int64) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	v := t.values[id]
	delete(t.values, id)
	return v
}
