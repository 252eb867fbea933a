package malloc

import (
	"bytes"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"gvm/internal/memory/mem"
)

// verifyFreeLists checks the links, classes and neighbours of all free blocks, and returns their total size.
func verifyFreeLists(t *testing.T, h *Heap) (freeBytes int) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	for class, head := range h.free.heads {
		if isMarked := h.free.nonEmpty[class/64]>>(class%64)&1 != 0; isMarked != (head != 0) {
			t.Fatalf("class %d has head %#x, and its bit is %t", class, head, isMarked)
		}
		for b, previous := head, block(0); b != 0; b, previous = *b.nextFree(), b {
			switch {
			case !b.has(freeFlag) || sizeClassOf(b.size()) != class || *b.previousFree() != previous:
				t.Fatalf("block %#x of size %d and flags %b is misplaced in class %d", b, b.size(), b.flags(), class)
			case b.next().has(freeFlag) || b.previous() != b && b.previous().has(freeFlag):
				t.Fatalf("free block %#x has a free neighbour", b)
			case b.size() < chunkSize-headerSize && b.next().previous() != b || b.previous() != b && b.previous().next() != b:
				t.Fatalf("block %#x and its neighbours disagree on their sizes", b)
			}
			freeBytes += b.size()
		}
	}
	return freeBytes
}

// runRandomOperations allocates, reallocates and frees blocks that are filled with their
// index, checks their content, calls afterStep after each operation, and frees them all.
func runRandomOperations(t *testing.T, h *Heap, seed uint64, afterStep func(step int)) {
	var live [250][]byte
	random := rand.New(rand.NewPCG(seed, 0))
	for step := range 5000 {
		i, size := random.IntN(len(live)), 1+random.IntN(1<<random.IntN(21))
		if count := bytes.Count(live[i], []byte{byte(i)}); count != len(live[i]) {
			t.Errorf("seed %d, step %d: block %d kept %d bytes of %d", seed, step, i, count, len(live[i]))
			return
		}
		if random.IntN(3) == 0 {
			h.Free(mem.Of(live[i]))
			live[i] = nil
		} else {
			keptSize, address := min(size, len(live[i])), h.Realloc(mem.Of(live[i]), size)
			if address == 0 || address%headerSize != 0 {
				t.Errorf("Realloc(%d) = %#x, expected an aligned address", size, address)
				return
			}
			live[i] = address.Slice[byte](size)
			copy(live[i][keptSize:], bytes.Repeat([]byte{byte(i)}, size-keptSize))
		}
		afterStep(step)
	}
	for _, data := range live {
		h.Free(mem.Of(data))
	}
}

func assertEmptyAfterPurge(t *testing.T, h *Heap) {
	t.Helper()
	h.runScheduledPurge()
	if freeBytes := verifyFreeLists(t, h); freeBytes != 0 || h.liveBytes != 0 {
		t.Errorf("%d free and %d live bytes remain, expected every chunk to be unmapped", freeBytes, h.liveBytes)
	}
}

func TestRandomOperationsKeepContentAndInvariants(t *testing.T) {
	for seed := range uint64(4) {
		h := new(Heap)
		runRandomOperations(t, h, seed, func(step int) {
			if step%100 == 0 {
				h.runScheduledPurge()
			}
			if total := verifyFreeLists(t, h) + h.liveBytes; total%(chunkSize-headerSize) != 0 {
				t.Fatalf("seed %d, step %d: blocks total %d bytes, expected whole chunks", seed, step, total)
			}
		})
		assertEmptyAfterPurge(t, h)
	}
}

func TestConcurrentOperations(t *testing.T) {
	h := new(Heap)
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() { runRandomOperations(t, h, seed, func(int) {}) })
	}
	workers.Wait()
	assertEmptyAfterPurge(t, h)
}

// allocateBatch returns blocks of blockSize bytes, totalSize in all, whose pages are resident.
func allocateBatch(h *Heap, blockSize, totalSize int) (batch []mem.Addr) {
	for range totalSize / blockSize {
		batch = append(batch, h.Alloc(blockSize))
		mem.Clear(batch[len(batch)-1], blockSize)
	}
	return batch
}

func TestFreedMemoryIsReusedForOtherSizes(t *testing.T) {
	const batchSize = 10 * mem.MB
	h := new(Heap)
	for size := 200; size <= maxSmallSize; size += size / 2 {
		batch := allocateBatch(h, size, batchSize)
		if mappedBytes := verifyFreeLists(t, h) + h.liveBytes; mappedBytes > batchSize+chunkSize {
			t.Fatalf("blocks of %d bytes: %d bytes are mapped, expected at most %d", size, mappedBytes, batchSize+chunkSize)
		}
		for _, address := range batch {
			h.Free(address)
		}
	}
}

func TestHoleIsReusedForTheSameSize(t *testing.T) {
	h := new(Heap)
	for _, size := range []int{0, 100, 12_000, 4096, maxSmallSize} {
		hole := h.Alloc(size)
		h.Alloc(size)
		h.Free(hole)
		if address := h.Alloc(size); address != hole {
			t.Errorf("Alloc(%d) = %#x, expected the hole at %#x", size, address, hole)
		}
	}
}

// countResident returns how many of the addresses lie in resident pages.
func countResident(addresses []mem.Addr) (count int) {
	for _, address := range addresses {
		var state byte // stays 0 if the page is not mapped
		_, _, _ = unix.Syscall(unix.SYS_MINCORE, uintptr(address)&^uintptr(os.Getpagesize()-1), 1, uintptr(unsafe.Pointer(&state)))
		count += int(state & 1)
	}
	return count
}

func TestFreePagesReturnToTheKernel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const blockSize = 200 * mem.KB
		h := new(Heap)
		var freedCenters []mem.Addr
		for i, address := range allocateBatch(h, blockSize, 3*maxRetainedBytes/2) {
			if i%10 != 0 { // the others keep every chunk mapped
				h.Free(address)
				freedCenters = append(freedCenters, address+blockSize/2)
			}
		}
		if residentBytes := countResident(freedCenters) * blockSize; residentBytes == 0 || residentBytes > maxRetainedBytes {
			t.Errorf("%d freed bytes are resident, expected 1 to %d", residentBytes, maxRetainedBytes)
		}
		time.Sleep(2 * purgeDelay)
		if count := countResident(freedCenters); count != 0 {
			t.Errorf("%d freed blocks are resident after purgeDelay, expected none", count)
		}
	})
}

func TestImpossibleSizeFails(t *testing.T) {
	h := new(Heap)
	for _, size := range []int{-1, maxSize, 1<<63 - 1} {
		for _, old := range []mem.Addr{0, h.Alloc(8), h.Alloc(mem.MB)} {
			if address := h.Realloc(old, size); address != 0 {
				t.Errorf("Realloc(%#x, %d) = %#x, expected 0", old, size, address)
			}
			h.Free(old)
		}
	}
}

func BenchmarkAllocAndFree(b *testing.B) {
	h := new(Heap)
	var live [64]mem.Addr
	for i := 0; b.Loop(); i++ {
		h.Free(live[i%len(live)])
		live[i%len(live)] = h.Alloc(16 + i*37%1000)
	}
}
