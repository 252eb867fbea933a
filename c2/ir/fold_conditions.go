package ir

// FoldCondition reports whether the condition of v, which is a Guard, If, Test or Select,
// is known from its operands alone. Otherwise it leaves the comparison in canonical
// form: on what a Compare or Test has compared, and with any constant second.
func (g *Graph) FoldCondition(v *Value) (holds, known bool) {
	x, y := v.Args[0], v.Args[1]
	if x.StripPis().IsConst() && !y.StripPis().IsConst() {
		x, y, v.Cond = y, x, v.Cond.Swap()
	}
	if y.StripPis().IsConst() && y.Kind != Reference {
		y = y.StripPis()
	}
	v.Args[0], v.Args[1] = x, y
	mayBeFloating := v.Op == Guard || v.Op == If
	switch {
	case x.Op == Compare && y.Is(0) && v.Cond&Unsigned == 0 && (mayBeFloating || !IsFloating(x.Args[0].Kind)):
		if nan := outcomeOf(x.Aux, 0); IsFloating(x.Args[0].Kind) && v.Cond&nan != 0 {
			v.Cond |= Unordered
		}
	case x.Op == Test && v.Cond.IsEquality() && (y.Is(0) || y.Is(1)):
		if (v.Cond&Eq != 0) == y.Is(1) {
			v.Cond = x.Cond
		} else {
			v.Cond = x.Cond.Negate(x.Args[0].Kind)
		}
	default:
		return v.Cond.Evaluate(possibleOutcomes(v.Cond, x, y))
	}
	v.Args[0], v.Args[1] = x.Args[0].Resolve(), x.Args[1].Resolve()
	return g.FoldCondition(v)
}

// Evaluate reports whether c is settled if only these outcomes are possible.
func (c Cond) Evaluate(possible Cond) (holds, known bool) {
	possible &^= Unsigned
	return possible&c == possible, possible&c == possible || possible&c == 0
}

func possibleOutcomes(c Cond, x, y *Value) Cond {
	switch {
	case IsFloating(x.Kind):
		return ordered | Unordered
	case x.StripPis() == y.StripPis():
		return Eq
	case x.Kind != Reference:
		return CompareBounds(c, BoundsOf(x), BoundsOf(y))
	case y.IsNull() && x.Type.NonNull, x.StripPis().IsConst() && y.StripPis().IsConst(), isAllocation(x) && (isAllocation(y) || y.IsConst()):
		return Ne
	}
	return ordered
}

func isAllocation(v *Value) bool { return v.StripPis().Op == New || v.StripPis().Op == NewArray }

// CompareBounds returns those that the comparison c can have on integers within bounds.
func CompareBounds(c Cond, x, y Bounds) (possible Cond) {
	if c&Unsigned != 0 && (x.Min < 0 || y.Min < 0) {
		if x.Max < 0 && y.Min >= 0 {
			return Gt
		}
		return ordered
	}
	if x.Min < y.Max {
		possible |= Lt
	}
	if x.Max > y.Min {
		possible |= Gt
	}
	if x.Min <= y.Max && y.Min <= x.Max {
		possible |= Eq
	}
	return possible
}
