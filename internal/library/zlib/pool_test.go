package zlib

import (
	"bytes"
	"testing"

	"github.com/klauspost/compress/flate"
)

// More streams than the pool has compressors take turns, so they lose and replay their
// state. After every call, each must have emitted what a flate.Writer of its own has.
func TestSharedCompressorsDoNotChangeTheOutput(t *testing.T) {
	type stream struct {
		deflater         *Deflater
		reference        *flate.Writer
		actual, expected bytes.Buffer
	}
	random := newSeededRandom()
	source := generateSample(random, 200_000)
	streams, replayCount := make([]*stream, 3*maxIdleCompressors), 0
	for step := range 4000 {
		index := random.IntN(1 + random.IntN(len(streams)))
		if streams[index] == nil {
			s := &stream{deflater: newDeflater(t, Raw, DefaultLevel)}
			if random.IntN(2) == 0 {
				_ = s.deflater.SetParams(random.IntN(10), Strategy(random.IntN(3)))
			}
			dictionary := source[:random.IntN(2)*random.IntN(windowSize+1)]
			_ = s.deflater.SetDictionary(dictionary)
			s.reference, _ = flate.NewWriter(&s.expected, s.deflater.tuning.flateLevel)
			s.reference.ResetDict(&s.expected, dictionary)
			streams[index] = s
		}
		s := streams[index]
		data := source[random.IntN(len(source)/2):][:1+random.IntN(1<<random.IntN(17))]
		mode := []Flush{NoFlush, SyncFlush}[random.IntN(2)]
		if random.IntN(12) == 0 {
			mode, streams[index] = Finish, nil
			replayCount += s.deflater.segment.replayCount
		}
		s.actual.Write(deflateAll(s.deflater, 4096, data, mode))
		_, _ = s.reference.Write(data)
		switch mode {
		case SyncFlush:
			_ = s.reference.Flush()
		case Finish:
			_ = s.reference.Close()
		}
		if !bytes.Equal(s.actual.Bytes(), s.expected.Bytes()) {
			t.Fatalf("step %d, %+v: the %d bytes of output differ from the expected %d", step, s.deflater.tuning, s.actual.Len(), s.expected.Len())
		}
	}
	if replayCount == 0 {
		t.Error("no segment has replayed its log")
	}
}

func TestIdleStreamsHoldLittleMemory(t *testing.T) {
	const limit = 4096
	message := generateSample(newSeededRandom(), 1000)
	for _, mode := range []Flush{NoFlush, SyncFlush, FullFlush, Finish} {
		d := newDeflater(t, Wrapped, DefaultLevel)
		deflateAll(d, 512, message, mode)
		if size := d.MemorySize(); size > limit {
			t.Errorf("after flush mode %d, a Deflater holds %d bytes, expected at most %d", mode, size, limit)
		}
	}
	d, f := newDeflater(t, Wrapped, DefaultLevel), NewInflater(Wrapped)
	stream := deflateAll(d, 1<<20, generateSample(newSeededRandom(), 1<<20), Finish)
	if _, _, err := inflateInChunks(newSeededRandom(), f, stream); err != nil {
		t.Fatal(err)
	}
	if d.MemorySize() > maxIdlePendingSize || f.MemorySize() > 3*windowSize {
		t.Errorf("after a long stream, a Deflater holds %d bytes and an Inflater %d", d.MemorySize(), f.MemorySize())
	}
}

func BenchmarkNewDeflater(b *testing.B) {
	message, out := bytes.Repeat([]byte("status=ok;"), 20), make([]byte, 256)
	for b.Loop() {
		newDeflater(b, Wrapped, DefaultLevel).Deflate(out, message, Finish)
	}
}
