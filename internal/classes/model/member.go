package model

import (
	"bytes"
	"strings"
	"sync"
	"sync/atomic"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/flow"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
)

// Member is what fields and methods have in common.
type Member struct {
	*classfile.Member
	Class *Class
	Slot  int // index among the class's fields or methods
}

func (m *Member) IsPublic() bool    { return m.Flags.Has(classfile.AccPublic) }
func (m *Member) IsProtected() bool { return m.Flags.Has(classfile.AccProtected) }
func (m *Member) IsPrivate() bool   { return m.Flags.Has(classfile.AccPrivate) }
func (m *Member) IsStatic() bool    { return m.Flags.Has(classfile.AccStatic) }
func (m *Member) IsFinal() bool     { return m.Flags.Has(classfile.AccFinal) }

// IsPackagePrivate reports whether the member has no access modifier.
func (m *Member) IsPackagePrivate() bool {
	return !m.Flags.Has(classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate)
}

// Annotation is one of those by which the class library instructs the VM.
type Annotation string

const (
	CallerSensitive     Annotation = "Ljdk/internal/reflect/CallerSensitive;"
	HiddenFrame         Annotation = "Ljdk/internal/vm/annotation/Hidden;"
	ForceInline         Annotation = "Ljdk/internal/vm/annotation/ForceInline;"
	DontInline          Annotation = "Ljdk/internal/vm/annotation/DontInline;"
	Stable              Annotation = "Ljdk/internal/vm/annotation/Stable;"
	Scoped              Annotation = "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;"
	ReservedStackAccess Annotation = "Ljdk/internal/vm/annotation/ReservedStackAccess;"
	CompiledLambdaForm  Annotation = "Ljava/lang/invoke/LambdaForm$Compiled;"
)

// Has reports whether the member carries a, and its class may use it.
func (m *Member) Has(a Annotation) bool {
	if m.Class.Privileged {
		for found := range m.Attributes.Annotations() {
			if found == string(a) {
				return true
			}
		}
	}
	return false
}

// Field is a field of a loaded class.
type Field struct {
	Member
	Kind     classfile.Kind
	Injected bool // added by the VM, and invisible to reflection
	// Offset is from the start of the object. That of a static field is from
	// null: it is an address.
	Offset int

	mutable atomic.Bool
}

// IsEffectivelyFinal reports whether f is a static or final field of the application for which no
// store outside its initializer has been linked.
func (f *Field) IsEffectivelyFinal() bool {
	return !f.Class.Trusted && (f.IsStatic() || f.IsFinal()) && !f.mutable.Load()
}

// MarkMutable records that f may be written. All code that has folded f to a constant must be
// invalidated first.
func (f *Field) MarkMutable() { f.mutable.Store(true) }

func (f *Field) IsVolatile() bool { return f.Flags.Has(classfile.AccVolatile) }

// Get reads the field of obj, which is null for a static field.
func (f *Field) Get(obj heap.Ref) heap.Value {
	if f.IsVolatile() {
		return heap.LoadVolatile(obj.At(f.Offset), f.Kind)
	}
	return heap.Load(obj.At(f.Offset), f.Kind)
}

// Set writes the field of obj, which is null for a static field.
func (f *Field) Set(obj heap.Ref, v heap.Value) {
	if f.IsVolatile() {
		heap.StoreVolatile(obj.At(f.Offset), f.Kind, v)
	} else {
		heap.Store(obj.At(f.Offset), f.Kind, v)
	}
}

// IsTrustedFinal reports whether not even reflection may change the field.
func (f *Field) IsTrustedFinal() bool {
	return f.IsFinal() && (f.IsStatic() || f.Class.Hidden || f.Class.IsRecord())
}

func (f *Field) String() string { return f.Class.String() + "." + f.Name }

// MethodID numbers methods in the order of their creation.
type MethodID uint32

// Linker says which of MethodHandle's built-in methods a method is.
type Linker uint8

