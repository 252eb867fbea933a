// Package misc holds the natives of the JDK's internal packages: Unsafe, signals,
// system properties, native libraries, the runtime image, and queries about the VM.
package misc

import (
	"gvm/internal/launcher/options"
	"gvm/internal/memory/malloc"
	"gvm/internal/runtime/rt"
)

// Host is what the library is told of the process.
type Host struct {
	Options  *options.Options
	JavaHome string
	Version  string // gvm's own
}

// Register binds the package's natives.
func Register(n rt.Natives, host Host) {
	registerUnsafe(n)
	registerAccess(n)
	registerMemory(n, new(malloc.Heap))
	registerPerf(n)
	registerSignals(n)
	registerLibraries(n)
	registerProperties(n, host)
	registerImage(n, host.JavaHome)
	registerVM(n, host.Options)
}
