package text

import (
	"gvm/classfile"
	"gvm/trace"
)

func (r *record) writeDependencyFailure(e trace.DependencyFailure) {
	r.writeDependency("Failed dependency", e.Failed)
	r.printf("  witness = %s\n", formatClass(e.Witness))
	r.printf("  code: nmethod%s\n\n", r.formatCompileLine(e.NMethod))

	r.printf("Marked for deoptimization\n")
	r.printf("  context = %s\n", e.Failed.Context)
	r.printf("  dependee = %s\n", e.Dependee)
	r.printf("  context supers = %d, interfaces = %d\n", e.Supers, e.Interfaces)
	r.writeCompiledMethod(e.NMethod)
	r.printf("Dependencies:\n")
	for _, d := range e.Dependencies {
		r.writeDependency("Dependency", d)
		r.printf("   [nmethod<=klass]%s\n", d.Context)
	}
}

func (r *record) writeDependency(title string, d trace.Dependency) {
	r.printf("%s of type %s\n", title, d.Type)
	r.printf("  context = %s\n", formatClass(d.Context))
	if m := d.Method; m != nil {
		r.printf("  method  = %s{method} {%#x} '%s' '%s' in %s'%s'\n",
			abstractMarker(m.Access), m.Address, m.Name, m.Descriptor, formatModifiers(m.Class.Access), m.Class.Name)
	}
	if d.Field != "" {
		r.printf("  field   = %s\n", d.Field)
	}
	if d.Class != nil {
		r.printf("  class   = %s\n", formatClass(*d.Class))
	}
}

// abstractMarker returns the "*" with which HotSpot marks an abstract class or method, or "".
func abstractMarker(a classfile.Flags) string { return textIf(a.Has(classfile.AccAbstract), "*") }

func formatClass(c trace.Class) string { return abstractMarker(c.Access) + c.String() }

// formatModifiers formats a class's flags as HotSpot does. It prints ACC_SUPER as "synchronized", the method flag
// with the same bit.
func formatModifiers(a classfile.Flags) string {
	return textIf(a.Has(classfile.AccPublic), "public ") +
		textIf(a.Has(classfile.AccFinal), "final ") +
		textIf(a.Has(classfile.AccSuper), "synchronized ") +
		textIf(a.Has(classfile.AccAbstract), "abstract ")
}