const (
	NotALinker Linker = iota
	InvokeBasic
	LinkToStatic
	LinkToSpecial
	LinkToVirtual // and linkToInterface
)

// Method is a method of a loaded class.
type Method struct {
	Member
	Version    *Version // whose file declares it
	ID         MethodID
	visibility atomic.Uint32 // a visibility
	Record     mem.Addr
	Linker     Linker
	// Replaced says that the VM runs a native of its own in place of the bytecode.
	Replaced bool
	// Instrumented says that an agent has changed the bytecode of this method of the boot
	// loader, so neither a native nor an intrinsic may run in its place.
	Instrumented bool

	// What the interpreter has counted; a race only loses counts.
	Invocations, Backedges int32

	body   atomic.Pointer[Body]
	newest atomic.Pointer[Method] // nil until it is redefined
}

// A Body holds the data needed to run a method. Most methods never need one.
type Body struct {
	*classfile.Code // without subroutines; nil for an abstract method, or a native one that runs in Go

	Params   []classfile.Kind // the receiver first, if there is one
	Result   classfile.Kind
	ArgSlots int
	Slots    int // locals and operand stack

	mayLock      bool              // some byte of the code could be a monitorenter or monitorexit
	inlineParams [8]classfile.Kind // where Params usually are
	flow         atomic.Pointer[flow.Flow]
	kinds        map[classfile.BCI][]classfile.Kind
	callSites    sync.Map // bci of an invokedynamic to its link
}

// Body returns the method's body. The class must be linked.
func (m *Method) Body() *Body {
	if b := m.body.Load(); b != nil {
		return b
	}
	_ = m.Prepare() // linking has reported any error
	return m.body.Load()
}

// Prepare builds the body.
func (m *Method) Prepare() (err error) {
	b := &Body{}
	if m.IsNative() {
		b.Code = m.synthesizeNativeGetter()
	} else if !m.Replaced {
		b.Code = m.Code()
	}
	b.Params = b.inlineParams[:0]
	if !m.IsStatic() {
		b.Params = append(b.Params, classfile.Reference)
	}
	b.Params, b.Result = classfile.ParamKinds(m.Descriptor, b.Params)
	for _, k := range b.Params {
		b.ArgSlots += k.Slots()
	}
	b.Slots = b.ArgSlots
	if b.Code != nil {
		if m.Version.MayHaveSubroutines() {
			b.Code, err = bytecode.InlineSubroutines(b.Code)
			if err != nil {
				return err
			}
		}
		b.Slots = b.MaxLocals + b.MaxStack
		has := func(op bytecode.Op) bool { return bytes.IndexByte(b.Bytes, byte(op)) >= 0 }
		b.mayLock = !m.Class.Loader.IsBoot() && (has(bytecode.Monitorenter) || has(bytecode.Monitorexit))
	}
	m.body.CompareAndSwap(nil, b)
	return nil
}

// RestrictsFinalStores reports whether only the class's initializers may set its final fields.
func (c *Class) RestrictsFinalStores() bool { return c.File.Major >= 53 }

// Flow returns the analysis of the method's bytecode.
func (m *Method) Flow() *flow.Flow {
	b := m.Body()
	if b.flow.Load() == nil {
		b.flow.CompareAndSwap(nil, flow.Analyze(m.Pool(), b.Code, b.Params))
	}
	return b.flow.Load()
}

// KindsAt is Flow().KindsAt with a cache, since the collector scans the same frames repeatedly. The
// world must be stopped.
func (m *Method) KindsAt(bci classfile.BCI) []classfile.Kind {
	b := m.Body()
	kinds, ok := b.kinds[bci]
	if !ok {
		if b.kinds == nil {
			b.kinds = map[classfile.BCI][]classfile.Kind{}
		}
		kinds = m.Flow().KindsAt(bci)
		b.kinds[bci] = kinds
	}
	return kinds
}

