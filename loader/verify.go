package loader

import (
	"errors"

	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/classes/verify"
)

func (r *Resolver) verify(c *model.Class) error {
	if c.Generated || c.Trusted && (!r.VerifyAll || c.Loader.Reflective) {
		return nil
	}
	return r.verifyVersion(c.Original)
}

func (r *Resolver) verifyVersion(v *model.Version) error {
	switch {
	case r.VerifyNone:
		return nil
	case r.env == nil:
		return ErrNotLoaded
	}
	// A large method takes seconds to verify, so the thread is blocked except while it loads a class.
	r.env.Block()
	err := verify.Class(v.File, verifierView{r, v.Class})
	r.env.Unblock()
	if failure, ok := errors.AsType[*verify.Error](err); ok {
		if failure.Malformed {
			return model.Errorf(model.ClassFormatError, "%v", failure)
		}
		return model.Errorf(model.VerifyError, "%v", failure)
	}
	return err
}

// verifierView loads classes for the verifier, and does not add them to the hierarchy.
type verifierView struct {
	*Resolver
	class *model.Class
}

func (v verifierView) Lookup(name string, method *classfile.Member) (verify.Type, error) {
	if name == v.class.File.Name {
		return verifiedType{v.class}, nil
	}
	v.env.Unblock()
	defer v.env.Block()
	v.verifierDepth++
	c, err := v.findForRequest(LoadRequest{Name: name, Requester: v.class, Verifying: method})
	v.verifierDepth--
	return verifiedType{c}, err
}

type verifiedType struct{ class *model.Class }

func (t verifiedType) Name() string      { return t.class.File.Name }
func (t verifiedType) IsInterface() bool { return t.class.IsInterface() }

func (t verifiedType) Super() verify.Type {
	if t.class.Super == nil {
		return nil
	}
	return verifiedType{t.class.Super}
}

func (t verifiedType) Declared(name, descriptor string) (classfile.Flags, bool) {
	if m := t.class.DeclaredMethod(name, descriptor); m != nil {
		return m.Flags, true
	}
	if f := t.class.DeclaredField(name, descriptor); f != nil {
		return f.Flags, true
	}
	return 0, false
}

func (t verifiedType) SamePackage(other verify.Type) bool {
	return t.class.InSamePackage(other.(verifiedType).class)
}
