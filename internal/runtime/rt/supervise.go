package rt

import "runtime/debug"

// Supervise runs work, the whole body of the goroutine of t; t is nil for a compiler. A panic or a
// fault in work is a bug in the VM, and is passed to Config.Crash.
func (vm *Runtime) Supervise(t *Thread, work func()) {
	debug.SetPanicOnFault(true)
	defer func() {
		if failure := recover(); failure != nil {
			vm.Crash(t, failure)
		}
	}()
	work()
}
