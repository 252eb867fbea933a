package zlib

import (
	"bytes"
	"io"
)

// A segment is the output of one flate.Writer, from a reset to a byte boundary.
//
// A short segment holds no compressor between calls. It logs its input, and borrows one
// from the pool for each flush. If the pool no longer has the one that it used last, it
// replays the log into another and discards that output. A segment that grows long, or
// has to replay too often, keeps its compressor until it ends.
//
// None of this changes the output or when it appears: a flate.Writer is deterministic,
// and emits nothing for its first maxLogSize bytes until it is flushed.
type segment struct {
	isOpen     bool
	level      int // of package flate
	dictionary []byte
	output     *bytes.Buffer

	log          []byte
	flushOffsets []int // in log; a compressor has consumed the log up to the last
	leaseID      leaseID
	replayCount  int

	retained *compressor // once this is set, the log is no longer used
}

const (
	maxLogSize     = windowSize
	maxLogFlushes  = 256
	maxReplayCount = 4
)

// open starts the segment, which must have ended. It keeps dictionary.
func (s *segment) open(level int, dictionary []byte, output *bytes.Buffer) {
	*s = segment{isOpen: true, level: level, dictionary: dictionary, output: output, log: s.log[:0], flushOffsets: s.flushOffsets[:0]}
}

func (s *segment) write(data []byte) {
	if s.retained == nil && len(s.log)+len(data) <= maxLogSize {
		s.log = append(s.log, data...)
		return
	}
	s.retainCompressor()
	_, _ = s.retained.writer.Write(data)
}

// flush emits all input so far, and an empty stored block.
func (s *segment) flush() {
	isLogging := s.retained == nil
	s.retainCompressor()
	_ = s.retained.writer.Flush()
	if isLogging && s.replayCount < maxReplayCount && len(s.flushOffsets) < maxLogFlushes {
		s.flushOffsets = append(s.flushOffsets, len(s.log))
		s.leaseID, s.retained = compressors.release(s.retained, true), nil
	}
}

// finish emits all input so far, and the last block of the stream.
func (s *segment) finish() {
	s.retainCompressor()
	_ = s.retained.writer.Close()
}

// end releases the compressor. Input that has not been flushed is lost.
func (s *segment) end() {
	if s.retained != nil {
		compressors.release(s.retained, false)
	} else if s.leaseID != 0 {
		compressors.cancel(s.leaseID)
	}
	s.isOpen, s.dictionary, s.leaseID, s.retained = false, nil, 0, nil
}

// retainCompressor sets s.retained to a compressor that has consumed all input so far.
func (s *segment) retainCompressor() {
	if s.retained != nil {
		return
	}
	c, hasState := compressors.acquire(s.level, s.leaseID)
	if !hasState {
		s.replay(c)
	}
	c.destination.Writer = s.output
	unflushed := s.log
	if count := len(s.flushOffsets); count > 0 {
		unflushed = s.log[s.flushOffsets[count-1]:]
	}
	_, _ = c.writer.Write(unflushed)
	s.retained = c
}

// replay brings c to the state after the segment's last flush.
func (s *segment) replay(c *compressor) {
	c.destination.Writer = io.Discard
	c.writer.ResetDict(&c.destination, s.dictionary)
	start := 0
	for _, end := range s.flushOffsets {
		_, _ = c.writer.Write(s.log[start:end])
		_ = c.writer.Flush()
		start = end
	}
	if len(s.flushOffsets) > 0 {
		s.replayCount++
	}
}

func (s *segment) memorySize() int {
	size := cap(s.log) + cap(s.dictionary)
	if s.retained != nil {
		size += compressorSize
	}
	return size
}
