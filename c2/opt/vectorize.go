package opt

import (
	"math"
	"slices"

	"gvm/c2/ir"
	"gvm/classfile"
	"gvm/internal/memory/layout"
)

// Vectorize puts a vector loop in front of each counted loop whose trips do the same
// arithmetic on consecutive array elements, with no test left in them. The scalar
// loop stays, for the last few trips and for arrays that turn out to overlap.
func Vectorize(g *ir.Graph) {
	const minTrips = 16
	forEachHotLoop(g, func(p *loopOptimizer) {
		if !g.Supports(ir.VectorLoop) || !p.Inner || p.Trips < minTrips || len(p.Header.Preds) != 2 {
			return
		}
		c := p.findCounter()
		if c == nil || c.stride != 1 || c.cond != ir.Lt {
			return
		}
		w := &vectorizer{loopOptimizer: p, inductionVariable: c, stepOf: map[*ir.Value]int{}, args: make([]*ir.Value, 2), isVectorizable: true}
		if w.vectorizeBody(); w.isVectorizable && len(w.accesses) > 0 && len(w.accesses) <= ir.MaxVectorArrays && w.assignRegisters() {
			w.insert()
		}
	})
}

type vectorizer struct {
	rangeCheckEliminator
	vector         ir.Vector
	args           []*ir.Value
	stepOf         map[*ir.Value]int
	accesses       []access
	invariantLoads []access  // loads of one element
	reduction      *ir.Value // a phi
	poll           *ir.Value // of the scalar loop, if it has kept one
	isVectorizable bool
}

type access struct {
	*ir.Value
	arg int
}

func (w *vectorizer) vectorizeBody() {
	w.vector.Lanes = 8
	for _, phi := range w.Header.Phis {
		if phi != w.phi {
			w.isVectorizable, w.reduction = w.isVectorizable && w.reduction == nil, phi
		}
	}
	for _, b := range w.Blocks {
		w.isVectorizable = w.isVectorizable && (b.Control.Op == ir.Jump || b.Control == w.test)
		for _, v := range b.Values {
			switch {
			case v.Op == ir.Load || v.Op == ir.Store:
				w.vectorizeAccess(v) // in their order
			case v.Op == ir.Poll:
				w.isVectorizable = w.acceptPoll(v) && w.isVectorizable
			case v != w.test && !v.IsPure() && v.Op != ir.Anchor:
				w.isVectorizable = false
			}
		}
	}
	if w.reduction != nil && w.isVectorizable {
		w.vectorizeReduction()
	}
}

func (w *vectorizer) addStep(v *ir.Value, step ir.VectorStep) int {
	if step.Kind.Size() == 8 {
		w.vector.Lanes = 4
	}
	w.vector.Steps = append(w.vector.Steps, step)
	w.stepOf[v] = len(w.vector.Steps) - 1
	return w.stepOf[v]
}

func (w *vectorizer) addArguments(values ...*ir.Value) int {
	w.args = append(w.args, values...)
	return len(w.args) - len(values)
}

// computeSlope is how much an index that isLinear grows with the counter.
func (w *vectorizer) computeSlope(v *ir.Value) int64 {
	v = v.StripPis()
	switch {
	case v == w.phi:
		return 1
	case w.isInvariant(v):
		return 0
	case v.Op == ir.Add:
		return w.computeSlope(v.Args[0]) + w.computeSlope(v.Args[1])
	case v.Op == ir.Sub:
		return w.computeSlope(v.Args[0]) - w.computeSlope(v.Args[1])
	}
	return w.computeSlope(v.Args[0]) * multiplierOf(v)
}

func (w *vectorizer) vectorizeAccess(v *ir.Value) {
	base, index := v.Args[0], v.Args[1]
	if v.Op == ir.Load && v.Alias == ir.ElementAlias(v.Mem) && v.Mem != ir.Reference && w.isInvariant(base) && w.isInvariant(index) {
		// Only the stores have kept it in the loop, and insert checks that they go elsewhere.
		w.invariantLoads = append(w.invariantLoads, access{v, w.addArguments(v)})
		w.addStep(v, ir.VectorStep{Op: ir.Param, Kind: v.Kind, X: -1, Y: -1, Arg: len(w.args) - 1})
		return
	}
	if v.Alias != ir.ElementAlias(v.Mem) || v.Mem == ir.Reference || v.Aux != layout.ArrayData || !w.isAfterTest(v) ||
		!w.isInvariant(base) || !w.isLinear(index, 0) || w.computeSlope(index) != 1 || !w.isVectorizable {
		w.isVectorizable = false
		return
	}
	step := ir.VectorStep{Op: v.Op, Kind: v.Mem.OnStack(), Mem: v.Mem, X: -1, Y: -1}
	if v.Op == ir.Store {
		value := v.Args[2]
		if value.Op == ir.Narrow && value.Mem == v.Mem {
			value = value.Args[0] // the store truncates
		}
		step.X = w.vectorizeValue(value)
	}
	step.Arg = w.addArguments(base, index) // the index, until insert has its offset
	w.accesses = append(w.accesses, access{v, step.Arg})
	w.addStep(v, step)
}

