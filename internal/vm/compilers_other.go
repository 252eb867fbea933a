//go:build !amd64

package vm

import (
	"fmt"
	"os"
	"runtime"

	"gvm/internal/launcher/options"
	"gvm/internal/memory/layout"
	"gvm/internal/runtime/interp"
	"gvm/internal/runtime/rt"
	"gvm/trace"
)

// noJIT is the last line of -version.
const noJIT = "gvm has no JIT for " + runtime.GOARCH + " yet: all code is interpreted\n"

func attachCompilers(r *rt.Runtime, _ *interp.Engine, _ *layout.Space, o *options.Options) error {
	const compilerEvents = trace.KindCompilation | trace.KindDependencyFailure | trace.KindDeoptimization | trace.KindCodeInstalled | trace.KindIR
	if o.Mode == options.Compiled || o.Mode == options.Mixed && r.Trace.IsEnabled(compilerEvents) {
		fmt.Fprint(os.Stderr, "Warning: ", noJIT)
	}
	configureInterpreterOnly(r)
	return nil
}
