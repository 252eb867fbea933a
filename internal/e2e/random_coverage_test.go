package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

var coverageDirectory = flag.String("c2coverage", "", "a directory for the statement counters of c2, which the random programs then run with")

// buildInstrumentedGVM builds gvm with statement counters in c2. Go writes them at exit only if the main package has them too.
var buildInstrumentedGVM = sync.OnceValues(func() (path string, err error) {
	path = filepath.Join(temporaryDirectory, "gvm-instrumented")
	return path, buildGVM(path, withoutCgo, "-cover", "-coverpkg=gvm/c2/...,gvm/cmd/gvm")
})

// selectVM returns the gvm that runs the random programs: the instrumented one if -c2coverage is set.
func selectVM(t *testing.T) vmBinary {
	if *coverageDirectory == "" {
		return vmBinary{path: gvm}
	}
	directory := must(filepath.Abs(*coverageDirectory))
	requireNoError(t, os.MkdirAll(directory, 0o755))
	path, err := buildInstrumentedGVM()
	requireNoError(t, err)
	return vmBinary{path, []string{"GOCOVERDIR=" + directory}}
}
