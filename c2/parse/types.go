package parse

import (
	"gvm/c2/ir"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

// testTypeStatically reports whether a value of type t is known to be a c, or known not to be.
func testTypeStatically(t ir.Type, c *model.Class) (is, known bool) {
	switch {
	case c.IsObject() || t.Class != nil && t.Class.IsSubtypeOf(c):
		return true, true
	case t.Class == nil:
		return false, false
	}
	return false, t.Exact || !t.Class.Bottom().IsInterface() && !c.Bottom().IsInterface() && !c.IsSubtypeOf(t.Class)
}

// isInstance is the test that obj, which is not null, is a c.
func (b *builder) isInstance(obj *ir.Value, c *model.Class) condition {
	if is, known := testTypeStatically(obj.Type, c); known {
		return condition{ir.Eq, b.g.Bool(is), b.g.Bool(true)}
	}
	if exact := b.Assume.ExactClass(c); exact != nil {
		return b.hasClass(obj, exact)
	}
	if slot := c.DisplaySlot(); slot != 0 {
		return condition{ir.Eq, b.loadMetadata(b.classOf(obj), slot, ir.Int), b.g.Table(c)}
	}
	return b.isSubtype(b.classOf(obj), b.g.Table(c))
}

func (b *builder) hasClass(obj *ir.Value, c *model.Class) condition {
	b.Mention(c)
	return condition{ir.Eq, b.classOf(obj), b.g.Table(c)}
}

func (b *builder) isSubtype(sub, super *ir.Value) condition {
	return condition{ir.Eq, b.addOp(ir.Subtype, ir.Int, sub, super), b.g.Int(layout.SubtypeYes)}
}

// guardClass speculates that obj, which is not null, has exactly the class c.
func (b *builder) guardClass(obj *ir.Value, c *model.Class, reason profile.Reason) *ir.Value {
	return b.refine(obj, ir.Type{Class: c, Exact: true}, b.guard(b.hasClass(obj, c), reason, profile.MaybeRecompile))
}

// beginTypeTest goes on where obj is not null, and returns the block for null, if
// there has been any. If just one class has come here, it speculates on that.
func (b *builder) beginTypeTest(obj *ir.Value, c *model.Class) (nonNull *ir.Value, isNull *ir.Block) {
	typeProfile := b.Profiles.Types(b.method, b.in.BCI)
	if typeProfile.Total >= minMatureCount && !typeProfile.NullSeen && !b.hasTrapped(profile.NullCheck) {
		obj = b.nullCheck(obj)
	} else {
		isNull = b.fork(b.isNotNull(obj), 0.9)
		obj = b.refine(obj, ir.Type{NonNull: true}, nil)
	}
	_, known := testTypeStatically(obj.Type, c)
	if !known && !c.HasNoSubtypes() && len(typeProfile.Classes) == 1 && typeProfile.Total >= minMatureCount && !b.hasTrapped(profile.ClassCheck) {
		obj = b.guardClass(obj, typeProfile.Classes[0].Class, profile.ClassCheck)
	}
	return obj, isNull
}

// resolveTestedClass returns the class of a type test. If that is not loaded, only null gets past.
func (b *builder) resolveTestedClass(obj *ir.Value) *model.Class {
	c, err := b.Resolver.Class(b.method.Version, b.in.Index)
	if err != nil {
		b.guard(b.isNotNull(obj).negate(), profile.Unloaded, b.limitRecompiles(profile.Unloaded, profile.Reinterpret))
		return nil
	}
	return c
}

func (b *builder) parseCheckcast() {
	obj := b.findRefinement(b.pop(ir.Reference))
	c := b.resolveTestedClass(obj)
	if c == nil {
		b.push(b.g.Null())
		return
	}
	if is, _ := testTypeStatically(obj.Type, c); is {
		b.push(obj)
		return
	}
	nonNull, isNull := b.beginTypeTest(obj, c)
	b.push(b.endCast(nonNull, isNull, c, b.emitRuntimeCheck(b.isInstance(nonNull, c), profile.ClassCheck, profile.NoAction)))
}

// endCast merges an object that has passed a cast with the null that needed no test.
func (b *builder) endCast(nonNull *ir.Value, isNull *ir.Block, c *model.Class, proof *ir.Value) *ir.Value {
	cast := b.refine(nonNull, ir.Type{Class: c, Exact: c.HasNoSubtypes()}, proof)
	if isNull == nil {
		return cast
	}
	edges := b.endWithEdge(nil)
	b.continueIn(isNull)
	b.join(b.endWithEdge(edges))
	return b.refine(nonNull.StripPis(), ir.Type{Class: cast.Type.Class, Exact: cast.Type.Exact}, nil)
}

func (b *builder) parseInstanceOf() {
	obj := b.findRefinement(b.pop(ir.Reference))
	c := b.resolveTestedClass(obj)
	if c == nil {
		b.push(b.g.Int(0))
		return
	}
	nonNull, isNull := b.beginTypeTest(obj, c)
	is := b.isInstance(nonNull, c)
	next := bc.Op(b.body.Bytes[b.in.Next])
	if b.in.Next == b.node.End || next != bc.Ifeq && next != bc.Ifne {
		b.push(b.mergeWithFalse(b.addTest(is), isNull))
		return
	}

	// Branch at once, so that the code that follows knows the type.
	b.in = bc.Decode(b.body.Bytes, b.in.Next)
	yes, no, total := b.readBranchProfile()
	if next == bc.Ifeq {
		yes, no = no, yes
	}
	isNot := b.fork(is, estimateProbability(yes.count, total))
	b.refine(nonNull, ir.Type{Class: c, Exact: c.HasNoSubtypes()}, nil)
	b.jumpOrTrap(yes, total)
	for _, block := range []*ir.Block{isNot, isNull} {
		b.continueIn(block)
		b.jumpOrTrap(no, total)
	}
}

// mergeWithFalse merges the result of a test with the false of another block.
func (b *builder) mergeWithFalse(result *ir.Value, other *ir.Block) *ir.Value {
	edges := b.endWithEdge(nil, result)
	b.continueIn(other)
	return b.joinValue(ir.Int, b.endWithEdge(edges, b.g.Int(0)))
}

// checkStore guards an aastore. Most arrays have just their declared class, and
// with that known the value's own type usually settles the matter.
func (b *builder) checkStore(array, value *ir.Value) {
	if value.IsNull() {
		return
	}
	if c := array.Type.Class; c != nil && c.IsArray() && !array.Type.Exact && !c.Bottom().IsInterface() && !b.hasTrapped(profile.ArrayCheck) {
		array = b.guardClass(array, c, profile.ArrayCheck)
	}
	element := b.elementClassOf(array)
	if element.IsTable() {
		if is, _ := testTypeStatically(value.Type, element.Class); is {
			return
		}
	}
	isNull := b.fork(b.isNotNull(value), 0.9)
	value = b.refine(value, ir.Type{NonNull: true}, nil)
	if element.IsTable() {
		b.emitRuntimeCheck(b.isInstance(value, element.Class), profile.ArrayCheck, profile.NoAction)
	} else {
		b.emitRuntimeCheck(b.isSubtype(b.classOf(value), element), profile.ArrayCheck, profile.NoAction)
	}
	edges := b.endWithEdge(nil)
	b.continueIn(isNull)
	b.join(b.endWithEdge(edges))
}