// vectorizeValue returns the step that computes v.
func (w *vectorizer) vectorizeValue(v *ir.Value) int {
	v = v.StripPis()
	if step, ok := w.stepOf[v]; ok {
		return step
	}
	step := ir.VectorStep{Op: v.Op, Kind: v.Kind, Mem: v.Mem, X: -1, Y: -1}
	switch {
	case v == w.phi:
		step.Op = ir.Pi
	case w.isInvariant(v) && v.Kind != ir.Reference:
		step.Op, step.Arg = ir.Param, w.addArguments(v)
	case !hasVectorForm(v):
		w.isVectorizable = false
	case v.Op >= ir.Shl && v.Op <= ir.Ushr:
		step.X, step.Aux = w.vectorizeValue(v.Args[0]), v.Args[1].Aux&(ir.BitWidth(v.Kind)-1)
	case len(v.Args) == 1:
		step.X = w.vectorizeValue(v.Args[0])
	default:
		step.X, step.Y, step.Aux = w.vectorizeValue(v.Args[0]), w.vectorizeValue(v.Args[1]), int64(matchMinMax(v))
	}
	return w.addStep(v, step)
}

// matchMinMax returns Lt if v is the minimum of its first two arguments, Gt if the maximum, or 0.
func matchMinMax(v *ir.Value) ir.Cond {
	if v.Op != ir.Select || v.Kind != ir.Int || v.Cond&ir.Unsigned != 0 || v.Cond.IsEquality() {
		return 0
	}
	if v.Args[2] == v.Args[0] && v.Args[3] == v.Args[1] {
		return v.Cond &^ ir.Eq
	} else if v.Args[2] == v.Args[1] && v.Args[3] == v.Args[0] {
		return v.Cond.Swap() &^ ir.Eq
	}
	return 0
}

func hasVectorForm(v *ir.Value) bool {
	switch v.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Sqrt:
		return true
	case ir.Mul:
		return v.Kind != ir.Long
	case ir.Div:
		return ir.IsFloating(v.Kind)
	case ir.Shl, ir.Ushr, ir.Shr:
		return v.Args[1].IsConst() && (v.Op != ir.Shr || v.Kind == ir.Int)
	case ir.Narrow:
		return v.Mem != classfile.Boolean
	case ir.Convert:
		return v.Args[0].Kind == ir.Int
	}
	return matchMinMax(v) != 0
}

// vectorizeReduction accepts acc = acc op x, where the order of the trips does not
// matter. That rules out floating point.
func (w *vectorizer) vectorizeReduction() {
	phi := w.reduction
	next := phi.Args[1-w.entryIndex()].StripPis()
	associative := next.Op == ir.Add || next.Op == ir.And || next.Op == ir.Or || next.Op == ir.Xor || matchMinMax(next) != 0
	side := slices.IndexFunc(next.Args[:min(len(next.Args), 2)], func(a *ir.Value) bool { return a.StripPis() == phi })
	if !associative || ir.IsFloating(phi.Kind) || side < 0 {
		w.isVectorizable = false
		return
	}
	w.vectorizeValue(next.Args[1-side]) // which fails if it needs the phi too
	start := phi.Args[w.entryIndex()]
	if next.Op == ir.Add || next.Op == ir.Xor {
		start = w.g.Const(phi.Kind, 0)
	}
	acc := w.addStep(phi, ir.VectorStep{Op: ir.Phi, Kind: phi.Kind, X: -1, Arg: w.addArguments(start)})
	step := w.vectorizeValue(next)
	w.vector.Steps[acc].Y = step
}

func (w *vectorizer) entryIndex() int { return slices.Index(w.Header.Preds, w.preheader) }

