package misc

import (
	"os"
	"path/filepath"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/rt"
)

// registerImage lets the library read the runtime image that the VM has mapped.
func registerImage(n rt.Natives, javaHome string) {
	// For any other image the result is null, and the library maps it itself.
	n.Of("jdk/internal/jimage/NativeImageBuffer")("getNativeMap", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if !isSameFile(t.Strings.Read(a.Object(0)), filepath.Join(javaHome, "lib", "modules")) {
			return 0, nil
		}
		image := t.VM.Image.Bytes()
		return rt.Return(t.Objects.NewDirectBuffer(mem.Of(image), len(image)))
	})
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
