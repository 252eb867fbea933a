package describe

import (
	"fmt"

	"gvm/internal/classes/model"
	"gvm/nmethod"
	"gvm/trace"
)

// Dependency describes d.
func Dependency(d nmethod.Dependency) trace.Dependency {
	described := trace.Dependency{Type: trace.DependencyType(d.Kind.String()), Context: Class(d.Context)}
	if d.Method != nil {
		described.Method = new(Method(d.Method))
	}
	if f := nmethod.FieldOf(d); f != nil {
		described.Field = f.Name
	}
	if d.Class != nil {
		described.Class = new(Class(d.Class))
	}
	return described
}

// Dependencies describes the dependencies of n.
func Dependencies(n *nmethod.Nmethod) (all []trace.Dependency) {
	for _, d := range n.Dependencies {
		all = append(all, Dependency(d))
	}
	return all
}

// Failure describes that witness has broken a dependency of n. A witness that is not a subtype of the context is a contradiction.
func Failure(n *nmethod.Nmethod, failed nmethod.Dependency, witness *model.Class, trigger trace.Trigger) trace.DependencyFailure {
	e := trace.DependencyFailure{
		NMethod: Nmethod(n), Failed: Dependency(failed), Witness: Class(witness), Dependee: Class(witness),
		Supers: witness.Depth, Interfaces: len(witness.AllInterfaces), Trigger: trigger, Dependencies: Dependencies(n),
	}
	if failed.IsAboutHierarchy() && !witness.IsSubtypeOf(failed.Context) {
		e.Contradictions = []string{fmt.Sprintf("the witness %s is no subtype of the context %s", witness, failed.Context)}
	}
	return e
}
