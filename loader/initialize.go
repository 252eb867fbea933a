package loader

import (
	"sync"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
)

// InitializationEnv is the part of [Env] that class initialization uses. The protocol of
// JVMS 5.5 is in this file; the environment runs Java code and creates the exceptions.
type InitializationEnv interface {
	// GetThreadID returns the nonzero id that generated code compares with layout.ClassInitializer.
	GetThreadID() uint32
	// Blocking runs wait, during which the world may stop.
	Blocking(wait func())
	// BeginInitialization reports that this thread initializes c. It returns true if the
	// static fields of c already have their values, so that no initializer has to run.
	BeginInitialization(c *model.Class) (isPreinitialized bool, err error)
	// InternString returns the interned String for modified UTF-8. The reference is raw.
	InternString(modifiedUTF8 string) (heap.Value, error)
	// CallInitializer runs a <clinit> method.
	CallInitializer(clinit *model.Method) error
	// CaptureFailure describes err, which has ended the initialization of c. It also returns the
	// exception to throw: err if that is an Error, and otherwise an ExceptionInInitializerError.
	CaptureFailure(c *model.Class, err error) (InitializationFailure, error)
	// ThrowErroneous returns the NoClassDefFoundError for a later use of c.
	ThrowErroneous(c *model.Class, failure InitializationFailure) error
}

// An InitializationFailure describes the exception that has made a class erroneous.
type InitializationFailure struct {
	Message string
	// StackTrace is a global handle in the class's group with a StackTraceElement[], or Null.
	// Unlike a backtrace, it does not keep the classes of its frames loaded.
	StackTrace heap.Handle
}

// initializationTable is the initialization lock of JVMS 5.5, shared by all classes.
type initializationTable struct {
	mu         sync.Mutex // never held across a safepoint
	inProgress map[*model.Class]initialization
	failures   map[*model.Class]InitializationFailure
}

// An initialization is the state of a class that is BeingInitialized.
type initialization struct {
	owner *Resolver
	done  chan struct{} // closed at the end; nil until another thread waits
}

// Initialize links and initializes c (JVMS 5.5). If another thread is initializing c, it
// waits for that thread. If this thread is, it returns at once.
func (r *Resolver) Initialize(c *model.Class) error {
	if c.IsInitialized() {
		return nil
	}
	return r.initializeSlow(c)
}

func (r *Resolver) initializeSlow(c *model.Class) error {
	if r.env == nil {
		return ErrNotLoaded
	}
	if err := r.Link(c); err != nil {
		return err
	}
	previous, failure := r.acquireInitialization(c)
	switch previous {
	case model.Erroneous:
		return r.env.ThrowErroneous(c, failure)
	case model.Initialized, model.BeingInitialized:
		return nil
	}
	result := model.Initialized
	err := r.runInitializers(c)
	if err != nil {
		result = model.Erroneous
		failure, err = r.env.CaptureFailure(c, err)
	}
	r.initializations.release(c, result, failure)
	return err
}

// acquireInitialization is steps 1 to 6. It waits until no other thread is initializing c, and
// returns the state that c then had. If that is Linked, c is now BeingInitialized by this thread.
func (r *Resolver) acquireInitialization(c *model.Class) (model.State, InitializationFailure) {
	table := &r.initializations
	table.mu.Lock()
	defer table.mu.Unlock()
	for c.State() == model.BeingInitialized && table.inProgress[c].owner != r {
		other := table.inProgress[c]
		if other.done == nil {
			other.done = make(chan struct{})
			table.inProgress[c] = other
		}
		table.mu.Unlock()
		r.env.Blocking(func() { <-other.done })
		table.mu.Lock()
	}
	state := c.State()
	if state == model.Linked {
		table.inProgress[c] = initialization{owner: r}
		(c.Table + layout.ClassInitializer).SetU32(r.env.GetThreadID())
		c.SetState(model.BeingInitialized)
	}
	return state, table.failures[c]
}

// release is steps 10 and 12: it publishes result, and wakes the threads that wait for c.
func (table *initializationTable) release(c *model.Class, result model.State, failure InitializationFailure) {
	table.mu.Lock()
	defer table.mu.Unlock()
	if result == model.Erroneous {
		table.failures[c] = failure
	}
	(c.Table + layout.ClassInitializer).SetU32(0)
	c.SetState(result)
	if done := table.inProgress[c].done; done != nil {
		close(done)
	}
	delete(table.inProgress, c)
}

// RemoveInitializationFailure drops the failure, if any, of a class that has been unloaded.
func (s *System) RemoveInitializationFailure(c *model.Class) {
	s.initializations.mu.Lock()
	defer s.initializations.mu.Unlock()
	delete(s.initializations.failures, c)
}

// runInitializers is the end of step 6, and steps 7 to 9.
func (r *Resolver) runInitializers(c *model.Class) error {
	isPreinitialized, err := r.env.BeginInitialization(c)
	if isPreinitialized || err != nil {
		return err
	}
	if err := r.setConstantValues(c); err != nil {
		return err
	}
	if !c.IsInterface() && c.Super != nil {
		if err := r.Initialize(c.Super); err != nil {
			return err
		}
		if err := r.initializeInterfaces(c, map[*model.Class]bool{}); err != nil {
			return err
		}
	}
	clinit := c.DeclaredMethod("<clinit>", "()V")
	if clinit == nil {
		return nil
	}
	return r.env.CallInitializer(clinit)
}

// initializeInterfaces initializes the superinterfaces of c that declare a concrete instance
// method, each after its own superinterfaces.
func (r *Resolver) initializeInterfaces(c *model.Class, visited map[*model.Class]bool) error {
	for _, i := range c.Interfaces {
		if visited[i] {
			continue
		}
		visited[i] = true
		err := r.initializeInterfaces(i, visited)
		if err == nil && !i.IsInitialized() && i.HasInstanceBodies() {
			err = r.Initialize(i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setConstantValues assigns the static fields of c that have a ConstantValue attribute.
func (r *Resolver) setConstantValues(c *model.Class) error {
	for i := range c.Fields {
		f := &c.Fields[i]
		if !f.IsStatic() || f.ConstantValue() == 0 {
			continue
		}
		if f.Kind != classfile.Reference {
			f.Set(0, heap.Value(c.File.Pool.Bits(f.ConstantValue())))
			continue
		}
		s, err := r.env.InternString(c.File.Pool.StringValue(f.ConstantValue()))
		if err != nil {
			return err
		}
		f.Set(0, s)
	}
	return nil
}