// CallSite holds what the invokedynamic at bci is linked to.
func (b *Body) CallSite(bci classfile.BCI) *atomic.Pointer[Resolved] {
	site, ok := b.callSites.Load(bci)
	if !ok {
		site, _ = b.callSites.LoadOrStore(bci, new(atomic.Pointer[Resolved]))
	}
	return site.(*atomic.Pointer[Resolved])
}

// Pool is the constant pool that the method's bytecode refers to.
func (m *Method) Pool() *classfile.Pool { return m.Version.File.Pool }

func (m *Method) IsAbstract() bool { return m.Flags.Has(classfile.AccAbstract) }
func (m *Method) IsNative() bool   { return m.Flags.Has(classfile.AccNative) }
func (m *Method) IsSynchronized() bool {
	return m.Flags.Has(classfile.AccSynchronized) && m.Name != "<clinit>"
}
func (m *Method) IsConstructor() bool { return m.Name == "<init>" }

// RegistersFinalizer reports whether m is Object's constructor with an agent's bytecode. The
// interpreter then does what the replacing native would have, before it runs that bytecode.
func (m *Method) RegistersFinalizer() bool {
	return m.Instrumented && m.IsConstructor() && m.Class.IsObject()
}

// The visibilities of a method's frames. The value is 0 until IsHidden computes it.
const (
	frameVisible = 1 + iota
	frameHidden
)

// IsHidden reports whether stack traces leave the method's frames out.
func (m *Method) IsHidden() bool {
	visibility := m.visibility.Load()
	if visibility == 0 {
		visibility = frameVisible
		if m.Class.Hidden || m.Has(HiddenFrame) {
			visibility = frameHidden
		}
		m.visibility.Store(visibility)
	}
	return visibility == frameHidden
}

// HasUnbalancedMonitors reports whether m, which must be verified, may end with more or fewer
// monitors than it began with. Only the interpreter runs it, and makes that an error.
func (m *Method) HasUnbalancedMonitors() bool {
	return m.Body().mayLock && !m.Flow().HasBalancedMonitors()
}

// IsStaticallyBound reports whether no class can override m.
func (m *Method) IsStaticallyBound() bool {
	return m.Flags.Has(classfile.AccStatic|classfile.AccPrivate|classfile.AccFinal) || m.Class.IsFinal() || m.IsConstructor()
}

// Entry is the address that calls of the method jump to.
func (m *Method) Entry() mem.Addr { return mem.Addr((m.Record + layout.MethodEntry).Atomic64().Load()) }

// SetEntry redirects every future call of the method.
func (m *Method) SetEntry(a mem.Addr) { (m.Record + layout.MethodEntry).Atomic64().Store(uint64(a)) }

// Dispatch says how a virtual call of m finds its target: see layout.MethodDispatch.
func (m *Method) Dispatch() int { return int(int32((m.Record + layout.MethodDispatch).U32())) }

func (m *Method) setDispatch(d int) { (m.Record + layout.MethodDispatch).SetU32(uint32(d)) }

// String is the name that traces use: CallTest::call.
func (m *Method) String() string { return m.Class.String() + "::" + m.Name }

// Declaration is the name that error messages use: int CallTest.call(Foo).
func (m *Method) Declaration() string { return Declaration(m.Class.String()+"."+m.Name, m.Descriptor) }

// Declaration formats a method as Java source would.
func Declaration(name, descriptor string) string {
	params, result := classfile.SplitMethod(descriptor)
	for i, p := range params {
		params[i] = classfile.TypeName(p)
	}
	return classfile.TypeName(result) + " " + name + "(" + strings.Join(params, ", ") + ")"
}

// Resolved is the outcome of resolving a constant pool entry or a call site.
// It never changes once published.
type Resolved struct {
	Err          error
	Class        *Class // also the class through which a member was named
	Field        *Field
	Method       *Method
	Special      *Method     // what invokespecial selects
	Selector     mem.Addr    // what invokevirtual and invokeinterface dispatch on
	Object       heap.Handle // the appendix that a call passes last
	ValueAddress mem.Addr    // holds the value of a constant
	Adapted      bool        // Method is a static invoker that java.lang.invoke supplied
}
