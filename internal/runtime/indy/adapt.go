package indy

import (
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
)

func isVoid(c *model.Class) bool { return c.Primitive == classfile.Void }

// getUnboxedKind returns the kind that c is the wrapper of, or Reference.
func getUnboxedKind(c *model.Class) classfile.Kind {
	kind := classfile.Boolean
	for kind < classfile.Reference && !c.Is(kind.Wrapper()) {
		kind++
	}
	return kind
}

// isWidening reports whether one primitive kind is the other, or has a widening to it (JLS 5.1.2).
func isWidening(from, to classfile.Kind) bool {
	rank := [...]int{classfile.Byte: 1, classfile.Short: 2, classfile.Char: 2, classfile.Int: 3, classfile.Long: 4, classfile.Float: 5, classfile.Double: 6}
	return from == to || rank[from] > 0 && rank[from] < rank[to] && to != classfile.Char
}

// isAdaptable is the table of LambdaMetafactory's specification. Only a result, which
// is not strict, may need a cast.
func isAdaptable(from, to *model.Class, strict bool) bool {
	switch {
	case from == to:
		return true
	case isVoid(from) || isVoid(to):
		return false
	case from.IsPrimitive() && to.IsPrimitive():
		return isWidening(from.Primitive, to.Primitive)
	case from.IsPrimitive():
		return getUnboxedKind(to) == from.Primitive || to.IsObject() || to.Is("java/lang/Comparable") || to.Is(serializableClass)
	case to.IsPrimitive() && getUnboxedKind(from) != classfile.Reference:
		return isWidening(getUnboxedKind(from), to.Primitive)
	case to.IsPrimitive():
		return !strict && !from.Is("java/lang/Void")
	}
	return !strict || from.IsSubtypeOf(to)
}

// adapt converts the top of the stack between two types that adapts has allowed.
func (c *code) adapt(from, to *model.Class) {
	switch kind := getUnboxedKind(from); {
	case from.IsPrimitive() && to.IsPrimitive():
		c.widen(from.Primitive, to.Primitive)
	case from.IsPrimitive():
		c.box(from.Primitive)
	case !to.IsPrimitive():
		c.cast(from, to)
	case kind == classfile.Char:
		c.unbox(from.Name, kind)
		c.widen(kind, to.Primitive)
	case kind != classfile.Reference:
		c.unbox(from.Name, to.Primitive)
	default:
		class := "java/lang/Number"
		if to.Primitive == classfile.Boolean || to.Primitive == classfile.Char {
			class = to.Primitive.Wrapper()
		}
		c.emitWithClass(bc.Checkcast, 0, class)
		c.unbox(class, to.Primitive)
	}
}

func (c *code) cast(from, to *model.Class) {
	if from != to && !to.IsObject() {
		c.emitWithClass(bc.Checkcast, 0, to.Name)
	}
}

func (c *code) widen(from, to classfile.Kind) {
	for op := bc.I2l; op <= bc.F2d; op++ {
		if a, b := op.Conversion(); a == from.OnStack() && b == to {
			c.emit(op, b.Slots()-a.Slots())
		}
	}
}

func (c *code) box(kind classfile.Kind) {
	c.call(bc.Invokestatic, kind.Wrapper(), "valueOf", "("+kind.Descriptor()+")L"+kind.Wrapper()+";")
}

func (c *code) unbox(class string, to classfile.Kind) {
	c.call(bc.Invokevirtual, class, to.String()+"Value", "()"+to.Descriptor())
}
