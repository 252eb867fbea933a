package archive

import (
	"hash/crc32"
	"maps"
	"slices"
	"unsafe"
)

// An Index is a map from strings to numbers that is searched in its encoded form. The
// zero value is empty.
type Index[K ~string, V Integer] struct {
	buckets Table // each is a count, then that many keys with their numbers
}

// IndexOf returns the index with the entries of m.
func IndexOf[K ~string, V Integer](m map[K]V) (x Index[K, V]) {
	buckets := make([][]K, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		i := getBucketIndex(string(key), len(buckets))
		buckets[i] = append(buckets[i], key)
	}
	for _, keys := range buckets {
		x.buckets.Add(func(a *Archive) {
			a.List(&keys, func(a *Archive, key *K) {
				a.String(new(string(*key)))
				a.Int(new(m[*key]))
			})
		})
	}
	return x
}

// getBucketIndex returns the same index in every process.
func getBucketIndex(key string, buckets int) int {
	return int(crc32.ChecksumIEEE(unsafe.Slice(unsafe.StringData(key), len(key)))) % buckets // which only reads
}

func (x *Index[K, V]) visitBucket(bucket int, visit func(K, V) bool) bool {
	var count int
	record := x.buckets.At(bucket)
	for record.Int(&count); count > 0; count-- {
		var key string
		var value V
		record.String(&key)
		record.Int(&value)
		if !visit(K(key), value) {
			return false
		}
	}
	return true
}

// Find returns the number of key, or 0 if there is none.
func (x *Index[K, V]) Find(key K) (found V) {
	if n := x.buckets.Len(); n > 0 {
		x.visitBucket(getBucketIndex(string(key), n), func(k K, value V) bool {
			if k == key {
				found = value
			}
			return k != key
		})
	}
	return found
}

// All visits the entries.
func (x *Index[K, V]) All(visit func(K, V) bool) {
	for bucket := 0; bucket < x.buckets.Len() && x.visitBucket(bucket, visit); bucket++ {
	}
}

// Archive archives the index.
func (x *Index[K, V]) Archive(a *Archive) { x.buckets.Archive(a) }
