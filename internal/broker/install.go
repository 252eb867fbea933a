package broker

import (
	"cmp"
	"errors"

	"gvm/internal/ci"
	"gvm/internal/runtime/safepoint"
	"gvm/internal/tiering"
	"gvm/nmethod"
)

// finishTask installs the code of task, unless the compiler has returned the error err.
// It releases the claim on the compilation, unless that has failed permanently.
func (b *Broker) finishTask(self *safepoint.Mutator, task *ci.Task, err error) tiering.Outcome {
	defer b.assemblers.Put(task.Asm)
	b.Code.Lock(self)
	defer b.Code.Unlock()
	if err == nil {
		err = b.installCode(self, task)
	}
	outcome := tiering.Installed
	if err != nil {
		b.traceCompilation(task, err)
		b.Code.FreeConstants(task.Nmethod)
		if !isRetryable(err) {
			return tiering.Failed
		}
		outcome = tiering.Retryable
	}
	b.getClaim(task.Method, task.Level, task.OSR).Store(false)
	return outcome
}

func isRetryable(err error) bool {
	_, isRetryLater := errors.AsType[ci.RetryLater](err)
	return isRetryLater || errors.Is(err, nmethod.ErrStale) || errors.Is(err, nmethod.ErrCacheFull)
}

// installCode installs and publishes the nmethod of task. The caller holds the hierarchy lock.
func (b *Broker) installCode(self *safepoint.Mutator, task *ci.Task) error {
	// A change of either setting has invalidated all installed code, and applies to this code too.
	if task.Asm.Target != b.target || task.Redefinable != b.Code.Redefinable.Load() {
		return nmethod.ErrStale
	}
	n := task.Nmethod
	n.Dependencies = task.Assume.Recorded()
	for _, d := range n.Dependencies {
		if d.Method != nil {
			task.Mention(d.Method.Class)
		}
		task.Mention(cmp.Or(d.Class, d.Context))
	}
	if err := b.Code.Install(self, n, task.Asm); err != nil {
		return err
	}
	b.traceCompilation(task, nil) // before any event that running the code can cause
	b.Code.Publish(n)
	b.recordTime(task)
	return nil
}
