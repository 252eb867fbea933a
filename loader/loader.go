// Package loader is chapter 5 of the JVMS. It loads (define.go), links (link.go), resolves
// (resolve.go, invoke.go) and initializes (initialize.go), each as late as the JVMS allows.
//
// Loading Bar for `new Bar(0)` finds its bytes, defines it and its supertypes, and calls
// Env.AddToHierarchy. That may invalidate compiled code; the loader does not know that compilers
// exist.
//
// Invariant: a class is added to the hierarchy before it can have an instance or be the result of a
// resolution. That happens when it is loaded, except for a class that only the verifier has requested:
// otherwise `Foo f = new Bar()` anywhere in a class would end all speculation on Foo before main
// starts.
package loader

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/loader/classpath"
)

// Env is the thread on whose behalf a Resolver works.
type Env interface {
	InitializationEnv

	// LoadClass asks a loader other than the boot loader for a class.
	LoadClass(l *model.Loader, name string) (*model.Class, error)
	// Transform returns the bytes of d after the agents' transformations, and those that a
	// retransformation is to start from.
	Transform(l *model.Loader, d Definition) (final, base []byte, err error)
	// Define completes a new class, and creates its mirror, before it is published.
	Define(c *model.Class) error
	// Loaded reports a class that has been defined.
	Loaded(c *model.Class)
	// MarkFieldMutable is called before a store to f, outside its initializer, is linked.
	MarkFieldMutable(f *model.Field, writer *model.Class)
	// Linked reports a class that has been linked, perhaps by two threads at once.
	Linked(c *model.Class)
	// AddToHierarchy adds c, whose supertypes are in the hierarchy, to it.
	AddToHierarchy(c *model.Class)
	// LinkPolymorphic links a call of MethodHandle.invoke or of another signature-polymorphic method.
	LinkPolymorphic(caller *model.Class, generic *model.Method, descriptor string) (*model.Resolved, error)
	// AsLinkageError returns err in a form that can be thrown again, or nil if it
	// is no LinkageError.
	AsLinkageError(err error) *model.Error
	// ClearPending drops the exception of an error that is not passed on.
	ClearPending()
	// RetryAfterUnloading calls allocate, and again after unloading classes if it has
	// failed for lack of metadata or global handles.
	RetryAfterUnloading(allocate func() error) error
	// Block and Unblock enclose long work that does not touch the Java heap.
	Block()
	Unblock()
}

// Config says where boot classes are and which classes to verify.
type Config struct {
	Image      *classpath.Image
	Append     *classpath.Path            // -Xbootclasspath/a
	Patches    map[string]*classpath.Path // --patch-module
	Preview    bool
	VerifyNone bool
	VerifyAll  bool
}

// System is the state that all threads share.
type System struct {
	Config
	Registry *model.Registry
	Boot     *model.Loader
	JavaBase *model.Module

	maxVersion      uint16 // that of java.lang.Object
	primitives      [classfile.Reference]atomic.Pointer[model.Class]
	publishMu       sync.Mutex // held while an array or primitive class is published
	hiddenClasses   atomic.Uint64
	constraints     constraints
	initializations initializationTable
	permanentFiles  permanentFiles
	linkers         sync.Map // name and erased descriptor to *model.Method
}

// NewSystem returns a system with no classes.
func NewSystem(registry *model.Registry, config Config) *System {
	boot := model.NewLoader(heap.Null, heap.Strong, "'bootstrap'")
	boot.Builtin, boot.Privileged = true, true
	s := &System{Config: config, Registry: registry, Boot: boot, JavaBase: &model.Module{Name: "java.base", Loader: boot}}
	s.initializations.inProgress = map[*model.Class]initialization{}
	s.initializations.failures = map[*model.Class]InitializationFailure{}
	return s
}

// Resolver is one thread's access to the system.
type Resolver struct {
	*System
	env           Env
	verifierDepth int          // depth of loads that the verifier has asked for
	defining      []definition // innermost last
	Request       LoadRequest  // the innermost class-load request in progress
}

// A LoadRequest describes a class that is loaded as a supertype of Requester, or to verify one of its
// methods.
type LoadRequest struct {
	Name      string
	Requester *model.Class
	Verifying *classfile.Member // nil if it needs a supertype
}

