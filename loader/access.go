package loader

import (
	"fmt"
	"slices"

	"gvm/classfile"
	"gvm/internal/classes/model"
)

// CanAccessClass is JVMS 5.4.4 for classes.
func CanAccessClass(from, c *model.Class) bool {
	c = c.Bottom()
	if c.IsPrimitive() || from.InSamePackage(c) || isReflectionAccessor(from) {
		return true
	}
	// The boot loader's classes run before the modules that they need are described.
	return c.IsPublic() && (from.Loader.IsBoot() && from.Module.IsNamed() || from.Module.Reads(c.Module) && c.Module.Exports(c.Package(), from.Module))
}

// isReflectionAccessor reports whether c is an accessor that JDK 17's reflection has generated.
func isReflectionAccessor(c *model.Class) bool {
	return c.Loader.Reflective && c.File.Super != "java/lang/Object"
}

// describeModuleAccessError explains why the module rules deny from access to the public class c.
func describeModuleAccessError(from, c *model.Class) string {
	reason := fmt.Sprintf("%s does not export %s to %s", c.Module, classfile.ExternalName(c.Package()), from.Module)
	if !from.Module.Reads(c.Module) {
		reason = fmt.Sprintf("%s does not read %s", from.Module, c.Module)
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s", from, from.Module, c, c.Module, reason)
}

func checkClassAccess(from, c *model.Class) error {
	c = c.Bottom()
	switch {
	case CanAccessClass(from, c):
		return nil
	case !c.IsPublic():
		return model.Errorf(model.IllegalAccessError, "failed to access class %s from class %s (%s)", c, from, model.DescribeModules(c, from))
	}
	return &model.Error{Class: model.IllegalAccessError, Message: describeModuleAccessError(from, c)}
}

// CanAccessMember is JVMS 5.4.4 for a member that from names through the class via.
func (r *Resolver) CanAccessMember(from, via *model.Class, m *model.Member) (bool, error) {
	switch {
	case m.IsPublic() || from == m.Class || isReflectionAccessor(from):
		return true, nil
	case m.IsPrivate():
		return r.AreNestmates(from, m.Class)
	case from.InSamePackage(m.Class):
		return true, nil
	case via.IsArray() && m.Name == "clone":
		return true, nil
	}
	return m.IsProtected() && from.IsSubtypeOf(m.Class) && !from.IsInterface() && (m.IsStatic() || from.IsSubtypeOf(via) || via.IsSubtypeOf(from)), nil
}

func formatModifiers(m *model.Member) string {
	modifiers := ""
	if m.Flags.Has(classfile.AccAbstract) {
		modifiers = "abstract "
	}
	switch {
	case m.IsPrivate():
		modifiers += "private "
	case m.IsProtected():
		modifiers += "protected "
	}
	return modifiers
}

// AreNestmates reports whether two classes have one nest host.
func (r *Resolver) AreNestmates(a, b *model.Class) (bool, error) {
	hostA, err := r.NestHost(a)
	if err != nil {
		return false, err
	}
	hostB, err := r.NestHost(b)
	return hostA == hostB, err
}

// NestHost returns the host of c's nest. A class whose NestHost attribute is invalid is its own host.
func (r *Resolver) NestHost(c *model.Class) (*model.Class, error) {
	if host := c.NestHost.Load(); host != nil {
		return host, nil
	}
	host, _, err := r.validateNestHost(c)
	if err != nil {
		return nil, err
	}
	c.NestHost.CompareAndSwap(nil, host)
	return c.NestHost.Load(), nil
}

// validateNestHost returns the host that the NestHost attribute of c names, or else c and the reason
// why that is invalid. Resolution is cached, so the result never changes.
func (r *Resolver) validateNestHost(c *model.Class) (host *model.Class, reason string, err error) {
	if c.File == nil || c.Hidden || c.File.NestHost() == 0 {
		return c, "", nil
	}
	host, err = r.Class(c.Original, c.File.NestHost())
	switch {
	case err != nil && (r.env == nil || r.env.AsLinkageError(err) == nil):
		return nil, "", err
	case err != nil:
		defer r.env.ClearPending() // or else its stack trace would keep classes loaded
		return c, fmt.Sprintf("Nest host resolution of %s with host %s failed: %v", c, classfile.ExternalName(c.File.Pool.ClassName(c.File.NestHost())), r.env.AsLinkageError(err)), nil
	case !host.InSamePackage(c):
		reason = "types are in different packages"
	case host.File == nil:
		reason = "host is not an instance class"
	case !slices.ContainsFunc(host.File.NestMembers(), func(i classfile.Index) bool { return host.File.Pool.ClassName(i) == c.Name }):
		reason = "current type is not listed as a nest member"
	default:
		return host, "", nil
	}
	return c, fmt.Sprintf("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s", c, c.Loader.Name, host, host.Loader.Name, reason), nil
}

// describeNestErrors returns the suffix of the error message for an inaccessible private member.
func (r *Resolver) describeNestErrors(classes ...*model.Class) (tail string) {
	for _, c := range classes {
		if _, reason, _ := r.validateNestHost(c); reason != "" {
			tail += ", (" + reason + ")"
		}
	}
	return tail
}

// AccessibleType loads a type that from names in a descriptor, and checks that it may.
func (r *Resolver) AccessibleType(from *model.Class, descriptor string) (*model.Class, error) {
	c, err := r.LoadType(from.Loader, descriptor)
	if err != nil {
		return nil, err
	}
	return c, checkClassAccess(from, c)
}
