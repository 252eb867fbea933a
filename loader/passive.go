package loader

import (
	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/mem"
)

// Call resolves any invoke instruction, but only finds an invokedynamic that has been linked.
func (r *Resolver) Call(from *model.Method, in *bytecode.Instruction) (*model.Resolved, error) {
	if in.Op != bytecode.Invokedynamic {
		return r.Method(from.Version, in.Op, in.Index)
	}
	if site := from.Body().CallSite(in.BCI).Load(); site != nil {
		return site, site.Err
	}
	return nil, ErrNotLoaded
}

// FindConstantAddress returns the address that holds the value of a loadable constant other
// than a number, or false if that is not resolved yet.
func (r *Resolver) FindConstantAddress(from *model.Version, i classfile.Index) (mem.Addr, bool) {
	if from.File.Pool.Tag(i) == classfile.TagClass {
		c, err := r.Class(from, i)
		if err != nil {
			return 0, false
		}
		return mem.Addr(c.Mirror), true
	}
	if known := from.Known(i); known != nil {
		return known.ValueAddress, true
	}
	return 0, false
}

// PrimitiveArray returns the class of arrays of a primitive kind, which boot has made.
func (s *System) PrimitiveArray(kind classfile.Kind) *model.Class {
	return s.primitives[kind].Load().Array.Load()
}
