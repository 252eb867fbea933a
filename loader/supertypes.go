package loader

import (
	"slices"

	"gvm/classfile"
	"gvm/internal/classes/model"
)

// loadSupertypes is steps 3 and 4 of JVMS 5.3.5.
func (r *Resolver) loadSupertypes(c *model.Class) error {
	for _, name := range c.File.Interfaces {
		i, err := r.findForRequest(LoadRequest{Name: name, Requester: c})
		if err != nil {
			return err
		}
		if !i.IsInterface() {
			return model.Errorf(model.IncompatibleClassChangeError, "class %s can not implement %s, because it is not an interface (%s)", c, i, model.DescribeModules(c, i))
		}
		if err := checkSupertype(c, i, "implement", "superinterface"); err != nil {
			return err
		}
		c.Interfaces = append(c.Interfaces, i)
	}
	if c.File.Super == "" {
		return nil
	}
	super, err := r.findForRequest(LoadRequest{Name: c.File.Super, Requester: c})
	switch {
	case err != nil:
		return err
	case super.IsInterface():
		return model.Errorf(model.IncompatibleClassChangeError, "class %s has interface %s as super class", c, super)
	case super.IsFinal():
		return model.Errorf(model.IncompatibleClassChangeError, "class %s cannot inherit from final class %s", c, super)
	}
	c.Super = super
	return checkSupertype(c, super, "inherit from", "superclass")
}

func checkSupertype(c, super *model.Class, verb, role string) error {
	if c.Trusted && super.Trusted || c.Loader.Reflective {
		return nil
	}
	if permitted, sealed := super.File.PermittedSubclasses(); sealed {
		names := func(i classfile.Index) bool { return super.File.Pool.ClassName(i) == c.Name }
		if c.Module != super.Module || !c.IsPublic() && !c.InSamePackage(super) || !slices.ContainsFunc(permitted, names) {
			return model.Errorf(model.IncompatibleClassChangeError, "class %s cannot %s sealed %s %s", c, verb, role[len("super"):], super)
		}
	}
	switch {
	case CanAccessClass(c, super):
		return nil
	case super.IsPublic():
		return model.Errorf(model.IllegalAccessError, "%s access check failed: %s", role, describeModuleAccessError(c, super))
	case super.IsAbstract() && !super.IsInterface():
		role = "abstract " + role
	}
	return model.Errorf(model.IllegalAccessError, "class %s cannot access its %s %s (%s)", c, role, super, model.DescribeModules(c, super))
}
