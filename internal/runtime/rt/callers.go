package rt

import (
	"iter"

	"gvm/internal/classes/model"
)

// IsReflection reports whether m only forwards a call, so that a search for the caller skips its
// frame.
func IsReflection(m *model.Method) bool {
	if m.Name == "invoke" && m.Class.Is("java/lang/reflect/Method") || m.Linker != model.NotALinker || m.Has(model.CompiledLambdaForm) {
		return true
	}
	for c := m.Class.Super; c != nil; c = c.Super {
		if c.Is("jdk/internal/reflect/MethodAccessorImpl") {
			return true
		}
	}
	return false
}

// Callers visits the classes of the thread's frames, newest first. It omits the newest skip frames and
// all reflection frames.
func (t *Thread) Callers(skip int) iter.Seq[*model.Class] {
	return func(visit func(*model.Class) bool) {
		depth := 0
		for p := range t.Positions {
			depth++
			if depth > skip && !IsReflection(p.Method) && !visit(p.Method.Class) {
				return
			}
		}
	}
}
