package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

func (b *builder) hasBits(v *ir.Value, mask int) condition {
	return condition{ir.Ne, b.addOp(ir.And, ir.Int, v, b.g.Int(mask)), b.g.Int(0)}
}

func (b *builder) hasTrait(table *ir.Value, trait int) condition {
	return b.hasBits(b.loadMetadata(table, layout.ClassTraits, classfile.Byte), trait)
}

func (b *builder) shapeOf(table *ir.Value) *ir.Value {
	return b.loadMetadata(table, layout.ClassShape, classfile.Byte)
}

func (b *builder) isArray(table *ir.Value) condition {
	return condition{ir.Ge, b.shapeOf(table), b.g.Int(int(layout.ShapeRefArray))}
}

// tableOf returns the class table of a mirror.
func (b *builder) tableOf(mirror *ir.Value) *ir.Value {
	if root := mirror.StripPis(); root.IsConst() && root.Class != nil {
		return b.g.Table(root.Class)
	} else if root.Op == ir.Load && root.Args[0].Op == ir.Load && root.Args[0].Aux == layout.ClassMirror && root.Alias == ir.Immutable {
		return root.Args[0].Args[0] // of getClass
	}
	return b.load(address{base: mirror, offset: b.VM.Known.MirrorClass.Offset, kind: ir.Int, field: b.VM.Known.MirrorClass})
}

func (e *expansion) construct() *ir.Value {
	e.guardOrBranch(e.hasTrait(e.classOf(e.args[0]), layout.TraitFinalizer).negate())
	return nil
}

func (e *expansion) getClass() *ir.Value { return e.mirrorOf(e.classOf(e.args[0])) }

func (e *expansion) mirrorOf(table *ir.Value) *ir.Value {
	if table.IsTable() {
		return e.mirror(table.Class)
	}
	mirror := e.load(address{base: e.loadMetadata(table, layout.ClassMirror, ir.Int), kind: ir.Reference})
	mirror.Type = ir.Type{Class: e.VM.Known.Class, Exact: true, NonNull: true}
	return mirror
}

func markOf(obj *ir.Value) address {
	return address{base: obj, offset: layout.ObjectMark, kind: ir.Int, alias: ir.Anywhere}
}

// identityHash picks a hash as monitor.Table.Hash does, and leaves a locked object to that.
func (e *expansion) identityHash() *ir.Value {
	obj, shift := e.requireNonNullArg(0), e.g.Int(layout.MarkHashShift)
	mark := e.load(markOf(obj))
	hash := e.addOp(ir.Ushr, ir.Int, mark, shift)
	unset := e.fork(condition{ir.Ne, hash, e.g.Int(0)}, 0.95)
	results := e.endWithEdge(nil, hash)

	e.continueIn(unset)
	e.branchToSlowPathUnless(e.hasBits(mark, layout.MarkLocked).negate())
	hash = e.mixAddress(e.addOp(ir.SeededAddress, ir.Int, obj))
	e.branchToSlowPathUnless(condition{ir.Ne, hash, e.g.Int(0)})
	e.branchToSlowPathUnless(condition{ir.Eq, e.access(ir.CompareAndSwap, ir.Int, markOf(obj), mark, e.addOp(ir.Or, ir.Int, mark, e.addOp(ir.Shl, ir.Int, hash, shift))), mark})
	hash = e.joinValue(ir.Int, e.endWithEdge(results, hash))
	return e.addOp(ir.Xor, ir.Int, hash, e.addOp(ir.Shl, ir.Int, hash, e.g.Int(layout.HashExpandShift)))
}

// mixAddress builds the function of that name in package monitor.
func (e *expansion) mixAddress(address *ir.Value) *ir.Value {
	apply := func(op ir.Op, x *ir.Value, constant int) *ir.Value { return e.addOp(op, ir.Int, x, e.g.Int(constant)) }
	xorShift := func(x *ir.Value, shift int) *ir.Value { return e.addOp(ir.Xor, ir.Int, x, apply(ir.Ushr, x, shift)) }
	permute := func(x *ir.Value, multiplier int) *ir.Value {
		return xorShift(apply(ir.And, apply(ir.Mul, x, multiplier), layout.HashMask), layout.HashBits/2)
	}
	hash := permute(xorShift(address, layout.HashBits), layout.HashMultiplier)
	hash = permute(e.addOp(ir.Add, ir.Int, hash, apply(ir.Ushr, address, layout.HashWindowShift)), layout.HashMultiplier2)
	return permute(hash, layout.HashMultiplier)
}

// notify has nothing to do if the object is the newest lock and nobody waits.
func (e *expansion) notify() *ir.Value {
	top := e.addWithAux(layout.ThreadLockTop, ir.ThreadWord, ir.Long)
	newest := e.load(address{base: e.g.Int(0), index: top, offset: layout.LockObject, kind: ir.Reference, alias: ir.Anywhere})
	e.branchToSlowPathUnless(condition{ir.Eq, newest, e.args[0]})
	e.branchToSlowPathUnless(e.hasBits(e.load(markOf(e.args[0])), layout.MarkWaitedOn).negate())
	return nil
}

func (e *expansion) currentThread() *ir.Value {
	thread := e.addWithAux(layout.ThreadCurrent, ir.ThreadWord, ir.Reference)
	thread.Type = ir.Type{Class: e.callee.Class, NonNull: true}
	return thread
}

func (e *expansion) loadReferent() *ir.Value {
	return e.load(e.fieldOf(e.args[0], e.callee.Class.LookupField("referent", "")))
}

func (e *expansion) refersTo() *ir.Value {
	return e.addTest(condition{ir.Eq, e.loadReferent(), e.args[1]})
}

func (e *expansion) clearReferent() *ir.Value {
	e.store(e.fieldOf(e.args[0], e.callee.Class.LookupField("referent", "")), e.g.Null())
	return nil
}

// checkIndex becomes a range check, which loops know how to move.
func (e *expansion) checkIndex() *ir.Value {
	index, length := e.args[0], e.args[1]
	if e.hasTrapped(profile.RangeCheck) {
		return e.decline()
	}
	e.guard(condition{ir.Ge, length, e.g.Const(length.Kind, 0)}, profile.RangeCheck, profile.MakeNotEntrant)
	return e.addOp(ir.Pi, index.Kind, index, e.guard(condition{ir.Below, index, length}, profile.RangeCheck, profile.MakeNotEntrant))
}

func (e *expansion) keepAlive() *ir.Value {
	e.addOp(ir.KeepAlive, ir.Void, e.args[0])
	return nil
}

func (e *expansion) isCompileConstant() *ir.Value { return e.g.Bool(e.args[0].StripPis().IsConst()) }
