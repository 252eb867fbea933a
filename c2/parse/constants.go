package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/ci"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/nmethod"
)

func handleOf(constant *ir.Value) heap.Handle { return heap.Handle(constant.StripPis().Aux) }

// isConstantObject reports whether v is a constant reference other than null.
func isConstantObject(v *ir.Value) bool { return v.StripPis().IsConst() && !v.StripPis().IsNull() }

// readConstant reads a value from the heap. An object gets exactly one global handle in the
// nmethod, so that different constants are different objects.
func (b *builder) readConstant(kind classfile.Kind, read func() heap.Value) (v *ir.Value) {
	b.VM.ReadHeap(func() {
		if b.ReferencesUnloadedClass() { // the handles of that class may hold anything by now
			panic(bailout{ci.RetryLater("concurrent class unloading")})
		}
		bits := read()
		if kind != ir.Reference || bits.Ref() == 0 {
			v = b.g.Const(kind.OnStack(), heap.ZeroExtend(bits, kind).Long())
			return
		}
		obj := bits.Ref()
		for _, v = range b.objects {
			if handleOf(v).Ref() == obj {
				return
			}
		}
		handle := b.NewConstantHandle(obj)
		v = b.g.Const(ir.Reference, int64(handle))
		v.Type = ir.Type{Class: b.VM.Registry.ClassOf(obj), Exact: true, NonNull: true}
		if v.Type.Class.IsArray() {
			v.Length = int32(obj.Len())
		} else if v.Type.Class == b.VM.Known.Class {
			v.Class = b.VM.GetMirroredClass(obj)
		}
		b.objects = append(b.objects, v)
	})
	return v
}

func (b *builder) readConstantAt(kind classfile.Kind, handle mem.Addr) *ir.Value {
	return b.readConstant(kind, func() heap.Value { return heap.Load(handle, kind) })
}

func (b *builder) mirror(c *model.Class) *ir.Value {
	return b.readConstantAt(ir.Reference, mem.Addr(c.Mirror))
}

// readConstantField reads a field of a constant object as it is now.
func (b *builder) readConstantField(obj *ir.Value, f *model.Field) *ir.Value {
	return b.readConstant(f.Kind, func() heap.Value { return f.Get(handleOf(obj).Ref()) })
}

func (b *builder) parseLdc() {
	pool, index := b.method.Pool(), b.in.Index
	kind := pool.ConstantKind(index)
	if kind != ir.Reference && pool.Tag(index) != classfile.TagDynamic {
		b.push(b.g.Const(kind, int64(pool.Bits(index))))
	} else if handle, ok := b.Resolver.FindConstantAddress(b.method.Version, index); ok {
		b.push(b.readConstantAt(kind, handle))
	} else {
		b.emitUnresolvedTrap(profile.Unloaded)
	}
}

func isCallSiteTarget(f *model.Field) bool {
	return f.Name == "target" && f.Class.Is("java/lang/invoke/CallSite")
}

// foldField returns the value of a field that cannot change, or nil.
func (b *builder) foldField(obj *ir.Value, f *model.Field) *ir.Value {
	if f.IsStatic() {
		obj = b.g.Null()
	} else if !isConstantObject(obj) || !obj.StripPis().Type.Class.IsSubtypeOf(f.Class) {
		return nil
	}
	if isCallSiteTarget(f) {
		return b.foldCallSiteTarget(obj, f)
	}
	stable, trusted := f.Has(model.Stable), b.isTrusted(f)
	if f.IsStatic() && !f.Class.IsInitialized() || !stable && !trusted && !(f.IsEffectivelyFinal() && b.isAssignedOnce(f)) {
		return nil
	}
	// A zero may be yet to be assigned: an application's constructor can publish its object early.
	v := b.readConstantField(obj, f)
	if v.Is(0) && !(f.IsStatic() && f.IsFinal() && !stable) && !(trusted && isLibraryClass(f.Class)) {
		return nil
	}
	if !trusted && !stable {
		b.Assume.RecordConstantField(f)
	}
	if stable && v.Kind == ir.Reference && !v.IsNull() && v.Type.Class.IsArray() {
		v.Flags |= ir.StableArray
	}
	return v
}

// foldCallSiteTarget folds a target that may be set again, under a dependency.
func (b *builder) foldCallSiteTarget(site *ir.Value, f *model.Field) *ir.Value {
	target, class := b.readConstantField(site, f), site.StripPis().Type.Class
	if target.IsNull() {
		return nil
	}
	b.Assume.RecordCallSiteTarget(class, nmethod.CallSite{Site: handleOf(site), Target: handleOf(target), TargetField: f})
	return target
}

// foldStableElement returns an element of a stable array that has been set, or nil.
func (b *builder) foldStableElement(at address) *ir.Value {
	array, index := at.base.StripPis(), at.index.StripPis()
	if !array.Has(ir.StableArray) || !index.IsConst() || !b.isReachable() {
		return nil
	}
	v := b.readConstant(at.kind, func() heap.Value {
		return heap.Load(handleOf(array).Ref().At(at.offset+int(index.Aux)*at.scale), at.kind)
	})
	if v.Is(0) {
		return nil
	}
	if array.Type.Class.Component.IsArray() {
		v.Flags |= ir.StableArray
	}
	return v
}
