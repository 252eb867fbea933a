package parse

import (
	"slices"
	"strings"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/flow"
	"gvm/internal/classes/model"
)

// "Final" does not mean constant. Reflection can write the final instance fields of ordinary
// classes. Any method of a class file older than Java 9 can write the final fields of its class.
// And a constructor can write one many times, also in another object, though javac allows neither.

// isLibraryClass reports whether c is the JDK's, and so keeps to Java's rules. A class on the appended boot class path is not.
func isLibraryClass(c *model.Class) bool { return c.Trusted && c.Module.IsNamed() }

// isTrusted reports whether nothing changes a field once it has been assigned.
func (b *builder) isTrusted(f *model.Field) bool {
	c := f.Class
	switch {
	case !f.IsFinal():
		return false
	case !isLibraryClass(c):
		return f.IsTrustedFinal() && c.RestrictsFinalStores() && b.isAssignedOnce(f)
	case f.IsStatic():
		return !c.Is("java/lang/System") || f.Name != "in" && f.Name != "out" && f.Name != "err"
	case !c.Loader.IsBoot():
		return f.IsTrustedFinal()
	}
	return f.IsTrustedFinal() || c.Is("java/lang/String") || f.Name == "value" && f.Kind != classfile.Reference && c.Is(f.Kind.Wrapper()) ||
		strings.HasPrefix(c.Name, "java/lang/invoke/") && !isCallSiteTarget(f) || strings.HasSuffix(c.Name, "FieldUpdaterImpl")
}

// isAssignedOnce reports whether the constructors store to a final field at most once for
// each object. It is true of a static field, which is read only after its initializer has ended.
func (b *builder) isAssignedOnce(f *model.Field) bool {
	if f.IsStatic() || isLibraryClass(f.Class) {
		return true
	}
	reassigned, ok := b.reassignedFields[f.Class]
	if !ok {
		for i := range f.Class.Methods {
			if m := f.Class.Methods[i].Current(); m.IsConstructor() && m.Body().Code != nil {
				b.UsesBody(m)
				reassigned = append(reassigned, findReassignedFields(m)...)
			}
		}
		b.reassignedFields[f.Class] = reassigned
	}
	return !slices.Contains(reassigned, f)
}

// An assignment is an instruction of a constructor that sets final fields.
type assignment struct {
	field  *model.Field // nil for a call of another constructor of the class, which may set all
	isThis bool         // the object is the one under construction
}

// receiverFlow finds the slots of a constructor that hold this, and so its assignments.
type receiverFlow struct {
	method      *model.Method
	assignments map[classfile.BCI]assignment
}

func (receiverFlow) Meet(a, b bool) bool { return a && b }

func (r receiverFlow) Evaluate(in *bc.Instruction, operands []bool) (isThis bool) {
	if in.Op != bc.Putfield && in.Op != bc.Invokespecial {
		return false
	}
	class, pool := r.method.Class, r.method.Pool()
	member := pool.Member(in.Index)
	if in.Op == bc.Invokespecial {
		// The verifier rejects a merge of this with another uninitialized object.
		if member.Name == "<init>" && operands[0] && pool.ClassName(member.Class) == r.method.Version.File.Name {
			r.assignments[in.BCI] = assignment{isThis: true}
		}
	} else if f := class.DeclaredField(member.Name, member.Descriptor); f != nil && f.IsFinal() {
		r.assignments[in.BCI] = assignment{f, operands[0]}
	}
	return false
}

// findReassignedFields returns the final fields that a constructor may write in an object that has them assigned.
func findReassignedFields(constructor *model.Method) (fields []*model.Field) {
	analysis, graph := receiverFlow{constructor, map[classfile.BCI]assignment{}}, constructor.Flow()
	graph.Propagate([]bool{true}, analysis)

	// A call of another constructor counts as an assignment of each field that this one stores.
	sites := map[*model.Field][]classfile.BCI{}
	for bci, a := range analysis.assignments {
		sites[a.field] = append(sites[a.field], bci)
		if !a.isThis {
			fields = append(fields, a.field)
		}
	}
	for f, stores := range sites {
		if f != nil && mayRunTwo(graph, slices.Concat(stores, sites[nil])) {
			fields = append(fields, f)
		}
	}
	return fields
}

// mayRunTwo reports whether a path passes the instructions at bcis more than once in all.
func mayRunTwo(graph *flow.Flow, bcis []classfile.BCI) bool {
	isSite := map[*flow.Block]bool{}
	var work []*flow.Block
	for _, bci := range bcis {
		block := graph.BlockAt(bci)
		if isSite[block] {
			return true
		}
		isSite[block], work = true, append(work, successors(block)...)
	}
	visited := map[*flow.Block]bool{}
	for ; len(work) > 0; work = work[1:] {
		block := work[0]
		if isSite[block] {
			return true
		}
		if !visited[block] {
			visited[block], work = true, append(work, successors(block)...)
		}
	}
	return false
}
