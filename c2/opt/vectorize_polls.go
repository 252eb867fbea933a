package opt

import (
	"gvm/c2/ir"
)

// A vector loop cannot stop at a safepoint. If the scalar loop has kept its poll, the
// vector loop is strip-mined: an outer loop runs it on one strip at a time, and polls in between.
//
//	strip:  i = Phi first next
//	        next = VectorLoop i min(end, i+stripLength)
//	        if next < end { Poll; goto strip }
//	        the scalar loop, from next

const stripLength = 1 << 18

// acceptPoll reports whether poll is at the start of a trip, where its frame state needs
// only the loop's variables and invariants.
func (w *vectorizer) acceptPoll(poll *ir.Value) bool {
	isAtStart := w.poll == nil && poll.Block == w.Header && len(w.vector.Steps) == 0
	w.g.NewWalk().VisitUses(poll.State, func(v *ir.Value) {
		isAtStart = isAtStart && (w.isInvariant(v) || v.Op == ir.Phi && v.Block == w.Header)
	})
	w.poll = poll
	return isAtStart
}

// insertStripMined is insertVectorLoop for a loop with a poll.
func (w *vectorizer) insertStripMined(end *ir.Value) {
	g, entry := w.g, w.entryIndex()
	strip, polling, exit := g.NewBlock(), g.NewBlock(), g.NewBlock()
	g.Jump(w.preheader, strip)
	w.preheader, w.Header.Preds[entry] = strip, strip
	for _, phi := range w.Header.Phis {
		phi.Args[entry] = strip.AddPhi(g.NewValue(ir.Phi, phi.Kind, phi.Args[entry], phi.Args[entry]))
		phi.Args[entry].Flags = ir.Incomplete
	}
	stripEnd := w.emit(ir.Add, w.emitToLong(w.phi.Args[entry]), w.longConstant(stripLength))
	w.insertVectorLoop(w.emitSelect(ir.Lt, stripEnd, end, stripEnd, end))

	next := copier{g, map[*ir.Value]*ir.Value{}}
	for i, phi := range w.Header.Phis {
		next.copies[phi] = phi.Args[entry]
		strip.Phis[i].Args[1], strip.Phis[i].Flags = phi.Args[entry], 0
	}
	test := g.NewValue(ir.If, ir.Void, w.emitToLong(w.phi.Args[entry]), end)
	test.Cond, test.Origin = ir.Lt, w.test.Origin
	strip.End(test, polling, exit)
	strip.Probabilities[0], strip.Probabilities[1] = 0.001, 0.999
	polling.Add(next.copyValue(w.poll))
	g.Jump(polling, strip)
	g.Jump(exit, w.Header)
	w.Header.Preds = w.Header.Preds[:2]
	w.Header.Preds[entry] = exit
}
