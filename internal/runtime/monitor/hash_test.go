package monitor

import (
	"math"
	"testing"

	"gvm/internal/memory/layout"
)

func TestAddressesOfOneWindowDoNotCollide(t *testing.T) {
	const window, misalignment = 5 << layout.HashWindowShift, 3
	seen := make([]bool, 1<<layout.HashBits)
	for offset := uint32(0); offset < 1<<layout.HashWindowShift; offset += layout.ObjectAlign {
		hash := mixAddress(window + offset + misalignment)
		if seen[hash] {
			t.Fatalf("offset %#x repeats hash %#x", offset, hash)
		}
		seen[hash] = true
	}
}

// Each 6-bit field of the hashes must pass a chi-squared test, whatever the distance between objects.
func TestHashBitsAreUniformAtEveryStride(t *testing.T) {
	const bucketCount, sampleCount, chiSquaredLimit = 64, 1024, 160 // a random function exceeds it once in 10^9 tests
	var strides []uint32
	for stride := uint32(1); stride <= 2048; stride++ {
		strides = append(strides, stride, stride*layout.ObjectAlign, stride<<10)
	}
	for _, stride := range strides {
		for shift := 0; shift < layout.HashBits; shift += 6 {
			var buckets [bucketCount]float64
			for i := range uint32(sampleCount) {
				buckets[mixAddress(0x1234_5678+i*stride)>>shift%bucketCount]++
			}
			const expected = sampleCount / bucketCount
			chiSquared := 0.0
			for _, count := range buckets {
				chiSquared += math.Pow(count-expected, 2) / expected
			}
			if chiSquared > chiSquaredLimit {
				t.Errorf("stride %d, bits from %d: chi-squared is %.0f", stride, shift, chiSquared)
			}
		}
	}
}