func (r *Resolver) findForRequest(d LoadRequest) (*model.Class, error) {
	defer func(outer LoadRequest) { r.Request = outer }(r.Request)
	r.Request = d
	return r.find(d.Requester.Loader, d.Name)
}

type definition struct {
	loader *model.Loader
	name   string
	group  heap.Group
}

// NewResolver returns the resolver of a thread.
func (s *System) NewResolver(env Env) *Resolver { return &Resolver{System: s, env: env} }

// NewPassiveResolver returns a resolver for a compiler. It loads nothing, and fails with
// ErrNotLoaded where it would have to.
func (s *System) NewPassiveResolver() *Resolver { return &Resolver{System: s} }

// ErrNotLoaded is the error of a passive resolver.
var ErrNotLoaded = errors.New("not loaded")

// allocateMetadata is Env.RetryAfterUnloading; a passive resolver tries only once.
func (r *Resolver) allocateMetadata(allocate func() error) error {
	if r.env == nil {
		return allocate()
	}
	return r.env.RetryAfterUnloading(allocate)
}

// EachDefiningGroup visits the groups of the classes that this thread is defining.
func (r *Resolver) EachDefiningGroup(visit func(heap.Group)) {
	for _, d := range r.defining {
		visit(d.group)
	}
}

// Load returns the class or array class that l has under an internal name.
func (r *Resolver) Load(l *model.Loader, name string) (*model.Class, error) {
	c, err := r.find(l, name)
	if err == nil {
		err = r.AddToHierarchy(c)
	}
	return c, err
}

// LoadType is Load for a field descriptor; "V" is void.
func (r *Resolver) LoadType(l *model.Loader, descriptor string) (*model.Class, error) {
	switch descriptor[0] {
	case 'L':
		return r.Load(l, descriptor[1:len(descriptor)-1])
	case '[':
		return r.Load(l, descriptor)
	}
	return r.Primitive(classfile.KindOf(descriptor))
}

// find is Load without adding the class to the hierarchy.
func (r *Resolver) find(l *model.Loader, name string) (*model.Class, error) {
	if strings.HasPrefix(name, "[") {
		return r.findArray(l, name)
	}
	if c := l.Find(name); c != nil {
		return c, nil
	}
	if l.Reflective {
		return r.find(l.Parent, name)
	}
	if r.env == nil {
		return nil, ErrNotLoaded
	}
	if l.IsBoot() {
		c, err := r.FindBoot(name)
		if c == nil && err == nil {
			err = newNoClassDefFoundError(name)
		}
		return c, err
	}
	c, err := r.env.LoadClass(l, name)
	if err != nil {
		return nil, err
	}
	if c == nil || c.Name != name {
		return nil, newNoClassDefFoundError(name)
	}
	return r.record(l, c)
}

func newNoClassDefFoundError(name string) error {
	return &model.Error{Class: model.NoClassDefFoundError, Message: name}
}

// record makes l an initiating loader of c.
func (r *Resolver) record(l *model.Loader, c *model.Class) (*model.Class, error) {
	known, err := r.constraints.record(l, c)
	if err == nil && known == c && c.Group != heap.Strong && c.Group != l.Group {
		r.Registry.GlobalHandles.New(l.Group, c.Mirror.Ref()) // c lives as long as l
	}
	return known, err
}

// AddToHierarchy adds c and its supertypes to the hierarchy, unless they are in it.
func (r *Resolver) AddToHierarchy(c *model.Class) error {
	if c.IsInHierarchy() {
		return nil
	}
	if r.env == nil {
		return ErrNotLoaded
	}
	if c.Super != nil {
		_ = r.AddToHierarchy(c.Super) // only a passive resolver can fail
	}
	for _, i := range c.Interfaces {
		_ = r.AddToHierarchy(i)
	}
	r.env.AddToHierarchy(c)
	return nil
}

// RecordUse adds c, which Java code has looked up by name, to the hierarchy. It does nothing while
// this thread is loading a class for the verifier.
func (r *Resolver) RecordUse(c *model.Class) {
	if r.verifierDepth == 0 {
		_ = r.AddToHierarchy(c)
	}
}
