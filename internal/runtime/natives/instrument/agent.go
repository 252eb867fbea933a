// Package instrument runs agents, those of -javaagent and the Launcher-Agent-Class of
// the main jar: it implements the natives of sun.instrument, which in HotSpot are a JVMTI library.
//
// An agent may rewrite a class as it loads, and may later replace the bodies of its
// methods. model.Version says how that is safe while they run.
package instrument

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gvm/internal/classes/model"
	"gvm/internal/launcher/options"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

const implementation = "sun/instrument/InstrumentationImpl"

// Agents are those of one VM.
type Agents struct {
	requested []options.Agent
	started   atomic.Pointer[[]*agent] // in order; only the main thread adds to them
}

type agent struct {
	instrumentation heap.Handle
	canRetransform  bool
	// Whether it has transformers that run only on loading and redefinition, and
	// ones that run on retransformation too.
	transforms, retransforms atomic.Bool
	// transformingThreads has a key for each *rt.Thread that is in one of its transformers.
	transformingThreads sync.Map
}

// An entryPoint describes one way of starting an agent.
type entryPoint struct {
	attribute string // of the manifest, that names the class
	caller    string // the method of InstrumentationImpl that calls it
}

// New returns the agents of a command line, which have not started.
func New(requested []options.Agent) *Agents {
	agents := &Agents{requested: requested}
	agents.started.Store(new([]*agent))
	return agents
}

func (agents *Agents) listStarted() []*agent { return *agents.started.Load() }

// Start calls the premain method of each agent of the command line.
func (agents *Agents) Start(t *rt.Thread) error {
	for _, a := range agents.requested {
		err := agents.startFromFlag(t, a)
		if err == rt.ErrPending {
			err = t.Describe(err)
		}
		if err != nil {
			return fmt.Errorf("-javaagent:%s: %w", a.Jar, err)
		}
	}
	return nil
}

func (agents *Agents) startFromFlag(t *rt.Thread, a options.Agent) error {
	arguments, err := heap.Null, appendToClassPath(t, a.Jar)
	if err == nil && a.Options != "" {
		arguments, err = t.Strings.New(a.Options)
	}
	if err != nil {
		return err
	}
	return agents.start(t, a.Jar, entryPoint{"Premain-Class", "loadClassAndCallPremain"}, arguments)
}

// startFromMainJar is InstrumentationImpl.loadAgent0, which the launcher calls.
func (agents *Agents) startFromMainJar(t *rt.Thread, a rt.Args) (heap.Value, error) {
	noArguments, err := t.Strings.New("")
	if err != nil {
		return 0, err
	}
	return 0, agents.start(t, t.Strings.Read(a.Object(0)), entryPoint{"Launcher-Agent-Class", "loadClassAndCallAgentmain"}, noArguments)
}

func (agents *Agents) start(t *rt.Thread, jar string, e entryPoint, arguments heap.Handle) error {
	defer t.Release(t.Scope())
	manifest, err := readManifest(t, jar, e.attribute, "Boot-Class-Path", "Can-Redefine-Classes", "Can-Retransform-Classes")
	if err != nil {
		return err
	}
	class, bootPath, canRedefine := manifest[0], manifest[1], strings.EqualFold(manifest[2], "true")
	if class == "" {
		return fmt.Errorf("the jar's manifest has no %s", e.attribute)
	}
	if err := appendToBootPath(t, jar, bootPath); err != nil {
		return err
	}
	a, earlier := &agent{canRetransform: strings.EqualFold(manifest[3], "true")}, agents.listStarted()
	if err := a.instantiate(t, len(earlier), canRedefine); err != nil {
		return err
	}
	t.VM.Speculator.AllowRedefinition(t)
	agents.started.Store(new(append(slices.Clip(earlier), a)))
	return a.call(t, e, class, arguments)
}

// appendToBootPath takes a list of URL paths, which may be relative to the jar.
func appendToBootPath(t *rt.Thread, jar, list string) error {
	for escaped := range strings.FieldsSeq(list) {
		path, err := url.PathUnescape(escaped)
		if err != nil {
			return model.Errorf(model.IllegalArgumentException, "Boot-Class-Path: %v", err)
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(jar), path)
		}
		t.VM.Append.Append(path)
	}
	return nil
}

// readManifest returns the values of main attributes, and "" for those that are missing.
func readManifest(t *rt.Thread, jar string, names ...string) ([]string, error) {
	values := make([]string, len(names))
	path, err := t.Strings.New(jar)
	if err != nil {
		return nil, err
	}
	file, err := t.Construct("java/util/jar/JarFile", "(Ljava/lang/String;)V", path)
	if err != nil {
		return nil, err
	}
	manifest, err := t.Object(t.CallVirtual(file, "getManifest", "()Ljava/util/jar/Manifest;"))
	if err == nil {
		_, err = t.CallVirtual(file, "close", "()V")
	}
	for i := 0; i < len(names) && err == nil && manifest != heap.Null; i++ {
		var name, value heap.Handle
		name, err = t.Strings.New(names[i])
		if err == nil {
			value, err = t.Object(t.CallVirtual(t.Fields.GetObject(manifest, "attr"), "getValue", "(Ljava/lang/String;)Ljava/lang/String;", name))
			values[i] = strings.TrimSpace(t.Strings.Read(value))
		}
	}
	return values, err
}

func appendToClassPath(t *rt.Thread, jar string) error {
	path, err := t.Strings.New(jar)
	if err != nil {
		return err
	}
	system, err := t.Object(t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"))
	if err == nil {
		_, err = t.CallVirtual(system, "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V", path)
	}
	return err
}

// instantiate makes the agent's Instrumentation, which passes id to each native.
func (a *agent) instantiate(t *rt.Thread, id int, canRedefine bool) error {
	class, err := t.BootClass(implementation)
	if err != nil {
		return err
	}
	descriptor, args := "(JZZ)V", []rt.Arg{heap.Value(id), heap.Bool(canRedefine), heap.Bool(false)} // no prefixes for natives
	if class.DeclaredMethod("<init>", descriptor) == nil {
		descriptor, args = "(JZZZ)V", append(args, heap.Bool(false)) // no warning of an agent that has attached
	}
	instrumentation, err := t.Construct(implementation, descriptor, args...)
	a.instrumentation = t.VM.Heap.GlobalHandles.New(heap.Strong, instrumentation.Ref())
	return err
}

func (a *agent) call(t *rt.Thread, e entryPoint, class string, arguments heap.Handle) error {
	name, err := t.Strings.New(class)
	if err == nil {
		_, err = t.CallVirtual(a.instrumentation, e.caller, "(Ljava/lang/String;Ljava/lang/String;)V", name, arguments)
	}
	if t.Throws(err, "java/lang/reflect/InvocationTargetException") {
		return t.Throw(t.Fields.GetObject(t.Catch(err), "target"))
	}
	return err
}
