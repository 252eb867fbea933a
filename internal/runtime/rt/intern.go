package rt

import (
	"hash/maphash"
	"sync"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/startup/archive"
)

// internTable holds its strings weakly. It keeps no copy of their content, so its size
// outside the Java heap is a few words for each, however long they are.
type internTable struct {
	mu       sync.Mutex
	entries  []internEntry // a hash table with linear probing; its length is 0 or a power of two
	count    int
	archived archive.Index[stringContent, heap.Handle] // these are held strongly
}

type internEntry struct {
	hash   uint32
	handle uint32 // a heap.Handle, since global handles are in the low address space; 0 in an empty entry
}

func (e internEntry) getHandle() heap.Handle { return heap.Handle(e.handle) }

var internSeed = maphash.MakeSeed()

// intern returns the interned String with that content. If there is none, s becomes it, unless s is null.
func (it *internTable) intern(k *Known, handles *heap.GlobalHandles, content stringContent, s heap.Ref) heap.Ref {
	hash := uint32(maphash.String(internSeed, string(content)))
	it.mu.Lock()
	defer it.mu.Unlock()
	handle := it.find(k, hash, content)
	if handle == heap.Null {
		handle = it.archived.Find(content)
	}
	if handle == heap.Null && s != 0 {
		if 4*it.count >= 3*len(it.entries) {
			it.rehash()
		}
		handle = handles.New(heap.Weak, s)
		it.insert(internEntry{hash, uint32(handle)})
		it.count++
	}
	return handle.Ref()
}

func (it *internTable) find(k *Known, hash uint32, content stringContent) heap.Handle {
	mask := len(it.entries) - 1
	for i := int(hash) & mask; it.count > 0 && it.entries[i].handle != 0; i = (i + 1) & mask {
		if e := it.entries[i]; e.hash == hash && k.hasContent(e.getHandle().Ref(), content) {
			return e.getHandle()
		}
	}
	return heap.Null
}

func (it *internTable) insert(e internEntry) {
	mask := len(it.entries) - 1
	i := int(e.hash) & mask
	for it.entries[i].handle != 0 {
		i = (i + 1) & mask
	}
	it.entries[i] = e
}

// rehash moves the entries to a new table, which is at most half full.
func (it *internTable) rehash() {
	entries, length := it.entries, 1024
	for length < 2*it.count {
		length *= 2
	}
	it.entries = make([]internEntry, length)
	for _, e := range entries {
		if e.handle != 0 {
			it.insert(e)
		}
	}
}

// sweep removes the strings that a full collection has found dead. The world must be stopped.
func (it *internTable) sweep(handles *heap.GlobalHandles) {
	oldCount := it.count
	for i, e := range it.entries {
		if e.handle != 0 && e.getHandle().Ref() == 0 {
			handles.Free(e.getHandle())
			it.entries[i] = internEntry{}
			it.count--
		}
	}
	if it.count < oldCount {
		it.rehash()
	}
}

// buildIndex returns the global handles of the strings that are not yet archived, by content.
func (it *internTable) buildIndex(k *Known) archive.Index[stringContent, heap.Handle] {
	handles := map[stringContent]heap.Handle{}
	for _, e := range it.entries {
		if e.handle != 0 {
			handles[k.copyContent(e.getHandle().Ref())] = e.getHandle()
		}
	}
	return archive.IndexOf(handles)
}

// reservedHandleCount is the number of global handles that String.intern leaves free for classes and
// their constants.
const reservedHandleCount = 1 << 20

// Intern is String.intern.
func (access StringAccessor) Intern(s heap.Handle) (heap.Handle, error) {
	t := access.thread
	content, handles := t.VM.Known.copyContent(s.Ref()), t.VM.Heap.GlobalHandles
	if handles.CountFree() < reservedHandleCount && t.VM.interned.intern(&t.VM.Known, t.VM.Heap.GlobalHandles, content, 0) == 0 {
		t.GC.Collect()
		if handles.CountFree() < 2*reservedHandleCount { // with fewer, each further string would start a collection
			return heap.Null, model.ErrNoGlobalHandles
		}
	}
	return t.Handle(t.VM.interned.intern(&t.VM.Known, t.VM.Heap.GlobalHandles, content, s.Ref())), nil
}

// InternSymbol returns the interned String of modified UTF-8.
func (access StringAccessor) InternSymbol(s string) (heap.Handle, error) {
	t := access.thread
	content := encodeSymbolContent(s)
	if known := t.VM.interned.intern(&t.VM.Known, t.VM.Heap.GlobalHandles, content, 0); known != 0 {
		return t.Handle(known), nil
	}
	err := t.GC.RetryAfterUnloading(t.Registry.CheckGlobalHandles)
	if err != nil {
		return heap.Null, err
	}
	h, err := access.newFromContent(content)
	if err == nil {
		h.Set(t.VM.interned.intern(&t.VM.Known, t.VM.Heap.GlobalHandles, content, h.Ref()))
	}
	return h, err
}
