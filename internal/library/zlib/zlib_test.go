package zlib

import (
	"bytes"
	"compress/flate"
	stdzlib "compress/zlib"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/adler32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

// generateSample returns n bytes with skewed literals, and matches of all lengths and distances.
func generateSample(r *rand.Rand, n int) []byte {
	data := make([]byte, 0, n+300)
	for len(data) < n {
		if len(data) == 0 || r.IntN(2) == 0 {
			data = append(data, byte(r.ExpFloat64()*16))
			continue
		}
		distance := 1 + r.IntN(min(len(data), 1<<r.IntN(17)))
		for range 3 + r.IntN(1<<r.IntN(1+r.IntN(9))) {
			data = append(data, data[len(data)-distance])
		}
	}
	return data[:n]
}

func newSeededRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// compress uses the standard library, whose writers cannot fail on a buffer.
func compress(format Format, level int, data, dictionary []byte) []byte {
	var b bytes.Buffer
	var w io.WriteCloser
	if format == Raw {
		w, _ = flate.NewWriterDict(&b, level, dictionary)
	} else {
		w, _ = stdzlib.NewWriterLevelDict(&b, level, dictionary)
	}
	w.Write(data)
	w.Close()
	return b.Bytes()
}

func decompress(format Format, stream, dictionary []byte) ([]byte, error) {
	if format == Raw {
		return io.ReadAll(flate.NewReaderDict(bytes.NewReader(stream), dictionary))
	}
	r, err := stdzlib.NewReaderDict(bytes.NewReader(stream), dictionary)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

// inflateInChunks feeds f pieces of random sizes until it ends, fails or runs out of input.
func inflateInChunks(r *rand.Rand, f *Inflater, stream []byte) (data []byte, total Progress, err error) {
	out, most := make([]byte, 1+1<<r.IntN(17)), 1+1<<r.IntN(17)
	for {
		in, outputSize := stream[total.Read:], out[:r.IntN(len(out)+1)]
		p, err := f.Inflate(outputSize, in[:min(len(in), r.IntN(most))])
		data = append(data, outputSize[:p.Written]...)
		total = Progress{total.Read + p.Read, len(data), p.Finished, p.NeedsDictionary}
		if err != nil || p.Finished || p.NeedsDictionary || len(in) == 0 && p.Written < len(outputSize) {
			return data, total, err
		}
	}
}

func TestInflateStopsExactlyAtTheEnd(t *testing.T) {
	r := newSeededRandom()
	inflaters := []*Inflater{NewInflater(Wrapped), NewInflater(Raw)}
	for i := range 200 {
		f, data := inflaters[i%2], generateSample(r, r.IntN(1<<r.IntN(19)))
		stream := compress(f.format, r.IntN(12)-2, data, nil)
		f.Reset()
		got, p, err := inflateInChunks(r, f, append(stream, "what follows the stream"...))
		if err != nil || !bytes.Equal(got, data) || p != (Progress{Read: len(stream), Written: len(data), Finished: true}) {
			t.Fatalf("round %d: %+v, error %v; expected %d bytes from %d", i, p, err, len(data), len(stream))
		}
		if f.format == Wrapped && f.Adler() != adler32.Checksum(data) {
			t.Fatalf("round %d: wrong checksum", i)
		}
	}
}

func TestInflateReturnsAllAvailableOutput(t *testing.T) {
	// Fixed codes for the letters a, b, c and d, after a block header of three bits.
	stream, _ := hex.DecodeString("4b4c4a4e")
	out := make([]byte, 8)
	if p, err := NewInflater(Raw).Inflate(out, stream); err != nil || p.Read != 4 || string(out[:p.Written]) != "abc" {
		t.Errorf("got %q, %+v, error %v; expected abc", out, p, err)
	}
}

func TestInflateCorruptStreams(t *testing.T) {
	r := newSeededRandom()
	valid := compress(Raw, 6, generateSample(r, 3000), nil)
	for i := range 3000 {
		stream := slices.Clone(valid)
		stream[r.IntN(1+r.IntN(len(stream)))] ^= 1 << r.IntN(8)
		expected, expectedErr := decompress(Raw, stream, nil)
		got, p, err := inflateInChunks(r, NewInflater(Raw), stream)
		if p.Finished != (expectedErr == nil) || p.Finished && !bytes.Equal(got, expected) {
			t.Fatalf("round %d: %+v, error %v; compress/flate gave %d bytes, error %v", i, p, err, len(expected), expectedErr)
		}
	}
}

func TestInflateErrors(t *testing.T) {
	for stream, expected := range map[string]DataError{
		"7800":             "incorrect header check",
		"7709":             "unknown compression method",
		"881c":             "invalid window size",
		"789c07":           "invalid block type",
		"789c0001000000":   "invalid stored block lengths",
		"789cfdffff":       "too many length or distance symbols",
		"789c05008000":     "invalid code lengths set",
		"789c05000224":     "invalid bit length repeat",
		"789c1b03":         "invalid literal/length code",
		"789c033e":         "invalid distance code",
		"789c0302":         "invalid distance too far back",
		"789c030000000002": "incorrect data check",
	} {
		in, _ := hex.DecodeString(stream)
		if _, err := NewInflater(Wrapped).Inflate(make([]byte, 16), in); err != expected {
			t.Errorf("%s: error %v, expected %v", stream, err, expected)
		}
	}
}

func TestInflateWithDictionary(t *testing.T) {
	r := newSeededRandom()
	dictionary := generateSample(r, 40000)
	data := dictionary[20000:30000]
	stream, f := compress(Wrapped, 9, data, dictionary), NewInflater(Wrapped)
	if err := f.SetDictionary(dictionary); !errors.Is(err, ErrUnexpectedDictionary) {
		t.Errorf("an early dictionary gave %v", err)
	}
	_, p, _ := inflateInChunks(r, f, stream)
	if !p.NeedsDictionary || f.Adler() != adler32.Checksum(dictionary) || !errors.Is(f.SetDictionary(data), ErrWrongDictionary) {
		t.Fatalf("%+v, asking for dictionary %#x", p, f.Adler())
	}
	if err := f.SetDictionary(dictionary); err != nil {
		t.Fatal(err)
	}
	if got, p, err := inflateInChunks(r, f, stream[p.Read:]); !p.Finished || !bytes.Equal(got, data) {
		t.Errorf("%+v, error %v", p, err)
	}
}

// deflateAll calls Deflate as Java's streams do, until the input is read and the flush complete.
func deflateAll(d *Deflater, outputSize int, in []byte, flush Flush) (stream []byte) {
	out := make([]byte, outputSize)
	for {
		p := d.Deflate(out, in, flush)
		stream, in = append(stream, out[:p.Written]...), in[p.Read:]
		if p.Finished || len(in) == 0 && p.Written < outputSize {
			return stream
		}
	}
}

func newDeflater(t testing.TB, format Format, level int) *Deflater {
	d, err := NewDeflater(format, level, DefaultStrategy)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestDeflateWithFlushesAndParams(t *testing.T) {
	r := newSeededRandom()
	deflaters := []*Deflater{newDeflater(t, Wrapped, DefaultLevel), newDeflater(t, Raw, 0)}
	for i := range 100 {
		d, source := deflaters[i%2], generateSample(r, 200_000)
		var data, stream, dictionary []byte
		d.Reset()
		if r.IntN(3) == 0 {
			dictionary = source[:1+r.IntN(40000)]
			if err := d.SetDictionary(dictionary); err != nil {
				t.Fatal(err)
			}
		}
		for range r.IntN(6) {
			if r.IntN(3) == 0 && d.SetParams(r.IntN(11)-1, Strategy(r.IntN(3))) != nil {
				t.Fatal("valid parameters were refused")
			}
			piece, flush := source[:r.IntN(1<<r.IntN(18))], []Flush{NoFlush, NoFlush, SyncFlush, FullFlush}[r.IntN(4)]
			data, stream = append(data, piece...), append(stream, deflateAll(d, 1<<r.IntN(16), piece, flush)...)
			if got, _ := decompress(d.format, stream, dictionary); flush != NoFlush && !bytes.Equal(got, data) {
				t.Fatalf("round %d: flush %d delivered %d of %d bytes", i, flush, len(got), len(data))
			}
		}
		stream = append(stream, deflateAll(d, 512, nil, Finish)...)
		if got, err := decompress(d.format, stream, dictionary); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("round %d: got %d of %d bytes, error %v", i, len(got), len(data), err)
		}
	}
}

func TestFullFlushResetsHistory(t *testing.T) {
	d, data := newDeflater(t, Raw, 9), generateSample(newSeededRandom(), 5000)
	deflateAll(d, 512, data, FullFlush)
	if got, err := decompress(Raw, deflateAll(d, 512, data, Finish), nil); err != nil || !bytes.Equal(got, data) {
		t.Errorf("got %d of %d bytes, error %v", len(got), len(data), err)
	}
}

func TestShortInputsShrink(t *testing.T) {
	text := []byte("blahblahblahblahblahblah??")
	for level := 4; level <= 9; level++ {
		d := newDeflater(t, Raw, level)
		if stream := deflateAll(d, 64, text, Finish); len(stream) > len(text)/2 {
			t.Errorf("level %d turns %d bytes into %d", level, len(text), len(stream))
		}
	}
}

func TestAdler32Resumes(t *testing.T) {
	r := newSeededRandom()
	for _, data := range [][]byte{nil, generateSample(r, 1001), bytes.Repeat([]byte{0xff}, 3<<20)} {
		cut := r.IntN(len(data) + 1)
		if got, expected := Adler32(Adler32(1, data[:cut]), data[cut:]), adler32.Checksum(data); got != expected {
			t.Errorf("%d bytes: got %#x, expected %#x", len(data), got, expected)
		}
	}
}

func BenchmarkInflate(b *testing.B) {
	data := generateSample(newSeededRandom(), 1<<20)
	stream := compress(Raw, 6, data, nil)
	for _, size := range []struct{ in, out int }{{512, 8 << 10}, {len(stream), len(data)}} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			f, out := NewInflater(Raw), make([]byte, size.out)
			for b.Loop() {
				f.Reset()
				for in := stream; len(in) > 0; {
					p, err := f.Inflate(out, in[:min(len(in), size.in)])
					if err != nil {
						b.Fatal(err)
					}
					in = in[p.Read:]
				}
			}
		})
	}
}
