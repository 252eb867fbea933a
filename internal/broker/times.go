package broker

import (
	"sync"
	"time"

	"gvm/internal/ci"
	"gvm/nmethod"
	"gvm/trace"
)

// compileTimes is the statistics of -XX:+CITime.
type compileTimes struct {
	mu     sync.Mutex
	totals trace.CompilerTimes
}

// recordTime adds a compilation whose code has just been installed to the statistics.
func (b *Broker) recordTime(task *ci.Task) {
	elapsed := time.Since(task.StartTime)
	b.VM.CompileTime.Add(int64(elapsed))

	b.times.mu.Lock()
	defer b.times.mu.Unlock()
	compiler := &b.times.totals.C2
	if task.Level == nmethod.C1 {
		compiler = &b.times.totals.C1
	}
	work := &compiler.Standard
	if task.OSR != nmethod.NoOSR {
		work = &compiler.OSR
	}
	compiler.CodeSize += task.Code.Size()
	work.Time += elapsed
	work.Methods++
	if code := task.Method.Body().Code; code != nil {
		work.Bytes += len(code.Bytes)
	}
}

// TraceTimes emits the statistics. It is called when the VM exits.
func (b *Broker) TraceTimes() {
	if b.VM.Trace.IsEnabled(trace.KindCompilerTimes) {
		b.times.mu.Lock()
		defer b.times.mu.Unlock()
		b.VM.Trace.Emit(b.times.totals)
	}
}
