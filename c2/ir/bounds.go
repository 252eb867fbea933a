package ir

import (
	"math"

	"gvm/classfile"
)

// Bounds are the least and greatest value of an integer.
type Bounds struct{ Min, Max int64 }

func (b Bounds) within(c Bounds) bool { return b.Min >= c.Min && b.Max <= c.Max }

func boundsOfKind(k Kind) Bounds {
	switch k {
	case classfile.Boolean:
		return Bounds{0, 1}
	case classfile.Char:
		return Bounds{0, math.MaxUint16}
	}
	return Bounds{math.MinInt64 >> (64 - BitWidth(k)), math.MaxInt64 >> (64 - BitWidth(k))}
}

// BoundsOf returns bounds that hold of v wherever it is computed.
func BoundsOf(v *Value) Bounds { return boundsOf(v, 4) }

func boundsOf(v *Value, depth int) Bounds {
	v = v.StripPis()
	all := boundsOfKind(v.Kind)
	switch v.Op {
	case Const:
		return Bounds{v.Aux, v.Aux}
	case Length:
		return Bounds{0, math.MaxInt32}
	case Phi:
		if v.Has(NonNegative) {
			return Bounds{0, math.MaxInt32}
		}
	case Test, Overflows:
		return Bounds{0, 1}
	case BitCount, LeadingZeros, TrailingZeros:
		return Bounds{0, 64}
	case Narrow:
		return boundsOfKind(v.Mem)
	case Load:
		if v.Mem == classfile.Boolean { // Unsafe can store any byte in one
			return Bounds{0, math.MaxUint8}
		}
		return boundsOfKind(v.Mem)
	}
	if depth == 0 || len(v.Args) == 0 || IsFloating(v.Args[0].Kind) {
		return all
	}
	if v.Op == Phi {
		b := boundsOf(v.Args[0], 0)
		for _, a := range v.Args[1:] {
			b = Bounds{min(b.Min, boundsOf(a, 0).Min), max(b.Max, boundsOf(a, 0).Max)}
		}
		if v.Has(Incomplete) {
			return all
		}
		return b
	}
	if v.Op != Convert && (v.Op < Add || v.Op > Ushr) {
		return all
	}
	x, y := boundsOf(v.Args[0], depth-1), boundsOf(v.Args[len(v.Args)-1], depth-1)
	b := all
	switch shift := y.Min & (BitWidth(v.Kind) - 1); {
	case v.Op == Convert && v.Aux == ZeroExtend:
		b = Bounds{0, math.MaxUint32}
	case v.Op == Convert:
		b = x
	case v.Op == And && (x.Min >= 0 || y.Min >= 0):
		b = Bounds{0, int64(min(unsignedMax(x), unsignedMax(y)))}
	case v.Op == Add && v.Kind == Int:
		b = Bounds{x.Min + y.Min, x.Max + y.Max}
	case v.Op == Rem && y.Min > 0:
		b = Bounds{max(min(x.Min, 0), 1-y.Max), y.Max - 1}
	case y.Min != y.Max:
	case v.Op == Shr || v.Op == Ushr && x.Min >= 0:
		b = Bounds{x.Min >> shift, x.Max >> shift}
	case v.Op == Ushr && shift > 0:
		b = Bounds{0, all.Max >> (shift - 1)}
	}
	if b.within(all) {
		return b
	}
	return all
}

func unsignedMax(b Bounds) uint64 {
	if b.Min < 0 {
		return math.MaxUint64
	}
	return uint64(b.Max)
}
