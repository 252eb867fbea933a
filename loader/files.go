package loader

import (
	"bytes"
	"sync"
	"sync/atomic"

	"gvm/internal/classes/model"
	"gvm/internal/memory/mem"
)

// permanentFiles holds the files of classes that are never unloaded. Go's heap grows to
// twice what is live in it, so there each would take twice its size.
type permanentFiles struct {
	reserve    sync.Once
	arena      mem.Arena
	wastedSize atomic.Int64 // bytes of the files of failed definitions, which error messages may still refer to
}

const (
	permanentFilesSize = 32 * mem.MB
	// maxWastedSize is how much failed definitions may take before all files go to Go's heap, which frees them.
	maxWastedSize = 1 * mem.MB
)

// recordFailure is called with the file of each definition that fails.
func (f *permanentFiles) recordFailure(file []byte) {
	if f.arena.Used() > 0 && f.arena.Contains(mem.Of(file)) {
		f.wastedSize.Add(int64(len(file)))
	}
}

// CopyFile returns a copy of a class file, fit to be the Bytes of a definition in l.
func (s *System) CopyFile(l *model.Loader, hidden bool, file []byte) []byte {
	if f := &s.permanentFiles; l.Builtin && !hidden && f.wastedSize.Load() < maxWastedSize {
		f.reserve.Do(func() { f.arena.Region, _ = mem.Map(permanentFilesSize) }) // or else it is full
		if start, ok := f.arena.Alloc(len(file)); ok {
			return append(start.Slice[byte](len(file))[:0], file...)
		}
	}
	return bytes.Clone(file)
}
