// Package verify proves that a class's bytecode is type safe (JVMS 4.10).
//
// One abstract interpreter, over types in place of values, has two drivers. Type
// checking makes a single pass, and compares its state at each jump with the
// StackMapTable. Type inference, for classes before Java 6, has no such table
// and iterates until the states at all joins are stable.
//
// Types are known by name, and a class is loaded only where its name does not decide a check. Programs
// can see which classes are loaded, so that choice is HotSpot's, as is what gets accepted.
//
// Invariant: in a verified method, every reachable instruction finds operands of the types it needs.
// Interface types are the exception: any object is assignable to one, so a call through an interface
// needs a check at run time.
package verify

import (
	"errors"

	"gvm/classfile"
)

// A Hierarchy gives the view of the class's own loader.
type Hierarchy interface {
	// Lookup loads a class or interface that a method needs, never an array, without
	// linking it. For the name of the class being verified it returns that class, even if hidden.
	Lookup(name string, method *classfile.Member) (Type, error)
}

// A Type is a loaded class or interface. Types are compared with ==.
type Type interface {
	Name() string // in internal form
	IsInterface() bool
	// Super returns the superclass, or a nil interface for java.lang.Object.
	Super() Type
	// Declared returns the flags of a field or method that the type itself declares.
	Declared(name, descriptor string) (flags classfile.Flags, ok bool)
	// SamePackage reports whether other has the same loader and package.
	SamePackage(other Type) bool
}

// Class verifies every method of a class that has passed its format check. The
// error is an [*Error], or whatever Lookup returned.
func Class(cf *classfile.Class, h Hierarchy) error {
	v := newVerifier(cf, h)
	if cf.Major >= classfile.Java6 {
		err := v.run((*method).typeCheck)
		if !errors.Is(err, v.rejection) || v.rejection.unreadable || cf.Major > classfile.Java6 {
			return err
		}
		// In Java 6 the StackMapTable could still be absent or incorrect.
	}
	v.inferring = true
	clear(v.assignable)
	return v.run((*method).infer)
}

// A verifier holds what the methods of one class share.
type verifier struct {
	class     *classfile.Class
	pool      *classfile.Pool
	hierarchy Hierarchy
	inferring bool
	current   *classfile.Member // the method being verified
	rejection *Error            // the latest of its own errors, as against those of Lookup

	this       vtype
	classes    []namedClass // by the payload of a reference type
	byName     map[string]vtype
	entries    []poolEntry // by pool index
	signatures []vtype     // storage for entries
	assignable map[[2]vtype]bool
}

func newVerifier(cf *classfile.Class, h Hierarchy) *verifier {
	classes := len(wellKnown) + cf.Pool.Len()/12
	v := &verifier{
		class: cf, pool: cf.Pool, hierarchy: h,
		classes:    make([]namedClass, 0, classes),
		byName:     make(map[string]vtype, classes),
		entries:    make([]poolEntry, cf.Pool.Len()),
		signatures: make([]vtype, 0, cf.Pool.Len()/2),
		assignable: map[[2]vtype]bool{},
	}
	for _, name := range wellKnown {
		v.getTypeByName(name)
	}
	v.this = v.getTypeByName(cf.Name)
	return v
}

// abort is the panic that carries an error out to run.
type abort struct{ err error }

func (v *verifier) run(driver func(*method)) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	m := method{verifier: v}
	for i := range v.class.Methods {
		member := &v.class.Methods[i]
		if code := member.Code(); code != nil {
			v.current = member
			m.begin(member, code)
			driver(&m)
		}
	}
	return nil
}
