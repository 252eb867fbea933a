package lang

import (
	"math"

	"gvm/internal/library/fastmath"
	"gvm/internal/library/fdlibm"
	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

func registerMath(n rt.Natives) {
	// An operand is its bits, whatever its type.
	sameBits := func(_ *rt.Thread, a rt.Args) (heap.Value, error) { return a.Value(0), nil }
	n.Of("java/lang/Float")("floatToRawIntBits", sameBits)
	n.Of("java/lang/Float")("intBitsToFloat", sameBits)
	n.Of("java/lang/Double")("doubleToRawLongBits", sameBits)
	n.Of("java/lang/Double")("longBitsToDouble", sameBits)

	bind := n.Of("java/lang/StrictMath")
	bind("sqrt", newUnaryNative(math.Sqrt))
	bind("sin", newUnaryNative(fdlibm.Sin))
	bind("cos", newUnaryNative(fdlibm.Cos))
	bind("tan", newUnaryNative(fdlibm.Tan))
	bind("asin", newUnaryNative(fdlibm.Asin))
	bind("acos", newUnaryNative(fdlibm.Acos))
	bind("atan", newUnaryNative(fdlibm.Atan))
	bind("log", newUnaryNative(fdlibm.Log))
	bind("log10", newUnaryNative(fdlibm.Log10))
	bind("sinh", newUnaryNative(fdlibm.Sinh))
	bind("cosh", newUnaryNative(fdlibm.Cosh))
	bind("tanh", newUnaryNative(fdlibm.Tanh))
	bind("expm1", newUnaryNative(fdlibm.Expm1))
	bind("log1p", newUnaryNative(fdlibm.Log1p))
	bind("atan2", newBinaryNative(fdlibm.Atan2))
	bind("IEEEremainder", newBinaryNative(fdlibm.Remainder))

	bind = n.Of("java/lang/Math")
	bind("sin", newUnaryNative(fastmath.Sin))
	bind("cos", newUnaryNative(fastmath.Cos))
	bind("log", newUnaryNative(fastmath.Log))
	bind("exp", newUnaryNative(fastmath.Exp))
	bind("pow", newBinaryNative(fastmath.Pow))
}

func newUnaryNative(f func(float64) float64) rt.NativeFunc {
	return func(_ *rt.Thread, a rt.Args) (heap.Value, error) { return heap.Double(f(a.Double(0))), nil }
}

func newBinaryNative(f func(x, y float64) float64) rt.NativeFunc {
	return func(_ *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Double(f(a.Double(0), a.Double(1))), nil
	}
}
