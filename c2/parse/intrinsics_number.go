package parse

import (
	"slices"
	"strings"

	"gvm/c2/ir"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/internal/memory/layout"
)

// expandToOp returns an intrinsic that is one operation on the arguments.
func expandToOp(op ir.Op, aux int64) intrinsic {
	return func(e *expansion) *ir.Value {
		if !e.g.Supports(op) {
			return e.decline()
		}
		return e.addWithAux(aux, op, e.callee.Body().Result, e.args...)
	}
}

// expandToSelect returns the min or max of integers: the first argument if firstIf holds, else the second.
func expandToSelect(firstIf ir.Cond) intrinsic {
	return func(e *expansion) *ir.Value {
		x, y := e.args[0], e.args[1]
		return e.add(e.newComparison(ir.Select, x.Kind, condition{firstIf, x, y}, x, y))
	}
}

// expandFloatMinMax leaves NaNs to the library method.
func expandFloatMinMax(op ir.Op) intrinsic {
	return func(e *expansion) *ir.Value {
		for _, x := range e.args {
			if !x.Is(0) {
				e.guardOrBranch(condition{ir.Eq, x, x})
			}
		}
		return e.addOp(op, e.args[0].Kind, e.args...)
	}
}

// expandExact leaves an overflow to the library method, which throws.
func expandExact(op ir.Op) intrinsic {
	return func(e *expansion) *ir.Value {
		e.guardOrBranch(condition{ir.Eq, e.addWithAux(int64(op), ir.Overflows, ir.Int, e.args...), e.g.Int(0)})
		return e.addOp(op, e.args[0].Kind, e.args...)
	}
}

// box is valueOf as one operation, which escape analysis can remove, cache and all.
func (e *expansion) box() *ir.Value {
	class := e.callee.Class
	holder := class.Loader.Find(class.Name + "$" + strings.TrimPrefix(class.Name, "java/lang/") + "Cache")
	if holder == nil || !holder.IsInitialized() || !class.IsInitialized() || !e.maySkipConstructors(class) {
		return e.decline()
	}
	cache := e.readConstantField(e.g.Null(), holder.DeclaredField("cache", ""))
	cache.Flags |= ir.BoxCache
	box := e.newObject(ir.Box, e.g.Table(class), e.args[0], cache)
	box.Aux = int64(class.DeclaredField("value", "").Offset)
	return box
}

// maySkipConstructors reports whether no agent has changed a constructor of class or of a superclass.
func (e *expansion) maySkipConstructors(class *model.Class) bool {
	for c := class; c != nil && e.Redefinable; c = c.Super {
		for i := range c.Methods {
			if m := &c.Methods[i]; m.IsConstructor() && !e.UsesLibraryBody(m) {
				return false
			}
		}
	}
	return true
}

// transcendental calls the same Go function as the other tiers do.
func (e *expansion) transcendental() *ir.Value {
	if e.callee.Name == "pow" && e.args[1].Is(heap.Double(2).Long()) {
		return e.addOp(ir.Mul, ir.Double, e.args[0], e.args[0])
	}
	k := findMathStub(e.callee.Name)
	if e.callee.Class.Is("java/lang/Math") {
		k = max(k, findMathStub("Math."+e.callee.Name))
	}
	return e.callStub(k, ir.Double, ir.Void, e.args...)
}

// findMathStub is less than FirstMathStub if there is none of that name.
func findMathStub(name string) layout.IntrinsicStub {
	return layout.IntrinsicStub(int(layout.FirstMathStub) + slices.Index(layout.MathStubs[:], name))
}

func (b *builder) floatRemainder(x, y *ir.Value) *ir.Value {
	if x.Kind == ir.Float {
		return b.addOp(ir.Convert, ir.Float, b.floatRemainder(b.addOp(ir.Convert, ir.Double, x), b.addOp(ir.Convert, ir.Double, y)))
	}
	return b.callStub(findMathStub("drem"), ir.Double, ir.Void, x, y)
}

func (e *expansion) rotateRight() *ir.Value {
	return e.addOp(ir.Rotl, e.args[0].Kind, e.args[0], e.addOp(ir.Neg, ir.Int, e.args[1]))
}
