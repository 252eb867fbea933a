package zlib

import (
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// compressorSize is roughly how many bytes a flate.Writer takes. Creating one costs
// far more than compressing a short message, so all Deflaters share a few.
const compressorSize = 1 << 20

// A compressor is a flate.Writer whose destination can change within a stream.
type compressor struct {
	writer      *flate.Writer
	level       int
	destination struct{ io.Writer }
	leaseID     leaseID // while it is in the pool
}

// A leaseID lets a segment reclaim the compressor that it has returned, with its state. 0 is none.
type leaseID uint64

// A compressorPool holds the compressors that are not in use, oldest first.
type compressorPool struct {
	mu          sync.Mutex
	idle        []*compressor
	lastLeaseID leaseID
}

const maxIdleCompressors = 16

var compressors compressorPool

// acquire returns the compressor of lease, and true, if it is still in the pool.
// Otherwise it returns another one of that level, which the caller must reset.
func (p *compressorPool) acquire(level int, lease leaseID) (c *compressor, hasState bool) {
	c = p.take(level, lease)
	if c == nil {
		c = &compressor{level: level}
		c.writer, _ = flate.NewWriter(&c.destination, level) // SetParams has checked the level
	}
	return c, lease != 0 && c.leaseID == lease
}

// take prefers the compressor of lease, then one without a leaseID. It takes one that
// another segment may reclaim only if the pool is full.
func (p *compressorPool) take(level int, lease leaseID) *compressor {
	p.mu.Lock()
	defer p.mu.Unlock()
	index := slices.IndexFunc(p.idle, func(c *compressor) bool { return c.level == level && c.leaseID == lease })
	if index < 0 {
		index = slices.IndexFunc(p.idle, func(c *compressor) bool { return c.level == level && c.leaseID == 0 })
	}
	if index < 0 && len(p.idle) == maxIdleCompressors {
		index = slices.IndexFunc(p.idle, func(c *compressor) bool { return c.level == level })
	}
	if index < 0 {
		return nil
	}
	c := p.idle[index]
	p.idle = slices.Delete(p.idle, index, index+1)
	return c
}

// release puts c in the pool. If isReclaimable is set, it returns a leaseID for c.
func (p *compressorPool) release(c *compressor, isReclaimable bool) leaseID {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.destination.Writer, c.leaseID = nil, 0
	if isReclaimable {
		p.lastLeaseID++
		c.leaseID = p.lastLeaseID
	}
	if len(p.idle) == maxIdleCompressors {
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	p.idle = append(p.idle, c)
	return c.leaseID
}

// cancel makes the compressor of lease available to all segments.
func (p *compressorPool) cancel(lease leaseID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		if c.leaseID == lease {
			c.leaseID = 0
		}
	}
}
