package lang

import (
	"cmp"
	"slices"

	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

const accessController = "java/security/AccessController"

// registerSecurity binds what the security manager needs, on the JDKs that have one.
func registerSecurity(n rt.Natives) {
	n.Of("java/lang/SecurityManager")("getClassContext", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		var classes []*model.Class
		for p := range t.Positions {
			if !p.Method.IsNative() && !rt.IsReflection(p.Method) {
				classes = append(classes, p.Method.Class)
			}
		}
		return rt.Return(t.Mirrors.NewArray(classes))
	})
	bind := n.Of(accessController)
	bind("getProtectionDomain", getProtectionDomain)
	bind("ensureMaterializedForStackWalk", rt.NoOp) // being passed to a native is enough
	bind("getStackAccessControlContext", getStackAccessControlContext)
	bind("getInheritedAccessControlContext", func(t *rt.Thread, _ rt.Args) (heap.Value, error) {
		return t.Fields.Get(t.Current(), "inheritedAccessControlContext"), nil
	})
}

// getStackAccessControlContext gathers the protection domains on the stack, down to
// the caller of the newest doPrivileged. Null means that all frames are the system's.
func getStackAccessControlContext(t *rt.Thread, _ rt.Args) (heap.Value, error) {
	var domains []heap.Handle
	privileged, context := false, heap.Null
	for p, local := range t.Locals {
		c := p.Method.Class
		privileged = p.Method.Name == "executePrivileged" && c.Is(accessController)
		if privileged {
			context, c = t.Handle(local(1).Ref()), cmp.Or(t.VM.Mirrored(local(2).Ref()), c)
		}
		domain := t.Mirrors.GetProtectionDomain(c)
		if domain != heap.Null && !slices.ContainsFunc(domains, func(d heap.Handle) bool { return d.Ref() == domain.Ref() }) {
			domains = append(domains, domain)
		}
		if privileged {
			break
		}
	}
	if len(domains) == 0 && privileged && context == heap.Null {
		return 0, nil
	}
	f := t.Fill(t.Objects.NewBoot("java/security/AccessControlContext"))
	if len(domains) > 0 {
		f.Make("context", func() (heap.Handle, error) { return t.Objects.NewArrayFrom("java/security/ProtectionDomain", domains) })
	}
	f.Set("privilegedContext", context)
	f.Set("isPrivileged", heap.Bool(privileged))
	f.Set("isAuthorized", heap.Bool(true))
	return rt.Return(f.Done())
}
