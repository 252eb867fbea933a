package monitor

import (
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Hash returns obj's identity hash: the 24 bits in its mark word, expanded to 31 so that
// the high bits are as evenly distributed as the low ones.
func (tb *Table) Hash(t Thread, obj heap.Ref) int32 {
	stored := tb.ensureStoredHash(t, obj)
	return stored ^ stored<<layout.HashExpandShift
}

// ensureStoredHash returns the hash in obj's mark word, and puts one there if necessary.
//
// A hash follows from the object's address and a seed that changes with each
// collection, so threads that race to choose one choose the same.
func (tb *Table) ensureStoredHash(t Thread, obj heap.Ref) int32 {
	word := getMarkWord(obj).Load()
	if word>>layout.MarkHashShift == 0 && (word&layout.MarkLocked != 0 || !getMarkWord(obj).CompareAndSwap(word, word|computeHash(t, obj))) {
		tb.mu.Lock()
		defer tb.mu.Unlock()
		return installHashLocked(t, obj)
	}
	if word>>layout.MarkHashShift == 0 {
		word = computeHash(t, obj)
	}
	return int32(word >> layout.MarkHashShift)
}

// computeHash returns a nonzero hash for obj, shifted to its position in the mark word.
func computeHash(t Thread, obj heap.Ref) uint32 {
	return max(mixAddress(uint32(obj)+t.HashSeed()), 1) << layout.MarkHashShift
}

// mixAddress maps a seeded reference to 24 bits, each of which depends on all of its bits.
//
// The first step folds the reference into 24 bits, which is injective for the aligned addresses
// of one 128 MB window. The three rounds are permutations, so those addresses never
// collide. The index of the window is added after the first, which makes windows independent.
func mixAddress(address uint32) uint32 {
	permute := func(x, multiplier uint32) uint32 {
		x = x * multiplier & layout.HashMask
		return x ^ x>>(layout.HashBits/2)
	}
	hash := permute(address^address>>layout.HashBits, layout.HashMultiplier)
	hash = permute(hash+address>>layout.HashWindowShift, layout.HashMultiplier2)
	return permute(hash, layout.HashMultiplier)
}

// installHashLocked returns the hash of obj, which may be locked, and installs one if necessary. The
// owner's unlock is not atomic, and may overwrite the new hash with an older mark word. An unlock that
// starts after mem.FenceAll cannot, so the loop reads the word again after that. The caller holds
// Table.mu, so an existing hash is final.
func installHashLocked(t Thread, obj heap.Ref) int32 {
	for {
		word := getMarkWord(obj).Load()
		if hash := word >> layout.MarkHashShift; hash != 0 {
			return int32(hash)
		}
		if getMarkWord(obj).CompareAndSwap(word, word|computeHash(t, obj)) && word&layout.MarkLocked != 0 && !Holds(t, obj) {
			mem.FenceAll()
		}
	}
}
