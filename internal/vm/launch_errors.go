package vm

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"gvm/internal/classes/model"
	"gvm/internal/launcher/advice"
	"gvm/internal/launcher/options"
	"gvm/internal/runtime/rt"
	"gvm/loader/classpath"
)

func printHint(hint string) {
	if hint != "" {
		fmt.Fprintln(os.Stderr, "Hint:", hint)
	}
}

// printLaunchHint prints a hint if the VM halts while LauncherHelper loads the main class. The library has
// already printed the error.
func (vm *VM) printLaunchHint() {
	if !vm.loadingMain.Load() {
		return
	}
	switch o, release := vm.options, classpath.Release(vm.javaHome); o.Launch {
	case options.LaunchClass:
		printHint(advice.DiagnoseClass(o.Main, o.Properties["java.class.path"], release))
	case options.LaunchJar:
		printHint(advice.DiagnoseJar(o.Main, release))
	}
}

// findUncaughtErrorHint returns a hint if err, which ended the main thread, reports a class file version that is too
// new. Otherwise it returns "".
func (vm *VM) findUncaughtErrorHint(t *rt.Thread, err error) string {
	if !t.Throws(err, model.UnsupportedClassVersionError) {
		return ""
	}
	var major uint16
	_, version, _ := strings.Cut(t.Describe(err).Message, "more recent version of the Java Runtime")
	if _, err := fmt.Sscanf(version, " (class file version %d", &major); err != nil {
		return ""
	}
	return advice.DiagnoseVersion(major, classpath.Release(vm.javaHome))
}

// checkJar halts if the jar is unreadable or not a zip file. java checks this before it starts a VM, and the
// library's own message would not give the cause.
func (vm *VM) checkJar() {
	if message := findJarError(vm.options.Main); message != "" {
		fmt.Fprintln(os.Stderr, "Error:", message, vm.options.Main)
		vm.loadingMain.Store(true)
		vm.runtime.Halt(1)
	}
}

// findJarError returns java's error message for the jar at path, or "" if it looks valid. It reads only the end
// of the file, where a zip's end-of-central-directory record must be.
func findJarError(path string) string {
	const endRecord, maxEndSize = "PK\x05\x06", 22 + math.MaxUint16
	jar, err := os.Open(path)
	if err != nil {
		return "Unable to access jarfile"
	}
	defer jar.Close()
	size, _ := jar.Seek(0, io.SeekEnd)
	tail := make([]byte, min(size, maxEndSize))
	if _, err := jar.ReadAt(tail, size-int64(len(tail))); err != nil || !bytes.Contains(tail, []byte(endRecord)) {
		return "Invalid or corrupt jarfile"
	}
	return ""
}
