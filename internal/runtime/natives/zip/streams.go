package zip

import (
	"errors"

	"gvm/internal/classes/model"
	"gvm/internal/library/zlib"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/natives/posix"
	"gvm/internal/runtime/rt"
)

// stream is what an inflater and a deflater have in common.
type stream interface {
	Adler() uint32
	MemorySize() int
	Reset()
	SetDictionary([]byte) error
}

// streams are those of one direction that are open.
type streams[S stream] struct {
	posix.Table[S]
	budget memoryBudget
}

// open returns the number of a new stream. It may collect.
func (all *streams[S]) open(t *rt.Thread, s S) (heap.Value, error) {
	all.budget.collectIfExceeded(t)
	return heap.Long(all.Add(s)), nil
}

// update runs change on stream id, and charges the budget for the memory that it takes.
func (all *streams[S]) update(id int64, change func(S)) {
	s := all.Get(id)
	oldSize := s.MemorySize()
	change(s)
	all.budget.add(s.MemorySize() - oldSize)
}

// A step advances a stream. Any further arguments start at rest. If hasMoreInput, in is not the end of the input.
type step[S stream] func(a rt.Args, s S, out, in []byte, rest int, hasMoreInput bool) (zlib.Progress, error)

// advanceInChunks runs advance until input or output runs out, with a safepoint poll after each chunk.
func advanceInChunks[S stream](t *rt.Thread, a rt.Args, s S, input, output source, advance step[S]) (total zlib.Progress, err error) {
	const chunkSize = 128 << 10
	for {
		in, next := input(a, 2)
		out, rest := output(a, next)
		in, out = in[total.Read:], out[total.Written:]
		p, err := advance(a, s, out[:min(len(out), chunkSize)], in[:min(len(in), chunkSize)], rest, len(in) > chunkSize)
		hasUsedChunk := p.Read == chunkSize && len(in) > chunkSize || p.Written == chunkSize && len(out) > chunkSize
		p.Read, p.Written = total.Read+p.Read, total.Written+p.Written
		total = p
		if err != nil || p.Finished || p.NeedsDictionary || !hasUsedChunk {
			return total, err
		}
		t.Poll()
	}
}

func (all *streams[S]) registerCommon(bind rt.Binder, verb string, advance step[S]) {
	from := func(input, output source) rt.NativeFunc {
		return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
			var progress zlib.Progress
			var err error
			all.update(a.Long(1), func(s S) { progress, err = advanceInChunks(t, a, s, input, output, advance) })
			if _, isDataError := errors.AsType[zlib.DataError](err); isDataError {
				t.Fields.Set(a.Object(0), "inputConsumed", posix.Int(progress.Read))
				t.Fields.Set(a.Object(0), "outputConsumed", posix.Int(progress.Written))
				return 0, model.Errorf("java/util/zip/DataFormatException", "%v", err)
			}
			return packProgress(progress), illegalArgument(err)
		}
	}
	bind(verb+"BytesBytes", from(readArrayArgument, readArrayArgument))
	bind(verb+"BytesBuffer", from(readArrayArgument, readBufferArgument))
	bind(verb+"BufferBytes", from(readBufferArgument, readArrayArgument))
	bind(verb+"BufferBuffer", from(readBufferArgument, readBufferArgument))

	bind("setDictionary", all.setDictionary(readArrayArgument))
	bind("setDictionaryBuffer", all.setDictionary(readBufferArgument))
	bind("getAdler", func(_ *rt.Thread, a rt.Args) (heap.Value, error) { return heap.Value(all.Get(a.Long(0)).Adler()), nil })
	bind("reset", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		all.update(a.Long(0), S.Reset)
		return 0, nil
	})
	bind("end", func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		s := all.Remove(a.Long(0))
		all.budget.add(-s.MemorySize())
		s.Reset() // returns what it has borrowed to the pools
		return 0, nil
	})
}

func (all *streams[S]) setDictionary(from source) rt.NativeFunc {
	return func(_ *rt.Thread, a rt.Args) (_ heap.Value, err error) {
		dictionary, _ := from(a, 1)
		all.update(a.Long(0), func(s S) { err = s.SetDictionary(dictionary) })
		return 0, illegalArgument(err)
	}
}

func illegalArgument(err error) error {
	if err == nil {
		return nil
	}
	return model.Errorf(model.IllegalArgumentException, "%v", err)
}

func formatOf(noWrap bool) zlib.Format {
	if noWrap {
		return zlib.Raw
	}
	return zlib.Wrapped
}

// packProgress puts the outcome of a step in one long.
func packProgress(p zlib.Progress) heap.Value {
	return heap.Value(p.Read) | heap.Value(p.Written)<<31 | heap.Bool(p.Finished)<<62 | heap.Bool(p.NeedsDictionary)<<63
}

type inflaters struct{ streams[*zlib.Inflater] }

func (all *inflaters) register(bind rt.Binder) {
	bind("initIDs", rt.NoOp)
	bind("init", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return all.open(t, zlib.NewInflater(formatOf(a.Bool(0))))
	})
	all.registerCommon(bind, "inflate", inflate)
}

func inflate(_ rt.Args, f *zlib.Inflater, out, in []byte, _ int, _ bool) (zlib.Progress, error) {
	return f.Inflate(out, in)
}

type deflaters struct{ streams[*zlib.Deflater] }

func (all *deflaters) register(bind rt.Binder) {
	bind("init", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		d, err := zlib.NewDeflater(formatOf(a.Bool(2)), int(a.Int(0)), zlib.Strategy(a.Int(1)))
		if err != nil {
			return 0, illegalArgument(err)
		}
		return all.open(t, d)
	})
	all.registerCommon(bind, "deflate", deflate)
}

func deflate(a rt.Args, d *zlib.Deflater, out, in []byte, rest int, hasMoreInput bool) (zlib.Progress, error) {
	// From the lowest bit up: whether to change the settings, the strategy, the level.
	if settings := int(a.Int(rest + 1)); settings&1 != 0 {
		if err := d.SetParams(settings>>3, zlib.Strategy(settings>>1&3)); err != nil {
			return zlib.Progress{}, err
		}
	}
	if hasMoreInput {
		return d.Deflate(out, in, zlib.NoFlush), nil
	}
	return d.Deflate(out, in, zlib.Flush(a.Int(rest))), nil
}
