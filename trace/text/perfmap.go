package text

import (
	"strings"

	"gvm/classfile"
	"gvm/trace"
)

// writePerfMap writes the symbols that Linux's perf reads for generated code.
func (r *record) writePerfMap(e trace.CodeCache) {
	for _, s := range e.Stubs {
		r.printf("%s %s StubRoutines::%s\n", formatAddress(s.Address), formatAddress(uintptr(s.CodeSize)), s.Name)
	}
	for _, n := range e.NMethods {
		m := n.Method
		parameters, result := classfile.SplitMethod(m.Descriptor)
		for i, p := range parameters {
			parameters[i] = classfile.TypeName(p)
		}
		r.printf("%s %s %s %s.%s(%s) [%s]\n", formatAddress(n.Address), formatAddress(uintptr(n.CodeSize)),
			classfile.TypeName(result), m.Class, m.Name, strings.Join(parameters, ", "), n)
	}
}
