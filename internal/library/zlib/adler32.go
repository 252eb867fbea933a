package zlib

import "encoding/binary"

// Adler32 continues a checksum over data (RFC 1950, 8.2). A checksum starts at 1.
func Adler32(checksum uint32, data []byte) uint32 {
	const (
		modulus = 65521
		run     = 1 << 20 // far too few bytes to overflow the sums
		// The top 16 bits of a product with these are a weighted sum of four 16-bit lanes.
		lanes       = 0x00ff_00ff_00ff_00ff
		sum         = 0x0001_0001_0001_0001
		evenWeights = 0x0008_0006_0004_0002
		oddWeights  = 0x0007_0005_0003_0001
	)
	a, b := uint64(checksum&0xffff), uint64(checksum>>16)
	for len(data) > 0 {
		part := data[:min(len(data), run)]
		data = data[len(part):]
		for ; len(part) >= 8; part = part[8:] {
			word := binary.LittleEndian.Uint64(part)
			even, odd := word&lanes, word>>8&lanes
			b += 8*a + (even*evenWeights+odd*oddWeights)>>48
			a += (even + odd) * sum >> 48
		}
		for _, c := range part {
			a += uint64(c)
			b += a
		}
		a, b = a%modulus, b%modulus
	}
	return uint32(b<<16 | a)
}
