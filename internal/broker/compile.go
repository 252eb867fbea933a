package broker

import (
	"fmt"
	"runtime/debug"
	"time"

	"gvm/c1"
	"gvm/c2"
	"gvm/classfile"
	"gvm/dependencies"
	"gvm/internal/ci"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/masm"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/safepoint"
	"gvm/internal/tiering"
	"gvm/nmethod"
)

// CompileBaseline runs c1 on the thread t, which takes less time than a switch to another thread.
func (b *Broker) CompileBaseline(t *rt.Thread, m *model.Method) tiering.Outcome {
	if !b.tryClaim(m, nmethod.C1, nmethod.NoOSR) {
		return tiering.Ignored
	}
	t.GC.UnloadIfDue() // the profile that c1 allocates can be far larger than its class
	task := b.newTask(m, nmethod.C1, nmethod.NoOSR, !b.Options.BackgroundCompilation)
	periods := c1.Periods{Calls: b.Thresholds.CallPeriod, Loops: b.Thresholds.LoopPeriod}
	err := b.runCompiler(task, func() error { return c1.Compile(task, periods) })
	return b.finishTask(t.Mutator, task, err)
}

// CompileOptimized runs c2 for the entry at osr, on the thread t if blocking, and otherwise in the background.
func (b *Broker) CompileOptimized(t *rt.Thread, m *model.Method, osr classfile.BCI, blocking bool) {
	if !b.tryClaim(m, nmethod.C2, osr) {
		return
	}
	r := request{method: m, osr: osr, blocking: blocking, initialCount: b.countExecutions(m)}
	t.TryEnterExclusiveMode() // otherwise tried only after a collection, which some programs never have
	r.mirror = b.VM.Heap.GlobalHandles.New(heap.Strong, m.Class.Mirror.Ref())
	if blocking {
		t.Blocking(func() { b.runRequest(t.Mutator, r) })
	} else {
		b.enqueue(r)
	}
}

// runRequest runs c2. The mutator self is blocked, so that it delays no safepoint,
// except while it creates the task, reads the heap or installs the code.
func (b *Broker) runRequest(self *safepoint.Mutator, r request) {
	defer b.VM.Unloader.PinMetadata()()
	runUnblocked := func(f func()) {
		self.Unblock()
		defer self.Block()
		f()
	}
	var task *ci.Task
	runUnblocked(func() { task = b.newTask(r.method, nmethod.C2, r.osr, r.blocking) })
	task.VM = &ci.VM{
		Registry: b.VM.Registry, Boot: b.VM.Boot, Known: &b.VM.Known.WellKnown, ReadHeap: runUnblocked,
		GetMirroredClass: b.VM.Mirrored, GetPreallocatedException: b.VM.FastThrown, GetOptimizedSize: b.getOptimizedSize,
	}
	err := b.runCompiler(task, func() error {
		return c2.Compile(task, c2.Config{
			Dump:   b.newIRTracer(task),
			Stress: c2.Stress{GCM: b.Options.StressGCM, IGVN: b.Options.StressIGVN, Seed: b.Options.StressSeed}, KeepPolls: b.Options.UseCountedLoopSafepoints,
		})
	})
	runUnblocked(func() {
		outcome := b.finishTask(self, task, err)
		if outcome == tiering.Retryable {
			b.History.RecordRecompile(r.method)
		}
		b.VM.Heap.GlobalHandles.Free(r.mirror)
	})
}

// HasIntrinsic reports whether c2 can compile m without its bytecode.
func (b *Broker) HasIntrinsic(m *model.Method) bool { return c2.IsIntrinsic(m) }

// CompileLinker generates the code of one of MethodHandle's linker methods. It has no frame, and so no nmethod.
func (b *Broker) CompileLinker(t *rt.Thread, m *model.Method) {
	if !b.tryClaim(m, nmethod.C1, nmethod.NoOSR) {
		return
	}
	b.Code.Lock(t.Mutator)
	defer b.Code.Unlock()
	known, asm := &b.VM.Known.WellKnown, masm.NewAssembler(b.target)
	asm.EmitLinker(m, masm.HandleLayout{
		Form: known.HandleForm.Offset, Entry: known.FormEntry.Offset, Target: known.MemberTarget.Offset, Selector: known.MemberSelector.Offset,
	})
	code, ok := b.Code.Cache.Write(asm)
	if ok {
		m.SetEntry(code.Start)
		b.linkers = append(b.linkers, m)
	}
}

func (b *Broker) newTask(m *model.Method, level nmethod.Level, osr classfile.BCI, blocking bool) *ci.Task {
	hierarchy := b.Code.Hierarchy
	if !b.Options.UseCHA {
		hierarchy = nil
	}
	task := &ci.Task{
		Nmethod: &nmethod.Nmethod{ID: dependencies.Dependent(b.lastID.Add(1)), Method: m, Level: level, OSR: osr, Blocking: blocking},
		Asm:     b.assemblers.Get().(*masm.Assembler), Resolver: b.VM.NewPassiveResolver(), Assume: nmethod.NewRecorder(hierarchy),
		Profiles: b.Profiles, Commands: b.Options.CompileCommands, VerifyIR: b.Options.VerifyIR, Redefinable: b.Code.Redefinable.Load(), StartTime: time.Now(),
	}
	if !m.IsObsolete() { // an obsolete method is compiled only for frames that began before its redefinition
		task.UsesBody(m)
	}
	task.Asm.Reset(b.target)
	b.configureTracing(task)
	return task
}

// runCompiler calls compile, and converts a panic into a failed compilation, so that the
// method keeps running in a lower tier. Under -XX:+VerifyIR the panic is propagated.
func (b *Broker) runCompiler(task *ci.Task, compile func() error) (err error) {
	defer func() {
		failure := recover()
		if failure == nil {
			return
		}
		if b.Options.VerifyIR {
			panic(fmt.Sprintf("compiling %s: %v\n%s", task.Method, failure, debug.Stack()))
		}
		err = fmt.Errorf("internal error: %v", failure)
	}()
	return compile()
}

// getOptimizedSize returns the HotSize of c2's code for m, or 0 if it has none.
func (b *Broker) getOptimizedSize(m *model.Method) int {
	if n := b.Code.Optimized(m); n != nil {
		return n.HotSize
	}
	return 0
}
