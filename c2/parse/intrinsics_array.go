package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/memory/layout"
)

// elementKind is the kind that all elements of an array have, or Void if that is not known.
func elementKind(array *ir.Value) classfile.Kind {
	if c := array.Type.Class; c != nil && c.IsArray() {
		return c.Component.Primitive
	}
	return ir.Void
}

// log2Element is the logarithm of the size of an array's elements.
func (e *expansion) log2Element(table *ir.Value, kind classfile.Kind) *ir.Value {
	if kind != ir.Void {
		return e.g.Int(int(kind.Log2Size()))
	}
	return e.loadMetadata(table, layout.ClassLog2Element, classfile.Byte)
}

// bytesOf is the size of n elements, plus offset, as a long.
func (e *expansion) bytesOf(n, log2 *ir.Value, offset int) *ir.Value {
	return e.addOp(ir.Add, ir.Long, e.addOp(ir.Shl, ir.Long, e.toLong(n), log2), e.g.Const(ir.Long, int64(offset)))
}

// copyBytes copies between objects, and marks cards if kind says that it moves references.
func (e *expansion) copyBytes(kind classfile.Kind, src, srcOffset, dst, dstOffset, size *ir.Value) {
	v := e.addOp(ir.Copy, ir.Void, src, srcOffset, dst, dstOffset, size)
	v.Mem, v.Alias = kind, ir.ElementAlias(kind)
	if kind == ir.Void {
		v.Alias = ir.Anywhere
	}
}

// copyElements is copyBytes for arrays whose kind may be known only from their table.
func (e *expansion) copyElements(kind classfile.Kind, table *ir.Value, args ...*ir.Value) {
	if kind != ir.Void {
		e.copyBytes(kind, args[0], args[1], args[2], args[3], args[4])
		return
	}
	primitive := e.fork(condition{ir.Eq, e.shapeOf(table), e.g.Int(int(layout.ShapeRefArray))}, evenProbability)
	e.copyElements(ir.Reference, table, args...)
	edges := e.endWithEdge(nil)
	e.continueIn(primitive)
	e.copyBytes(ir.Void, args[0], args[1], args[2], args[3], args[4])
	e.join(e.endWithEdge(edges))
}

func (e *expansion) arraycopy() *ir.Value {
	src, dst := e.requireNonNullArg(0), e.requireNonNullArg(2)
	srcPos, dstPos, n := e.args[1], e.args[3], e.args[4]
	table, kind := e.classOf(dst), max(elementKind(src), elementKind(dst))
	if kind != ir.Void && kind != ir.Reference {
		e.guardOrBranch(condition{ir.Eq, e.classOf(src), table})
	} else {
		for _, array := range []*ir.Value{src, dst} {
			if elementKind(array) == ir.Void {
				e.guardOrBranch(e.isArray(e.classOf(array)))
			}
		}
	}
	e.guardOrBranch(condition{ir.Ge, e.addOp(ir.Or, ir.Int, e.addOp(ir.Or, ir.Int, srcPos, dstPos), n), e.g.Int(0)})
	for _, side := range [][2]*ir.Value{{src, srcPos}, {dst, dstPos}} {
		e.guardOrBranch(condition{ir.BelowEq, e.addOp(ir.Add, ir.Int, side[1], n), e.lengthOf(side[0])})
	}
	var mayNotFit *ir.Block
	if kind == ir.Void || kind == ir.Reference {
		mayNotFit = e.fork(e.isSubtype(e.classOf(src), table), likelyProbability)
	}
	log2 := e.log2Element(table, kind)
	e.copyElements(kind, table, src, e.bytesOf(srcPos, log2, layout.ArrayData), dst, e.bytesOf(dstPos, log2, layout.ArrayData), e.bytesOf(n, log2, 0))
	if mayNotFit != nil {
		// The arrays differ, so where an element does not fit the real method can start again.
		edges := e.endWithEdge(nil)
		e.continueIn(mayNotFit)
		for _, array := range []*ir.Value{src, dst} {
			e.branchToSlowPathUnless(condition{ir.Eq, e.shapeOf(e.classOf(array)), e.g.Int(int(layout.ShapeRefArray))})
		}
		e.branchToSlowPathUnless(condition{ir.Eq, e.callStub(layout.CheckedCopy, ir.Int, ir.Reference, src, srcPos, n, dst, dstPos), e.g.Int(0)})
		e.join(e.endWithEdge(edges))
	}
	return nil
}

// newArrayLike allocates an array whose element size may be known only from its table.
func (e *expansion) newArrayLike(table, length *ir.Value, kind classfile.Kind) *ir.Value {
	if table.IsTable() && table.Class.IsArray() {
		kind = table.Class.Component.Primitive
	}
	if kind != ir.Void {
		return e.newArray(table, length, kind)
	}
	var results []edge
	log2 := e.log2Element(table, kind)
	for _, kind := range []classfile.Kind{ir.Int, classfile.Byte, ir.Long} {
		other := e.fork(condition{ir.Eq, log2, e.log2Element(table, kind)}, 0.8)
		results = e.endWithEdge(results, e.newArray(table, length, kind))
		e.continueIn(other)
	}
	return e.joinValue(ir.Reference, e.endWithEdge(results, e.newArray(table, length, classfile.Char)))
}

func (e *expansion) clone() *ir.Value {
	obj := e.args[0]
	table, kind := e.classOf(obj), elementKind(obj)
	var instance *ir.Block
	if kind == ir.Void {
		instance = e.fork(e.isArray(table), evenProbability)
	}
	length := e.lengthOf(obj)
	array, data := e.newArrayLike(table, length, kind), e.g.Const(ir.Long, layout.ArrayData)
	e.copyElements(kind, table, obj, data, array, data, e.bytesOf(length, e.log2Element(table, kind), 0))
	results := e.endWithEdge(nil, array)

	// A new instance is young, so its references need no cards.
	e.continueIn(instance)
	e.guardOrBranch(condition{ir.Eq, e.shapeOf(table), e.g.Int(int(layout.ShapeInstance))})
	e.guardOrBranch(e.hasTrait(table, layout.TraitCloneable))
	e.guardOrBranch(e.hasTrait(table, layout.TraitFinalizer).negate())
	copied, fields := e.newInstance(table), e.g.Const(ir.Long, layout.HeaderSize)
	e.copyBytes(ir.Void, obj, fields, copied, fields, e.bytesOf(e.loadMetadata(table, layout.ClassSize, ir.Int), e.g.Int(0), -layout.HeaderSize))
	return e.refine(e.joinValue(ir.Reference, e.endWithEdge(results, copied)), obj.Type, nil)
}

// accessChar is getChar or putChar, whose callers have checked the index.
func (e *expansion) accessChar() *ir.Value {
	at := address{
		base: e.nullCheck(e.args[0]), index: e.args[1], scale: 2, offset: layout.ArrayData, kind: classfile.Char, alias: ir.Anywhere,
	}
	if len(e.args) == 2 {
		return e.load(at)
	}
	at.alias = ir.ElementAlias(classfile.Byte)
	e.store(at, e.args[2])
	return nil
}
