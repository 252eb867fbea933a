package parse

import (
	"gvm/c2/ir"
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

// An address is a place to load from or store to.
type address struct {
	base, index *ir.Value
	scale       int
	offset      int
	kind        classfile.Kind
	alias       ir.Alias
	flags       ir.Flags
	field       *model.Field // nil for an element or metadata
}

func (b *builder) access(op ir.Op, result ir.Kind, at address, operands ...*ir.Value) *ir.Value {
	if at.index == nil {
		at.index = b.g.Int(0)
	}
	v := b.g.NewValue(op, result, append([]*ir.Value{at.base, at.index}, operands...)...)
	v.Scale, v.Aux, v.Mem, v.Alias, v.Flags = uint8(max(at.scale, 1)), int64(at.offset), at.kind, at.alias, at.flags
	v.Field = at.field
	if v.IsTypedAccess() && at.base.Kind == ir.Reference {
		v.Args[0] = b.pinType(at.base, v.BaseType())
		if v.Alias.IsElement() && !at.index.IsChecked() {
			v.Args[1] = b.addChecked(at.index, b.addAnchor())
		}
	}
	return b.add(v)
}

func (b *builder) load(at address) *ir.Value { return b.access(ir.Load, at.kind.OnStack(), at) }

func (b *builder) store(at address, v *ir.Value) *ir.Value {
	return b.access(ir.Store, ir.Void, at, b.narrow(at.kind, v))
}

// loadMetadata reads a word of a class table that never changes.
func (b *builder) loadMetadata(table *ir.Value, offset int, kind classfile.Kind) *ir.Value {
	return b.load(address{base: table, offset: offset, kind: kind})
}

func (b *builder) classOf(obj *ir.Value) *ir.Value {
	return b.addOp(ir.LoadClass, ir.Int, b.pinType(obj, ir.Type{NonNull: true}))
}

// loadTypedMetadata reads a word of obj's class table that exists only if obj has the type t.
// Value numbering may merge the table with one that was loaded before t was proved, so
// the load needs a dependence on obj of its own.
func (b *builder) loadTypedMetadata(obj *ir.Value, t ir.Type, offset int) *ir.Value {
	obj = b.pinType(obj, t)
	table := b.g.NewValue(ir.Pi, ir.Int, b.classOf(obj), obj)
	table.Type = t
	return b.loadMetadata(b.add(table), offset, ir.Int)
}

// elementClassOf returns the class table of the component type of a reference array.
func (b *builder) elementClassOf(array *ir.Value) *ir.Value {
	return b.loadTypedMetadata(array, ir.ArrayOf(ir.Reference), layout.ClassElement)
}

func (b *builder) lengthOf(array *ir.Value) *ir.Value {
	return b.addOp(ir.Length, ir.Int, b.pinType(array, ir.ArrayOf(ir.AnyElements).WithNonNull()))
}

// fieldOf is the address of a field; obj is ignored for a static one.
func (b *builder) fieldOf(obj *ir.Value, f *model.Field) address {
	at := address{base: obj, offset: f.Offset, kind: f.Kind, alias: ir.FieldAlias(f), field: f}
	if f.IsStatic() {
		at.base = b.g.Int(0)
	}
	// The collector clears a referent, at any safepoint.
	if f.IsVolatile() || f.Name == "referent" && f.Class.Is("java/lang/ref/Reference") {
		at.flags = ir.Volatile
	} else if !f.IsStatic() && b.isTrusted(f) {
		at.flags = ir.Final
	}
	return at
}

type finalField struct {
	obj   *ir.Value
	field *model.Field
}

func (b *builder) parseFieldAccess() {
	op := b.in.Op
	f, err := b.Resolver.Field(b.method, op, b.in.Index)
	if err != nil {
		b.emitUnresolvedTrap(profile.Unloaded)
		return
	}
	if f.IsStatic() && !b.requireInitialized(f.Class) {
		return
	}
	var obj, value *ir.Value
	if op == bc.Putfield || op == bc.Putstatic {
		value = b.pop(f.Kind)
	}
	if !f.IsStatic() {
		obj = b.nullCheck(b.pop(ir.Reference))
	}
	if value == nil {
		b.push(b.getField(obj, f))
		return
	}
	at := b.fieldOf(obj, f)
	if !f.IsVolatile() {
		at.flags = 0
	}
	store := b.store(at, value)
	if f.IsFinal() && obj != nil && obj.StripPis().Op == ir.New && f.Class.RestrictsFinalStores() {
		key := finalField{obj.StripPis(), f}
		if _, again := b.finalStores[key]; again {
			store = nil
		}
		b.finalStores[key] = store
	}
}

// getField sees through an object that is constant, or that was constructed here.
// What a lambda has captured is thus known when its body is inlined.
func (b *builder) getField(obj *ir.Value, f *model.Field) *ir.Value {
	if known := b.foldField(obj, f); known != nil {
		return known
	}
	if obj != nil && obj.StripPis().Op == ir.Box && f.Class == obj.StripPis().Type.Class {
		return obj.StripPis().Args[1]
	}
	if obj != nil && !b.method.IsConstructor() {
		if store := b.finalStores[finalField{obj.StripPis(), f}]; store != nil && b.isTrusted(f) && dominates(store.Block, b.block) {
			return store.Args[2]
		}
	}
	return b.loadField(obj, f)
}

func (b *builder) loadField(obj *ir.Value, f *model.Field) *ir.Value {
	v := b.load(b.fieldOf(obj, f))
	v.Type = b.declaredType(f.Class, f.Descriptor)
	return v
}

// popElementAddress pops an array and an index, and checks them.
func (b *builder) popElementAddress() address {
	kind := b.in.Kind
	index, array := b.pop(ir.Int), b.nullCheck(b.pop(ir.Reference))
	array = b.pinType(array, ir.ArrayOf(kind))
	inRange := b.emitRuntimeCheck(condition{ir.Below, index, b.lengthOf(array)}, profile.RangeCheck, profile.NoAction)
	return elementOf(array, b.addChecked(index, inRange), kind)
}

func elementOf(array, index *ir.Value, kind classfile.Kind) address {
	return address{base: array, index: index, scale: kind.Size(), offset: layout.ArrayData, kind: kind, alias: ir.ElementAlias(kind)}
}

func (b *builder) parseArrayLoad() {
	at := b.popElementAddress()
	v := b.foldStableElement(at)
	if v == nil {
		v = b.load(at)
		if at.kind == ir.Reference {
			v.Type = at.base.Type.ElementType()
		}
	}
	b.push(v)
}

func (b *builder) parseArrayStore() {
	value := b.pop(b.in.Kind)
	at := b.popElementAddress()
	switch at.kind {
	case ir.Reference:
		b.checkStore(at.base, b.findRefinement(value))
	case classfile.Byte:
		isBoolean := condition{ir.Eq, b.classOf(at.base), b.g.Table(b.Resolver.PrimitiveArray(classfile.Boolean))}
		value = b.add(b.newComparison(ir.Select, ir.Int, isBoolean, b.narrow(classfile.Boolean, value), value))
	}
	b.store(at, value)
}

func (b *builder) parseAllocation() {
	class, err := b.Resolver.Allocated(b.method.Version, &b.in)
	if err != nil {
		b.emitUnresolvedTrap(profile.Unloaded)
		return
	}
	if !b.requireInitialized(class) {
		return
	}
	switch table := b.g.Table(class); b.in.Op {
	case bc.New:
		b.push(b.newInstance(table))
	case bc.Multianewarray:
		args := make([]*ir.Value, 1+b.in.Value)
		for n := b.in.Value; n > 0; n-- {
			args[n] = b.pop(ir.Int)
		}
		args[0] = table
		b.push(b.newObject(ir.NewMultiArray, args...))
	default:
		b.push(b.newArray(table, b.pop(ir.Int), class.Component.Primitive))
	}
}

func (b *builder) newObject(op ir.Op, args ...*ir.Value) *ir.Value {
	v := b.addWithState(b.stateBefore(), op, ir.Reference, args...)
	v.Type.NonNull = true
	if args[0].IsTable() {
		v.Type.Class, v.Type.Exact = args[0].Class, true
	}
	b.hasAllocation = true
	return v
}

func (b *builder) newInstance(table *ir.Value) *ir.Value {
	return b.newObject(ir.New, table)
}

func (b *builder) newArray(table, length *ir.Value, element classfile.Kind) *ir.Value {
	v := b.newObject(ir.NewArray, table, length)
	v.Mem = element
	return v
}
