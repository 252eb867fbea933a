package instrument

import (
	"bytes"
	"slices"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
	"gvm/loader"
)

// A transformTarget is the class whose bytes are passed to the transformers.
type transformTarget struct {
	loader *model.Loader
	name   string
	mirror heap.Handle // null while it loads
	domain heap.Handle
}

func newTransformTarget(t *rt.Thread, c *model.Class) transformTarget {
	return transformTarget{c.Loader, c.Name, c.Mirror, t.Mirrors.GetProtectionDomain(c)}
}

// Transform passes a class that is loading through all transformers.
func (agents *Agents) Transform(t *rt.Thread, l *model.Loader, d loader.Definition) (final, base []byte, err error) {
	return agents.transform(t, transformTarget{loader: l, name: d.Name, domain: d.Domain}, d.Bytes)
}

// transform runs the transformers that cannot retransform, whose result is the base,
// and then the others.
func (agents *Agents) transform(t *rt.Thread, s transformTarget, file []byte) (final, base []byte, err error) {
	base, err = agents.runTransformers(t, s, file, false)
	if err == nil {
		final, err = agents.runTransformers(t, s, base, true)
	}
	return final, base, err
}

// runTransformers runs the transformers of one kind, in the order in which their agents started.
func (agents *Agents) runTransformers(t *rt.Thread, s transformTarget, file []byte, retransformers bool) (_ []byte, err error) {
	for _, a := range agents.listStarted() {
		file, err = a.transform(t, s, file, retransformers)
		if err != nil {
			return nil, err
		}
	}
	return file, nil
}

// transform runs the agent's transformers of one kind. A class that its transformers
// cause to load is hidden from this agent, and from no other.
func (a *agent) transform(t *rt.Thread, s transformTarget, file []byte, retransformers bool) ([]byte, error) {
	if retransformers && !a.retransforms.Load() || !retransformers && !a.transforms.Load() {
		return file, nil
	}
	_, isReentrant := a.transformingThreads.LoadOrStore(t, nil)
	if isReentrant {
		return file, nil
	}
	defer a.transformingThreads.Delete(t)
	defer t.Release(t.Scope())
	name, err := t.Strings.InternSymbolOrNull(s.name)
	if err != nil {
		return nil, err
	}
	array, err := t.Objects.NewBytes(file)
	if err != nil {
		return nil, err
	}
	module := s.loader.ModuleOf(model.PackageOf(s.name))
	result, err := t.Object(t.CallVirtual(a.instrumentation, "transform",
		"(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B",
		module.Object, s.loader.Object, name, s.mirror, s.domain, array, heap.Bool(retransformers)))
	if result == heap.Null {
		return file, err
	}
	return bytes.Clone(result.Ref().Bytes()), addAgentReadEdges(t, module)
}

// addAgentReadEdges lets the code that an agent has put in a module call the agent's classes.
func addAgentReadEdges(t *rt.Thread, m *model.Module) (err error) {
	if m.IsNamed() && !m.Reads(t.VM.Boot.Unnamed) {
		_, err = t.CallStatic("jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V", m.Object)
	}
	return err
}

func isModifiable(c *model.Class) bool { return c.File != nil && !c.Hidden }

// redefineAll redefines a class for each element of an array: all of them at once, or none.
func redefineAll(t *rt.Thread, array heap.Handle, prepare func(*rt.Thread, heap.Handle) (*model.Redefinition, error)) error {
	all := make([]*model.Redefinition, array.Ref().Len())
	for i := range all {
		var err error
		all[i], err = prepare(t, t.Handle(array.Ref().Elem(i)))
		if err != nil {
			return err
		}
	}
	t.VM.Speculator.Redefine(t, all)
	invalidateReflectionCaches(t, all)
	return nil
}

// invalidateReflectionCaches makes the library discard the members and annotations that it
// has cached for the redefined classes, and for their subtypes, which inherit both.
func invalidateReflectionCaches(t *rt.Thread, redefined []*model.Redefinition) {
	isRedefined := map[*model.Class]bool{}
	for _, d := range redefined {
		isRedefined[d.Class] = true
	}
	var isAffected func(c *model.Class) bool
	isAffected = func(c *model.Class) bool {
		return c != nil && (isRedefined[c] || isAffected(c.Super) || slices.ContainsFunc(c.Interfaces, isAffected))
	}
	count := t.VM.Known.Class.DeclaredField("classRedefinedCount", "I")
	for c := range t.Registry.EachClass {
		if !isDefined(c) || !isAffected(c) {
			continue
		}
		if mirror := c.Mirror.Ref(); mirror != 0 {
			count.Set(mirror, heap.Int(count.Get(mirror).Int()+1))
		}
	}
}

// prepareRedefinition transforms and checks a java.lang.instrument.ClassDefinition.
func (agents *Agents) prepareRedefinition(t *rt.Thread, definition heap.Handle) (*model.Redefinition, error) {
	c := t.Mirrors.GetClass(t.Fields.GetObject(definition, "mClass"))
	if err := checkModifiable(t, c); err != nil {
		return nil, err
	}
	final, base, err := agents.transform(t, newTransformTarget(t, c), bytes.Clone(t.Fields.Get(definition, "mClassFile").Ref().Bytes()))
	if err != nil {
		return nil, err
	}
	return t.Resolver.Redefinition(c, final, base)
}

func (agents *Agents) prepareRetransformation(t *rt.Thread, mirror heap.Handle) (*model.Redefinition, error) {
	c := t.Mirrors.GetClass(mirror)
	if err := checkModifiable(t, c); err != nil {
		return nil, err
	}
	base := c.Newest().Bytes
	final, err := agents.runTransformers(t, newTransformTarget(t, c), base, true)
	if err != nil {
		return nil, err
	}
	return t.Resolver.Redefinition(c, final, base)
}

func checkModifiable(t *rt.Thread, c *model.Class) error {
	switch {
	case c == nil:
		return model.NullPointerException
	case !isModifiable(c):
		return t.ThrowNew("java/lang/instrument/UnmodifiableClassException", "()V")
	}
	return nil
}
