package indy

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/loader"
)

// A lambda is the arguments of LambdaMetafactory, in the words of its specification.
type lambda struct {
	*site
	factory    signature   // from the captured values to the interface
	methods    []signature // the interface's method, then its bridges
	dynamic    signature   // what the method takes and returns at this site
	impl       implementation
	interfaces []*model.Class

	serializable bool
}

// An implementation is the method that a lambda passes its calls on to. Its
// signature is that of a handle: with the receiver, or with the new object.
type implementation struct {
	signature
	kind   classfile.RefKind
	via    *model.Class
	method *model.Method
}

func (p *Planner) planLambda(s *site, alternate bool) (*Plan, error) {
	if s.from.Hidden { // which the new class could not name
		return nil, ErrUnsupportedSite
	}
	l := &lambda{site: s}
	if err := l.resolveArguments(alternate); err != nil {
		return nil, err
	}
	if len(s.args) > 0 || !l.hasSupportedInterfaces() || !l.areTypesCompatible() {
		return nil, ErrUnsupportedSite
	}
	name := s.from.Name + "$$Lambda"
	if s.getLibraryVersion() < classfile.Java21 {
		name += "$" + strconv.Itoa(int(p.lambdas.Add(1)))
	}
	plan, err := s.planNestmate(l.write(name))
	if err == nil {
		plan.NeedsInstance = len(l.factory.params) == 0
	}
	return plan, err
}

func (l *lambda) resolveArguments(alternate bool) (err error) {
	l.factory, err = l.resolve(l.descriptor)
	if err != nil {
		return err
	}
	l.interfaces = []*model.Class{l.factory.result}
	err = l.addMethod()
	if err != nil {
		return err
	}
	err = l.resolveImplementation()
	if err != nil {
		return err
	}
	l.dynamic, err = l.nextSignature()
	if err != nil || !alternate {
		return err
	}
	return l.resolveAlternatives()
}

func (l *lambda) nextSignature() (signature, error) {
	i, err := l.nextArg(classfile.TagMethodType)
	if err != nil {
		return signature{}, err
	}
	return l.resolve(l.pool.Descriptor(i))
}

func (l *lambda) addMethod() error {
	method, err := l.nextSignature()
	if slices.ContainsFunc(l.methods, func(m signature) bool { return m.descriptor == method.descriptor }) {
		return ErrUnsupportedSite
	}
	l.methods = append(l.methods, method)
	return err
}

func (l *lambda) addMarker() error {
	i, err := l.nextArg(classfile.TagClass)
	if err != nil {
		return err
	}
	marker, err := l.Class(l.version, i)
	if !slices.Contains(l.interfaces, marker) {
		l.interfaces = append(l.interfaces, marker)
	}
	return err
}

// resolveAlternatives reads what only altMetafactory takes.
func (l *lambda) resolveAlternatives() error {
	const flagSerializable, flagMarkers, flagBridges = 1, 2, 4
	i, err := l.nextArg(classfile.TagInteger)
	if err != nil {
		return err
	}
	flags := l.pool.Bits(i)
	if flags&flagMarkers != 0 {
		err = l.readCountedList(l.addMarker)
	}
	if flags&flagBridges != 0 && err == nil {
		err = l.readCountedList(l.addMethod)
	}
	l.serializable = flags&flagSerializable != 0
	if l.serializable && err == nil && !slices.ContainsFunc(l.interfaces, isSerializable) {
		var marker *model.Class
		marker, err = l.Load(l.Boot, serializableClass)
		l.interfaces = append(l.interfaces, marker)
	}
	return err
}

// readCountedList reads a count, and then that many items.
func (l *lambda) readCountedList(item func() error) error {
	count, err := l.nextArg(classfile.TagInteger)
	for i := uint64(0); err == nil && i < l.pool.Bits(count); i++ {
		err = item()
	}
	return err
}

const serializableClass = "java/io/Serializable"

func isSerializable(c *model.Class) bool {
	return slices.ContainsFunc(append([]*model.Class{c}, c.AllInterfaces...), func(i *model.Class) bool { return i.Is(serializableClass) })
}

