package dependencies_test

import (
	"slices"

	"gvm/classfile"
	"gvm/internal/classes/model"
)

// A spec is a class as the JVMS sees it. The rules in this file follow its text
// by brute force, and share no code with package model.
type spec struct {
	flags      classfile.Flags
	loader     int
	pkg        string
	super      *spec
	interfaces []*spec
	methods    map[string]classfile.Flags

	class *model.Class
}

// A declaration is a method of a spec. The zero value is no method.
type declaration struct {
	owner *spec
	name  string
}

func (s *spec) isInterface() bool { return s.flags.Has(classfile.AccInterface) }
func (s *spec) isConcrete() bool  { return !s.flags.Has(classfile.AccAbstract) }

func (s *spec) isSubtypeOf(other *spec) bool {
	return s != nil && (s == other || s.super.isSubtypeOf(other) || slices.ContainsFunc(s.interfaces, func(i *spec) bool { return i.isSubtypeOf(other) }))
}

func (d declaration) has(f classfile.Flags) bool { return d.owner.methods[d.name].Has(f) }

// isOverridable reports whether d is declared, and is neither private nor static.
func (d declaration) isOverridable() bool {
	_, declared := d.owner.methods[d.name]
	return declared && !d.has(classfile.AccPrivate|classfile.AccStatic)
}

func (d declaration) method() *model.Method {
	if d.owner == nil {
		return nil
	}
	return d.owner.class.DeclaredMethod(d.name, "()V")
}

// canOverride is JVMS 5.4.5.
func (d declaration) canOverride(a declaration) bool {
	if !d.isOverridable() || !a.isOverridable() {
		return false
	}
	if a.has(classfile.AccPublic|classfile.AccProtected) || d.owner.loader == a.owner.loader && d.owner.pkg == a.owner.pkg {
		return true
	}
	for s := d.owner.super; s != a.owner; s = s.super {
		if between := (declaration{s, d.name}); d.canOverride(between) && between.canOverride(a) {
			return true
		}
	}
	return false
}

// overridesFinal is a reason to refuse a class (JVMS 5.3.5).
func (s *spec) overridesFinal() bool {
	for name := range s.methods {
		for super := s.super; super != nil; super = super.super {
			if a := (declaration{super, name}); a.has(classfile.AccFinal) && (declaration{s, name}).canOverride(a) {
				return true
			}
		}
	}
	return false
}

// selectMethod is JVMS 5.4.6, and the errors that chapter 6 lists for the invoke instructions.
func (s *spec) selectMethod(resolved declaration, all []*spec) (declaration, model.Throwable) {
	if resolved.has(classfile.AccPrivate) {
		return resolved, ""
	}
	for c := s; c != nil; c = c.super {
		switch m := (declaration{c, resolved.name}); {
		case !m.canOverride(resolved):
		case resolved.owner.isInterface() && !m.has(classfile.AccPublic):
			return declaration{}, model.IllegalAccessError
		case m.has(classfile.AccAbstract):
			return declaration{}, model.AbstractMethodError
		default:
			return m, ""
		}
	}
	declares := func(i *spec) bool {
		return i.isInterface() && s.isSubtypeOf(i) && (declaration{i, resolved.name}).isOverridable()
	}
	var defaults []declaration
	for _, i := range all {
		hidden := slices.ContainsFunc(all, func(sub *spec) bool { return sub != i && sub.isSubtypeOf(i) && declares(sub) })
		if m := (declaration{i, resolved.name}); declares(i) && !hidden && !m.has(classfile.AccAbstract) {
			defaults = append(defaults, m)
		}
	}
	switch len(defaults) {
	case 0:
		return declaration{}, model.AbstractMethodError
	case 1:
		return defaults[0], ""
	}
	return declaration{}, model.IncompatibleClassChangeError
}