// assignRegisters gives those that last through the loop their own, and reuses the rest.
func (w *vectorizer) assignRegisters() bool {
	steps := w.vector.Steps
	busyUntil := make([]int, 0, ir.MaxVectorRegisters)
	isLoopLong := func(step *ir.VectorStep) bool { return step.Op == ir.Param || step.Op == ir.Pi || step.Op == ir.Phi }
	for i := range steps {
		if isLoopLong(&steps[i]) {
			steps[i].Register, busyUntil = uint8(len(busyUntil)), append(busyUntil, len(steps))
		}
	}
	for i := range steps {
		if isLoopLong(&steps[i]) || steps[i].Op == ir.Store {
			continue
		}
		r := slices.IndexFunc(busyUntil, func(last int) bool { return last <= i })
		if r < 0 {
			r, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		steps[i].Register, busyUntil[r] = uint8(r), i
		for j, user := range steps {
			if user.X == i || user.Y == i {
				busyUntil[r] = max(busyUntil[r], j)
			}
		}
	}
	return len(busyUntil) <= ir.MaxVectorRegisters
}

// emitIndexOffset returns index minus the counter, as a long. The difference is the same on every
// trip, because each index is in range. But the int arithmetic of index may wrap around, as in
// i + MIN_VALUE + MIN_VALUE, so it is evaluated at one value of the counter and truncated to 32 bits.
func (w *vectorizer) emitIndexOffset(index *ir.Value) *ir.Value {
	counter := w.emitToLong(w.initial)
	if ir.BoundsOf(w.initial).Min >= 0 { // then the difference fits in an int
		counter = w.longConstant(0)
	}
	exact := w.emitIndexAt(index, counter)
	if exact == counter {
		return w.longConstant(0)
	}
	upperBits := w.g.Int(32)
	return w.emit(ir.Sub, w.emit(ir.Shr, w.emit(ir.Shl, exact, upperBits), upperBits), counter)
}

func (w *vectorizer) insert() {
	for _, a := range w.accesses {
		w.args[a.arg+1] = w.emitIndexOffset(a.Args[1])
	}
	// A store may not be to an element that another lane of the same step accesses.
	lanes, neverEnters := int64(w.vector.Lanes), w.longConstant(math.MinInt32)
	end := w.emit(ir.Sub, w.emitToLong(w.limit), w.longConstant(lanes-1))
	for i, a := range w.accesses {
		for _, b := range w.accesses[:i] {
			if a.Alias == b.Alias && (a.Op == ir.Store || b.Op == ir.Store) {
				distance := w.emit(ir.Sub, w.args[a.arg+1], w.args[b.arg+1])
				ifSame := w.emitSelect(ir.Below, w.emit(ir.Add, distance, w.longConstant(lanes-1)), w.longConstant(2*lanes-1), neverEnters, end)
				end = w.emitSelect(ir.Eq, a.Args[0], b.Args[0], w.emitSelect(ir.Eq, distance, w.longConstant(0), end, ifSame), end)
			}
		}
	}
	for _, load := range w.invariantLoads {
		w.args[load.arg] = w.preheader.Add(w.g.Copy(load.Value))
		for _, a := range w.accesses {
			if a.Op == ir.Store && a.Alias == load.Alias {
				end = w.emitSelect(ir.Eq, a.Args[0], load.Args[0], neverEnters, end)
			}
		}
	}
	switch {
	case end == neverEnters:
	case w.poll != nil:
		w.insertStripMined(end)
	default:
		w.insertVectorLoop(end)
	}
}

// insertVectorLoop appends it to the preheader. The scalar loop goes on from where it stops.
func (w *vectorizer) insertVectorLoop(end *ir.Value) {
	w.args[0], w.args[1] = w.emitToLong(w.phi.Args[w.entryIndex()]), end
	loop := w.preheader.Add(w.g.NewValue(ir.VectorLoop, ir.Int, w.args...))
	loop.Vector, loop.Origin, w.phi.Args[w.entryIndex()] = &w.vector, w.test.Origin, loop
	if phi := w.reduction; phi != nil {
		next, total := phi.Args[1-w.entryIndex()].StripPis(), phi.Args[w.entryIndex()]
		for n := range w.vector.Lanes {
			step := w.preheader.Add(w.g.NewValue(ir.ThreadWord, phi.Kind))
			step.Aux = int64(layout.ThreadArgs + n*phi.Kind.Size())
			if next.Op == ir.Select {
				total = w.emitSelect(matchMinMax(next), total, step, total, step)
			} else {
				total = w.addToPreheader(w.g.NewValue(next.Op, phi.Kind, total, step))
			}
		}
		phi.Args[w.entryIndex()] = total
	}
}
