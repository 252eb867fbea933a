// Package broker runs the compilations that the tier policy requests, like HotSpot's CompileBroker.
//
// c1 runs on the requesting thread, and c2 normally on one background goroutine (queue.go).
// A compilation creates a task and calls the compiler (compile.go), and then passes the result
// to package nmethod under the hierarchy lock (install.go).
package broker

import (
	"sync"
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/masm"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/options"
	"gvm/internal/runtime/rt"
	"gvm/internal/tiering"
	"gvm/nmethod"
)

// Config is what a Broker needs from the rest of the VM.
type Config struct {
	VM         *rt.Runtime
	Options    *options.Options
	Profiles   *profile.Store
	Code       *nmethod.Manager
	History    *tiering.History
	Thresholds tiering.Thresholds
}

// Broker implements tiering.Broker.
type Broker struct {
	Config
	target  *masm.Target    // replaced only under the hierarchy lock, with the world stopped
	linkers []*model.Method // those that have code; guarded by the hierarchy lock

	claims     model.Table[model.MethodID, claims]
	lastID     atomic.Uint32
	assemblers sync.Pool
	queue      queue

	times        compileTimes
	listed       sync.Map // the set of each *model.Method whose bytecodes have been traced
	inlineCaches inlineCacheTracer
}

// claims has a flag for each kind of compilation of one method. A flag is set while
// the compilation is in progress, and stays set if that fails permanently.
type claims struct{ baseline, optimized, osr atomic.Bool }

// New returns a broker whose compilers generate code for target.
func New(config Config, target *masm.Target) *Broker {
	b := &Broker{Config: config, target: target}
	b.assemblers.New = func() any { return new(masm.Assembler) }
	b.inlineCaches.start(config.VM, config.Profiles)
	return b
}

// getClaim returns the flag for the compilation of m at a level and an entry bci.
func (b *Broker) getClaim(m *model.Method, level nmethod.Level, osr classfile.BCI) *atomic.Bool {
	flags := b.claims.GetOrCreate(m.ID)
	switch {
	case level == nmethod.C1:
		return &flags.baseline
	case osr != nmethod.NoOSR:
		return &flags.osr
	}
	return &flags.optimized
}

// tryClaim reports whether the caller has obtained the right to run that compilation.
func (b *Broker) tryClaim(m *model.Method, level nmethod.Level, osr classfile.BCI) bool {
	return b.getClaim(m, level, osr).CompareAndSwap(false, true)
}

// IsClaimed reports whether a compilation of m at level is in progress or has failed permanently.
func (b *Broker) IsClaimed(m *model.Method, level nmethod.Level) bool {
	flags := b.claims.Get(m.ID)
	switch {
	case flags == nil:
		return false
	case level == nmethod.C1:
		return flags.baseline.Load()
	}
	return flags.optimized.Load() || flags.osr.Load()
}

// RemoveMethod deletes all state of an unloaded method, so that its ID can be reused.
func (b *Broker) RemoveMethod(m *model.Method) {
	b.claims.Delete(m.ID)
	b.listed.Delete(m)
	b.inlineCaches.removeMethod(m)
}

// UsesShiftedReferences reports whether new code shifts references. The caller holds the hierarchy lock.
func (b *Broker) UsesShiftedReferences() bool { return b.target.Space.Shift != 0 }

// EnableShiftedReferences makes new code shift references, and discards the code of the linker
// methods. The caller holds the hierarchy lock, and has stopped the world.
func (b *Broker) EnableShiftedReferences() {
	for _, m := range b.linkers {
		m.SetEntry(b.Code.InterpreterEntry)
		b.getClaim(m, nmethod.C1, nmethod.NoOSR).Store(false)
	}
	b.target, b.linkers = b.target.GetShifted(), nil
}