func (l *lambda) resolveImplementation() error {
	handle, err := l.nextArg(classfile.TagMethodHandle)
	if err != nil {
		return err
	}
	impl := &l.impl
	var member classfile.Index
	impl.kind, member = l.pool.MethodHandle(handle)
	ref := l.pool.Member(member)
	impl.via, err = l.Class(l.version, ref.Class)
	if err != nil {
		return err
	}
	if impl.kind < classfile.RefInvokeVirtual || impl.via.IsArray() || loader.Polymorphic(impl.via, ref.Name) != nil {
		return ErrUnsupportedSite
	}
	if err := l.Link(impl.via); err != nil {
		return err
	}
	impl.method, err = l.FindMethod(l.from, impl.via, ref.Name, ref.Descriptor, l.pool.Tag(member) == classfile.TagInterfaceMethodref)
	if _, isLinkageError := errors.AsType[*model.Error](err); isLinkageError || err == nil && !impl.isCallableFromNestmate(l.from) {
		return ErrUnsupportedSite
	} else if err != nil {
		return err
	}
	impl.signature, err = l.resolve(ref.Descriptor)
	if impl.kind == classfile.RefNewInvokeSpecial {
		impl.result = impl.via
	} else if impl.hasReceiver() {
		impl.params = append([]*model.Class{impl.via}, impl.params...)
	}
	return err
}

func (impl *implementation) hasReceiver() bool {
	return impl.kind != classfile.RefInvokeStatic && impl.kind != classfile.RefNewInvokeSpecial
}

// isCallableFromNestmate reports whether a nestmate of from can do what from's handle does.
func (impl *implementation) isCallableFromNestmate(from *model.Class) bool {
	switch m := impl.method; {
	case m.IsStatic() != (impl.kind == classfile.RefInvokeStatic), m.IsProtected() && !from.InSamePackage(m.Class):
		return false
	case impl.kind == classfile.RefInvokeSpecial:
		return m.IsPrivate() && m.Class == from && impl.via == from
	}
	return true
}

func (l *lambda) hasSupportedInterfaces() bool {
	for _, i := range l.interfaces {
		if !i.IsInterface() || isSerializable(i) && !l.serializable {
			return false
		}
		if _, sealed := i.File.PermittedSubclasses(); sealed {
			return false
		}
	}
	// The serial form names other kinds of handle as the library has normalized them.
	if l.serializable && (l.impl.hasReceiver() || l.name == "writeReplace") {
		return false
	}
	ofObject := func(m classfile.Member) bool { return m.Name == l.name }
	return !strings.ContainsAny(l.name, "<>") && !slices.ContainsFunc(l.Boot.Find(objectClass).File.Methods, ofObject)
}

// areTypesCompatible checks the linkage invariants of LambdaMetafactory.
func (l *lambda) areTypesCompatible() bool {
	captured, impl := len(l.factory.params), l.impl.params
	if len(impl) != captured+len(l.dynamic.params) {
		return false
	}
	for i, given := range slices.Concat(l.factory.params, l.dynamic.params) {
		switch isReceiver := i == 0 && l.impl.hasReceiver(); {
		case isReceiver && !given.IsSubtypeOf(impl[i]), !isReceiver && i < captured && given != impl[i], !isAdaptable(given, impl[i], true):
			return false
		}
	}
	returns := func(from, to *model.Class) bool { return isVoid(to) || isAdaptable(from, to, false) }
	for _, m := range l.methods {
		if !slices.EqualFunc(l.dynamic.params, m.params, (*model.Class).IsSubtypeOf) || !isAdaptable(l.dynamic.result, m.result, true) || !returns(l.impl.result, m.result) {
			return false
		}
	}
	return returns(l.impl.result, l.dynamic.result)
}

