package mem

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"unsafe"
)

// PrepareGoHeap has the first 32 MB of Go's heap made of huge pages. A short run would
// otherwise spend much of its time on a fault for each small one.
//
// The advice holds only for memory that Go has mapped, and Go maps no more than it
// needs. So a goroutine needs a large stack for a moment, and hardly touches it;
// when the goroutine ends, its stack is free memory of the heap. Should Go ever
// manage stacks otherwise, only the speed is lost.
func PrepareGoHeap() {
	delayFirstCycle()
	done := make(chan struct{})
	go func() {
		defer close(done)
		start := skipToHugePage()
		growStack()
		var local byte
		Region{start, Addr(unsafe.Pointer(&local)) &^ (HugePage - 1)}.PreferHugePages()
		go prefaultPages(start, start+HugePage) // which every run needs
	}()
	<-done
}

// prefaultPages takes the page faults of pages without changing their content. Populate would block
// the mmap calls of other threads meanwhile.
func prefaultPages(pages ...Addr) {
	for _, page := range pages {
		atomic.AddUint32(page.At[uint32](), 0)
	}
}

// skipToHugePage uses up the heap as far as the next huge page, which it returns. Go starts its heap
// at a random offset in the current huge page, which is therefore already mapped with small pages. A
// large array of fresh memory is not touched, and so costs nothing.
func skipToHugePage() Addr {
	const large = 128 * KB // too large for a processor's own cache of pages
	end := Of(make([]byte, large)).Plus(large)
	next := (end + HugePage - 1) &^ (HugePage - 1)
	runtime.KeepAlive(make([]byte, next-end))
	return next
}

// delayFirstCycle lets Go's heap reach 16 MB, not 4, before it is first collected.
// Until then it holds little but classes, which stay. From then on it may grow by
// 60% between cycles, not 100%: that costs a tool 3% of its processor time, and saves 6% of its memory.
func delayFirstCycle() {
	laterPercent := debug.SetGCPercent(400)
	if os.Getenv("GOGC") == "" {
		laterPercent = 60
	}
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
}

// growStack has a frame of 16 MB, which takes a stack of twice that.
func growStack()
