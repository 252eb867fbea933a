package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

func (e *expansion) superclass() *ir.Value {
	super := e.loadMetadata(e.tableOf(e.args[0]), layout.ClassSuper, ir.Int)
	none := e.fork(condition{ir.Ne, super, e.g.Int(0)}, 0.8)
	if !e.isReachable() {
		e.continueIn(none)
		return e.g.Null()
	}
	results := e.endWithEdge(nil, e.mirrorOf(e.addOp(ir.Pi, ir.Int, super, e.addAnchor())))
	e.continueIn(none)
	return e.joinValue(ir.Reference, e.endWithEdge(results, e.g.Null()))
}

func (e *expansion) modifiers() *ir.Value {
	if e.callee.Body().Code != nil {
		return e.decline() // this JDK keeps them in a field
	}
	cached := e.load(address{base: e.tableOf(e.args[0]), offset: layout.ClassModifiers, kind: classfile.Char, alias: ir.Anywhere})
	e.branchToSlowPathUnless(e.hasBits(cached, layout.ModifiersKnown))
	return e.addOp(ir.Xor, ir.Int, cached, e.g.Int(layout.ModifiersKnown))
}

// eachElementKind builds Array.get or Array.set for each kind of array in turn. The box
// is the class that wraps a primitive element. That is too much code to copy into callers.
func (e *expansion) eachElementKind(access func(element address, box *model.Class) *ir.Value) *ir.Value {
	if e.flow != nil {
		return e.decline()
	}
	array := e.requireNonNullArg(0)
	table := e.classOf(array)
	array = e.refine(array, ir.ArrayOf(ir.AnyElements), e.guardOrBranch(e.isArray(table)))
	index := e.addChecked(e.args[1], e.guardOrBranch(condition{ir.Below, e.args[1], e.lengthOf(array)}))
	var results []edge
	for _, kind := range []classfile.Kind{ir.Reference, ir.Int, classfile.Byte, ir.Long, ir.Double, classfile.Char, classfile.Boolean, ir.Float, classfile.Short} {
		is, box := condition{ir.Eq, e.shapeOf(table), e.g.Int(int(layout.ShapeRefArray))}, (*model.Class)(nil)
		if kind != ir.Reference {
			box = e.VM.Boot.Find(kind.Wrapper())
			if box == nil || !box.IsInitialized() {
				continue
			}
			is = e.hasClass(array, e.Resolver.PrimitiveArray(kind))
		}
		other := e.fork(is, evenProbability)
		at := elementOf(array, index, kind)
		results = e.endWithEdge(results, access(at, box))
		e.continueIn(other)
	}
	e.branchToSlowPathUnless(e.falseCondition())
	return e.joinValue(e.callee.Body().Result, results)
}

func (e *expansion) getElement() *ir.Value {
	return e.eachElementKind(func(element address, box *model.Class) *ir.Value {
		if box == nil {
			return e.load(element)
		}
		boxed := e.newInstance(e.g.Table(box)) // never a cached one, as on HotSpot
		at := e.fieldOf(boxed, box.DeclaredField("value", ""))
		at.flags = 0
		e.store(at, e.load(element))
		return boxed
	})
}

// setElement leaves null and widening conversions to the real method.
func (e *expansion) setElement() *ir.Value {
	return e.eachElementKind(func(element address, box *model.Class) *ir.Value {
		value := e.requireNonNullArg(2)
		if box == nil {
			e.branchToSlowPathUnless(e.isSubtype(e.classOf(value), e.elementClassOf(element.base)))
		} else {
			value = e.refine(value, ir.Type{Class: box, Exact: true}, e.guardOrBranch(e.hasClass(value, box)))
			value = e.getField(value, box.DeclaredField("value", ""))
		}
		e.store(element, value)
		return nil
	})
}

func expandTraitTest(mask int) intrinsic {
	return func(e *expansion) *ir.Value { return e.addTest(e.hasTrait(e.tableOf(e.args[0]), mask)) }
}

// isInstanceOf is the test of a non-null object against a mirror.
func (e *expansion) isInstanceOf(obj, mirror *ir.Value) (condition, *model.Class) {
	table := e.tableOf(mirror)
	if table.IsTable() && !table.Class.IsPrimitive() {
		return e.isInstance(obj, table.Class), table.Class
	}
	return e.isSubtype(e.classOf(obj), table), nil
}

func (e *expansion) classIsInstance() *ir.Value {
	isNull := e.fork(e.isNotNull(e.args[1]), 0.9)
	is, _ := e.isInstanceOf(e.refine(e.args[1], ir.Type{NonNull: true}, nil), e.args[0])
	return e.mergeWithFalse(e.addTest(is), isNull)
}

func (e *expansion) cast() *ir.Value {
	table := e.tableOf(e.args[0])
	if !table.IsTable() || table.Class.IsPrimitive() || e.hasTrapped(profile.Intrinsic) {
		return e.decline()
	}
	if is, _ := testTypeStatically(e.args[1].Type, table.Class); is {
		return e.args[1]
	}
	isNull := e.fork(e.isNotNull(e.args[1]), 0.9)
	obj := e.refine(e.args[1], ir.Type{NonNull: true}, nil)
	is, class := e.isInstanceOf(obj, e.args[0])
	return e.endCast(obj, isNull, class, e.guardOrBranch(is))
}

// callerClass is known if the caller of the caller-sensitive method is an ordinary, inlining one.
func (e *expansion) callerClass() *ir.Value {
	if e.caller == nil || !e.method.Has(model.CallerSensitive) {
		return e.decline()
	}
	caller := e.caller.method
	if pkg := caller.Class.Package(); caller.IsHidden() || caller.Class.Loader.Reflective || pkg == "java/lang/reflect" || pkg == "java/lang/invoke" || pkg == "jdk/internal/reflect" {
		return e.decline()
	}
	return e.mirror(caller.Class)
}

func (e *expansion) newArrayOf() *ir.Value {
	component, length := e.tableOf(e.requireNonNullArg(0)), e.args[1]
	var table *ir.Value
	if component.IsTable() && component.Class.Array.Load() != nil {
		table = e.g.Table(component.Class.Array.Load())
	} else {
		table = e.load(address{base: component, offset: layout.ClassArray, kind: ir.Int, alias: ir.Anywhere})
		e.branchToSlowPathUnless(condition{ir.Ne, table, e.g.Int(0)})
		table = e.addOp(ir.Pi, ir.Int, table, e.addAnchor())
	}
	e.guardOrBranch(condition{ir.Ge, length, e.g.Int(0)})
	return e.newArrayLike(table, length, ir.Void)
}

func (e *expansion) getLength() *ir.Value {
	array := e.requireNonNullArg(0)
	return e.lengthOf(e.refine(array, ir.ArrayOf(ir.AnyElements), e.guardOrBranch(e.isArray(e.classOf(array)))))
}

func (e *expansion) isAssignableFrom() *ir.Value {
	return e.addTest(e.isSubtype(e.tableOf(e.requireNonNullArg(1)), e.tableOf(e.args[0])))
}

func (e *expansion) classIsArray() *ir.Value { return e.addTest(e.isArray(e.tableOf(e.args[0]))) }

func (e *expansion) getClassAccessFlags() *ir.Value {
	return e.loadMetadata(e.tableOf(e.requireNonNullArg(0)), layout.ClassFlags, classfile.Char)
}