func (l *lambda) write(name string) *classWriter {
	w := newClassWriter(name)
	for _, i := range l.interfaces {
		w.Interfaces = append(w.Interfaces, w.ClassRef(i.Name))
	}
	for i, c := range l.factory.params {
		w.Field(classfile.AccPrivate|classfile.AccFinal, capturedField(i), c.Descriptor())
	}
	constructor := strings.TrimSuffix(l.descriptor, l.factory.result.Descriptor()) + "V"
	w.addMethod(classfile.AccPrivate, "<init>", constructor, func(c *code) {
		c.load(this)
		c.call(bc.Invokespecial, objectClass, "<init>", "()V")
		for i, value := range getParameterLocals(constructor, 1) {
			c.load(this, value)
			c.accessField(bc.Putfield, name, capturedField(i), l.factory.params[i].Descriptor())
		}
		c.emitReturn(classfile.Void)
	})
	for i, m := range l.methods {
		flags := classfile.AccPublic
		if i > 0 && l.getLibraryVersion() > classfile.Java21 {
			flags |= classfile.AccBridge
		}
		w.addMethod(flags, l.name, m.descriptor, func(c *code) { l.forward(c, m) })
	}
	if l.serializable {
		w.addMethod(classfile.AccPrivate|classfile.AccFinal, "writeReplace", "()"+objectType, l.writeReplace)
	}
	if len(l.factory.params) == 0 {
		w.addTargetMethod("("+objectType+")"+objectType, func(c *code) {
			c.load(this)
			c.emitReturn(classfile.Reference)
		})
		return w
	}
	w.addTargetMethod(l.descriptor, func(c *code) {
		c.allocate(name)
		c.load(getParameterLocals(constructor, 0)...)
		c.call(bc.Invokespecial, name, "<init>", constructor)
		c.emitReturn(classfile.Reference)
	})
	return w
}

func capturedField(i int) string { return "arg$" + strconv.Itoa(i+1) }

func (l *lambda) loadCaptured(c *code, i int) {
	c.load(this)
	c.accessField(bc.Getfield, c.name, capturedField(i), l.factory.params[i].Descriptor())
}

// forward writes the interface's method, or a bridge.
func (l *lambda) forward(c *code, m signature) {
	impl := &l.impl
	op, tag := bc.Invokevirtual, classfile.TagMethodref
	if impl.via.IsInterface() {
		op, tag = bc.Invokeinterface, classfile.TagInterfaceMethodref
	}
	switch impl.kind {
	case classfile.RefInvokeStatic:
		op = bc.Invokestatic
	case classfile.RefNewInvokeSpecial:
		op = bc.Invokespecial
		c.allocate(impl.via.Name)
	}
	for i := range l.factory.params {
		l.loadCaptured(c, i)
	}
	for i, param := range getParameterLocals(m.descriptor, 1) {
		c.load(param)
		c.cast(m.params[i], l.dynamic.params[i])
		c.adapt(l.dynamic.params[i], impl.params[len(l.factory.params)+i])
	}
	c.invoke(op, c.MemberRef(tag, impl.via.Name, impl.method.Name, impl.descriptor), impl.descriptor)
	if !isVoid(m.result) {
		c.adapt(impl.result, m.result)
	}
	c.emitReturn(m.result.Primitive)
}

// writeReplace returns the serial form, which the capturing class knows how to read.
func (l *lambda) writeReplace(c *code) {
	const form, threeStrings = "java/lang/invoke/SerializedLambda", stringType + stringType + stringType
	c.allocate(form)
	c.emitWithClass(bc.LdcW, 1, l.from.Name)
	c.pushStrings(l.factory.result.Name, l.name, l.methods[0].descriptor)
	c.pushShort(int(l.impl.kind))
	c.pushStrings(l.impl.method.Class.Name, l.impl.method.Name, l.impl.descriptor, l.dynamic.descriptor)
	c.pushShort(len(l.factory.params))
	c.emitWithClass(bc.Anewarray, 0, objectClass)
	for i, captured := range l.factory.params {
		c.emit(bc.Dup, 1)
		c.pushShort(i)
		l.loadCaptured(c, i)
		if captured.IsPrimitive() {
			c.box(captured.Primitive)
		}
		c.emit(bc.Aastore, -3)
	}
	c.call(bc.Invokespecial, form, "<init>", "(Ljava/lang/Class;"+threeStrings+"I"+threeStrings+stringType+"["+objectType+")V")
	c.emitReturn(classfile.Reference)
}
