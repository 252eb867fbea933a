package rt

import (
	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
)

// A Linker resolves the operands of instructions for one thread. It adds to [loader.Resolver]
// what needs Java objects or Java code: constants, method handles and call sites.
type Linker struct{ thread *Thread }

// ResolveClass resolves a CONSTANT_Class.
func (l Linker) ResolveClass(from *model.Version, i classfile.Index) (*model.Class, error) {
	return l.thread.Resolver.Class(from, i)
}

// ResolveAllocation returns the class that an instruction allocates, initialized.
func (l Linker) ResolveAllocation(from *model.Version, in *bytecode.Instruction) (*model.Class, error) {
	c, err := l.thread.Resolver.Allocated(from, in)
	if err != nil {
		return nil, err
	}
	return c, l.thread.Initialize(c)
}

// ResolveCall links an invoke instruction, and initializes the class of a static method.
func (l Linker) ResolveCall(from *model.Method, in *bytecode.Instruction) (*model.Resolved, error) {
	if in.Op == bytecode.Invokedynamic {
		return l.resolveCallSite(from, in.BCI, in.Index)
	}
	site, err := l.thread.Resolver.Method(from.Version, in.Op, in.Index)
	if err == nil && in.Op == bytecode.Invokestatic {
		err = l.thread.Initialize(site.Method.Class)
	}
	return site, err
}
