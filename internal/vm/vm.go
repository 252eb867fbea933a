// Package vm connects the subsystems and the trace renderers into a virtual machine, and launches the program.
package vm

import (
	"cmp"
	"strings"
	"sync/atomic"

	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/launcher/crash"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/gc"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/interp"
	"gvm/internal/runtime/natives"
	"gvm/internal/runtime/natives/instrument"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/loader"
	"gvm/loader/classpath"
	"gvm/trace"
)

// Version is the version of gvm, as opposed to that of the JDK.
const Version = "0.1.0"

const defaultStackSize = 1 * mem.MB

// VM is a virtual machine that has not started.
type VM struct {
	runtime *rt.Runtime
	options *options.Options
	boot    func(*rt.Thread) error
	agents  *instrument.Agents

	javaHome    string
	loadingMain atomic.Bool
}

// New makes a VM for the JDK at javaHome. When the program ends, it calls halt.
func New(o *options.Options, javaHome string, events *trace.Stream, halt func(status int)) (*VM, error) {
	image, err := classpath.OpenImage(javaHome)
	if err != nil {
		return nil, err
	}
	heapConfig, err := applyResourceLimits(o)
	if err != nil {
		return nil, err
	}
	space, err := layout.Reserve(heapConfig.LimitToUnshifted().Span(), heapConfig.Span())
	if err != nil {
		return nil, err
	}
	parts := components{host: natives.Host{Options: o, JavaHome: javaHome, Version: Version}, image: image, space: space, heap: heapConfig}
	boot, err := parts.selectBootFunction()
	if err != nil {
		return nil, err
	}
	r, engine, err := parts.assemble()
	if err != nil {
		return nil, err
	}
	r.Trace, r.Halt = events, halt
	installFailureHandlers(r, o, javaHome)
	startTracing(r, o, javaHome)
	agents := instrument.New(o.Agents)
	r.Agents = agents
	agents.Register(r.Natives)
	return &VM{runtime: r, boot: boot, options: o, agents: agents, javaHome: javaHome}, attachCompilers(r, engine, space, o)
}

// installFailureHandlers decides what r does on a crash and when memory is exhausted.
func installFailureHandlers(r *rt.Runtime, o *options.Options, javaHome string) {
	reporter := &crash.Reporter{Version: "gvm " + Version + " on " + javaHome, File: o.ErrorFile, Halt: r.Halt, Status: 1}
	if o.CreateCoredumpOnCrash {
		reporter.Status = crash.ExitStatus
	}
	handler := &crash.OutOfMemoryHandler{Reporter: reporter, Commands: o.OnOutOfMemoryError, ShouldCrash: o.CrashOnOutOfMemoryError, ShouldExit: o.ExitOnOutOfMemoryError}
	r.Crash, r.OnOutOfMemory = reporter.Crash, handler.Handle
}

// components holds the inputs from which assemble creates a runtime.
type components struct {
	host  natives.Host
	image *classpath.Image
	space *layout.Space
	heap  gc.Config
}

// assemble returns a runtime that has no compilers yet.
func (p components) assemble() (r *rt.Runtime, engine *interp.Engine, err error) {
	o := p.host.Options
	r = &rt.Runtime{
		StackSize: cmp.Or(int(o.StackSize), defaultStackSize), Reproducible: o.ReproducibleOutput,
		GCALot: p.heap.Poison && o.GCALot, GCALotAtAllSafepoints: p.heap.Poison && o.GCALotAtAllSafepoints,
		Natives: natives.All(p.host),
	}
	r.Heap, err = gc.New(p.space, p.heap)
	if err != nil {
		return nil, nil, err
	}
	r.Monitors.Contended = p.space.Contended
	registry := model.NewRegistry(mem.NewPool(p.space.Metadata), r.Heap.GlobalHandles)
	registry.Poison = p.heap.Poison
	r.System = loader.NewSystem(registry, newLoaderConfig(o, p.image))
	r.Frames = &stack.Decoder{Registry: registry}
	engine = &interp.Engine{Profiles: profile.NewStore(registry)}
	r.Engine = engine
	return r, engine, nil
}

func newLoaderConfig(o *options.Options, image *classpath.Image) loader.Config {
	c := loader.Config{
		Image: image, Append: classpath.NewPath(strings.Join(o.BootClassPathAppend, ":")), Patches: map[string]*classpath.Path{},
		Preview: o.EnablePreview, VerifyNone: o.Verification == options.VerifyNone, VerifyAll: o.Verification == options.VerifyAll,
	}
	for key, value := range o.Properties {
		if module, path, ok := strings.Cut(value, "="); ok && strings.HasPrefix(key, "jdk.module.patch.") {
			c.Patches[module] = classpath.NewPath(path)
		}
	}
	return c
}
