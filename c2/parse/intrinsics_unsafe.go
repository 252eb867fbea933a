package parse

import (
	"strings"

	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/classes/model"
	"gvm/internal/memory/layout"
)

// findUnsafeAccess returns the intrinsic of one of Unsafe's hundreds of accessors, or nil.
// Their names consist of an operation, a type and a memory order, as in getIntVolatile.
func findUnsafeAccess(m *model.Method) intrinsic {
	if !strings.HasPrefix(m.Descriptor, "(Ljava/lang/Object;J") {
		return nil
	}
	params, result := m.Body().Params, m.Body().Result
	for _, family := range [...]struct {
		prefix string
		op     ir.Op
		params int
	}{
		{"getAndAdd", ir.FetchAndAdd, 4}, {"getAndSet", ir.Swap, 4}, {"compareAndSet", ir.CompareAndSwap, 5},
		{"compareAndExchange", ir.CompareAndSwap, 5}, {"get", ir.Load, 3}, {"put", ir.Store, 4},
	} {
		kind := result
		if family.op != ir.Load {
			kind = params[len(params)-1]
		}
		typeName := kind.String()
		if kind == ir.Reference {
			typeName = "reference"
		}
		rest, ok := strings.CutPrefix(m.Name, family.prefix)
		if !ok || len(params) != family.params || len(rest) < len(typeName) || !strings.EqualFold(rest[:len(typeName)], typeName) {
			continue
		}
		isAtomic := family.op != ir.Load && family.op != ir.Store
		if isAtomic && kind != ir.Int && kind != ir.Long && kind != ir.Reference {
			return nil
		}
		return func(e *expansion) *ir.Value { return e.unsafeAccess(family.op, kind, rest[len(typeName):]) }
	}
	return nil
}

func expandToFence(kind ir.FenceKind) intrinsic {
	return func(e *expansion) *ir.Value {
		e.addWithAux(kind, ir.Fence, ir.Void)
		return nil
	}
}

// unsafeAddress takes care of layout.StaticOffset, unless the base cannot be a class.
func (e *expansion) unsafeAddress(base, offset *ir.Value) (object, index *ir.Value) {
	if is, known := testTypeStatically(base.Type, e.VM.Known.Class); known && !is || base.IsNull() {
		return base, offset
	}
	tag := e.g.Const(ir.Long, layout.StaticOffset)
	isStatic := condition{ir.Ge, offset, tag}
	return e.add(e.newComparison(ir.Select, ir.Reference, isStatic, e.g.Null(), base)),
		e.add(e.newComparison(ir.Select, ir.Long, isStatic, e.addOp(ir.Sub, ir.Long, offset, tag), offset))
}

// unsafeAccess addresses memory by an object and an offset; a null object is address 0.
func (e *expansion) unsafeAccess(op ir.Op, kind classfile.Kind, order string) *ir.Value {
	at := address{kind: kind, alias: ir.Anywhere}
	at.base, at.index = e.unsafeAddress(e.args[1], e.args[2])
	if order == "Volatile" || op == ir.Load && (order == "Acquire" || order == "Opaque") {
		at.flags = ir.Volatile
	} else if op == ir.Store && order == "Release" {
		at.flags = ir.Release
	}
	var state *ir.State
	if !e.args[1].Type.NonNull && kind != ir.Reference {
		// The memory may be a mapped file that has shrunk. The real method says so.
		at.flags, state = at.flags|ir.Unsafe, e.stateBefore()
	}
	operands := e.args[3:]
	if op == ir.Store {
		if (order == "" || order == "Unaligned") && kind != ir.Reference {
			at.alias, at.flags = aliasOf(e.args[1]), at.flags|ir.Raw
		}
		e.access(op, ir.Void, at, operands...).State = state
		return nil
	}
	v := e.access(op, kind.OnStack(), at, operands...)
	v.State = state
	switch {
	case op == ir.CompareAndSwap && e.callee.Body().Result == classfile.Boolean:
		return e.addTest(condition{ir.Eq, v, operands[0]})
	case kind == classfile.Boolean:
		return e.addTest(condition{ir.Ne, v, e.g.Int(0)})
	}
	return v
}

// aliasOf is the memory that a store by Unsafe can reach from base. Knowing that it is
// only a buffer's bytes keeps the buffer's fields in registers.
func aliasOf(base *ir.Value) ir.Alias {
	if base.IsNull() {
		return ir.OffHeap
	} else if c := base.Type.Class; c != nil && c.IsArray() {
		return ir.ElementAlias(c.Component.Primitive)
	}
	return ir.Anywhere
}

func (e *expansion) allocateInstance() *ir.Value {
	table := e.tableOf(e.requireNonNullArg(1))
	if !table.IsTable() || !table.Class.IsInitialized() || table.Class.IsAbstract() || table.Class.File == nil || table.Class == e.VM.Known.Class {
		traits := e.load(address{base: table, offset: layout.ClassTraits, kind: classfile.Byte, alias: ir.Anywhere})
		e.branchToSlowPathUnless(e.hasBits(traits, layout.TraitPlainAlloc))
	}
	return e.newInstance(table)
}

func (e *expansion) copyMemory() *ir.Value {
	v := e.addOp(ir.Copy, ir.Void, e.args[1:]...) // the library allows only arrays and null as bases
	v.Alias, v.Flags, v.State = ir.Anywhere, ir.Unsafe, e.stateBefore()
	return nil
}
