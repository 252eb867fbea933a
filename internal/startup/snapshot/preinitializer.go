package snapshot

import (
	"errors"
	"fmt"
	"slices"

	"gvm/internal/classes/model"
	"gvm/internal/runtime/interp"
	"gvm/internal/runtime/rt"
)

// A preinitializer runs class initializers while the snapshot is created, and records what they depend
// on. A class is then saved in one of three ways:
//
//   - initialized, if it depends on nothing;
//   - with a propertyDependency, if it depends on system properties;
//   - discarded, with its static fields empty, if it depends on the working directory.
//
// A class also has the dependencies of every class that its initializer uses.
type preinitializer struct {
	*builder
	commandLineProperties map[string]string // the properties of the command line

	startedClasses []*model.Class // in the order in which their initializers were called
	discarded      map[*model.Class]bool
}

func (m *builder) preinitialize(s *Config, engine *interp.Engine) error {
	if err := m.initialize(launcherClasses); err != nil {
		return err
	}
	r := &preinitializer{builder: m, commandLineProperties: s.Options.Properties, discarded: map[*model.Class]bool{}}
	locale, err := m.Object(m.CallStatic("java/util/Locale", "getDefault", "()Ljava/util/Locale;"))
	if err != nil {
		return err
	}
	m.propertyDependencies, m.VM.Preinitializer, engine.OnCall = propertyDependencies{}, r, r.inspectCall
	err = m.initializeClassLists(locale)
	m.VM.Preinitializer, engine.OnCall = nil, nil

	r.discard(m.findLoadedClasses(imageReaders)...)
	r.resetDependentClasses()
	for c := range r.discarded {
		delete(m.propertyDependencies, c.ID)
		clearStatics(c)
	}
	for _, p := range m.propertyDependencies {
		for i := 0; i < len(p.properties) && err == nil; i++ {
			p.properties[i], err = readPropertyValue(m.Thread, p.properties[i].name) // none has been set meanwhile
		}
	}
	return err
}

// CanSkipInitializer is called at each first use of a class.
func (r *preinitializer) CanSkipInitializer(_ *rt.Thread, c *model.Class) (bool, error) {
	switch p, hasDependency := r.propertyDependencies[c.ID]; {
	case r.discarded[c]:
		r.discard(r.listInitializing()...)
	case hasDependency:
		r.dependOn(c, p.properties...)
	default:
		r.resetDependentClasses()
		r.startedClasses = append(r.startedClasses, c)
		return false, nil
	}
	return true, nil
}

// resetDependentClasses makes the next use of each dependent class a first use, so that
// CanSkipInitializer is called for it.
func (r *preinitializer) resetDependentClasses() {
	for _, c := range r.startedClasses {
		if _, hasDependency := r.propertyDependencies[c.ID]; c.IsInitialized() && (hasDependency || r.discarded[c]) {
			c.Uninitialize()
		}
	}
}

// listInitializing returns the classes whose initializers are under way, innermost last.
func (r *preinitializer) listInitializing() []*model.Class {
	return slices.DeleteFunc(slices.Clone(r.startedClasses), func(c *model.Class) bool { return c.State() != model.BeingInitialized })
}

func (r *preinitializer) dependOn(reader *model.Class, properties ...propertyValue) {
	for _, c := range r.listInitializing() {
		r.propertyDependencies.add(c, reader, properties...)
	}
}

func (r *preinitializer) discard(classes ...*model.Class) {
	for _, c := range classes {
		r.discarded[c] = true
	}
}

// inspectCall is called for every Java call. It detects the dependencies that arise in Java code;
// nativeAllowlist detects those of natives.
func (r *preinitializer) inspectCall(t *rt.Thread, m *model.Method) {
	defer t.Release(t.Scope())
	switch receiver := t.Args[0].Ref(); {
	case m.Class.Is("jdk/internal/util/StaticProperty") && m.Name == "userDir":
		r.discard(r.listInitializing()...)
	case m.Class.Is("java/util/Locale") && m.Name == "getDefault" && len(r.listInitializing()) > 0:
		// Outside an initializer, JDK 17 asks in order to put "jrt" into lower case.
		r.allowlist.recordViolation(errors.New("an initializer asks for the default locale, which a program may set"))
	case m.IsStatic():
	case m.Class.Is("jdk/internal/loader/BuiltinClassLoader") && receiver == getAppLoader(t).Ref():
		r.allowlist.recordViolation(fmt.Errorf("%s searches the class path", m))
	case m.Class.Is("java/util/Properties") && receiver == getStaticObject(t, systemClass, "props").Ref():
		if m.Name == "getProperty" {
			r.allowlist.recordViolation(r.recordPropertyRead(t.Strings.Read(t.Handle(t.Args[1].Ref()))))
		} else {
			r.allowlist.recordViolation(fmt.Errorf("%s uses the system properties", m))
		}
	}
}

func (r *preinitializer) recordPropertyRead(property string) error {
	_, isGiven := r.commandLineProperties[property]
	switch initializing := r.listInitializing(); {
	case isGiven:
		return fmt.Errorf("cannot preinitialize when the command line sets %s", property)
	case isDebugProperty(property):
	case len(initializing) == 0:
		return fmt.Errorf("%s is read outside an initializer", property)
	default:
		r.dependOn(initializing[len(initializing)-1], propertyValue{name: property})
	}
	return nil
}
