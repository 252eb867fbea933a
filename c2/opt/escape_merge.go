package opt

import (
	"slices"

	"gvm/c2/ir"
)

// A merge is a block with several predecessors, as escape analysis entered it.
type merge struct {
	block   *ir.Block
	preds   []*blockState // nil for the back edges of a loop
	objects []*objectState
	phis    []*ir.Value               // the block's new list
	args    map[*ir.Value][]*ir.Value // the new arguments of the old ones
}

// enterBlock returns what is known at the start of b.
func (e *escapeAnalysis) enterBlock(b *ir.Block) *blockState {
	p := &blockState{block: b, objects: make([]*objectState, len(e.objects))}
	if len(b.Preds) == 0 {
		return p
	}
	first := e.blockStates[b.Preds[0].Index]
	if len(b.Preds) == 1 {
		p.objects, p.checkpoint, p.checkpointObjects = first.objects, first.checkpoint, first.checkpointObjects
		return p
	}
	m := &merge{block: b, preds: make([]*blockState, len(b.Preds)), objects: p.objects, args: map[*ir.Value][]*ir.Value{}}
	for i, pred := range b.Preds {
		if pred.Index < b.Index {
			m.preds[i] = e.blockStates[pred.Index]
		} else {
			e.loopMerges[b] = m
		}
	}
	for e.materializeConflicts(m) {
	}
	for _, o := range e.objects {
		if o.origin.Block != b || o.origin.Op != ir.Phi {
			m.objects[o.index] = e.mergeObject(m, o)
		}
	}
	for _, phi := range b.Phis {
		e.mergePhi(m, phi)
	}
	e.commits = append(e.commits, func() {
		b.Phis = nil
		for _, phi := range m.phis {
			if args, ok := m.args[phi]; ok {
				phi.Args = args
			}
			b.AddPhi(phi)
		}
	})
	return p
}

// forwardEdges visits the predecessors that have been analyzed.
func (m *merge) forwardEdges(visit func(int, *blockState) bool) {
	for i, p := range m.preds {
		if p != nil && !visit(i, p) {
			return
		}
	}
}

// collectStates returns an object's state on each edge, or nil if it is not defined on all.
func (m *merge) collectStates(o *trackedObject) (states []*objectState) {
	for _, p := range m.forwardEdges {
		if p.objects[o.index] == nil {
			return nil
		}
		states = append(states, p.objects[o.index])
	}
	return states
}

// findPhiInputStates returns the states of a phi's inputs, if it can be one virtual object in their place.
func (e *escapeAnalysis) findPhiInputStates(m *merge, phi *ir.Value) (states []*objectState) {
	if e.objectOf[phi] == nil || e.escapes[phi] {
		return nil
	}
	for i, p := range m.forwardEdges {
		s := e.findPhiInputState(m, p, phi, i)
		if s == nil {
			recordFailure(e.failedAssumptions, e.escapes, phi)
			return nil
		}
		states = append(states, s)
	}
	return states
}

func (e *escapeAnalysis) findPhiInputState(m *merge, p *blockState, phi *ir.Value, n int) *objectState {
	merged := e.objectOf[phi]
	o, s := e.lookUpVirtual(p.objects, phi.Args[n])
	if o == nil || s.locks != 0 || o.allocation.Op != merged.allocation.Op || o.allocation.Args[0] != merged.allocation.Args[0] || len(o.fields) != len(merged.fields) {
		return nil
	}
	for _, other := range m.block.Phis {
		if other != phi && e.resolve(other.Args[n]) == o.origin {
			return nil // they would be two objects
		}
	}
	return s
}

// needsPhi reports whether a field differs between edges, or may on a later trip.
func (e *escapeAnalysis) needsPhi(m *merge, o *trackedObject, states []*objectState, fieldIndex int) bool {
	return e.variesInLoop[fieldAtBlock{objectAtBlock{o.origin, m.block}, fieldIndex}] ||
		slices.ContainsFunc(states, func(s *objectState) bool { return s.fields[fieldIndex] != states[0].fields[fieldIndex] })
}

func allVirtual(states []*objectState) bool {
	return len(states) > 0 && !slices.ContainsFunc(states, func(s *objectState) bool { return !s.isVirtual() || s.locks != states[0].locks })
}

// materializeConflicts allocates, at the ends of the predecessors, whatever is to go
// through a real phi. It reports whether it has: that can make more conflicts.
func (e *escapeAnalysis) materializeConflicts(m *merge) (allocated bool) {
	allocate := func(p *blockState, v *ir.Value) {
		if o, _ := e.lookUpVirtual(p.objects, v); o != nil {
			e.materialize(p, v)
			allocated = true
		}
	}
	allocateCells := func(o *trackedObject, states []*objectState) {
		for fieldIndex := range o.fields {
			if o.fields[fieldIndex].Kind == ir.Reference && e.needsPhi(m, o, states, fieldIndex) {
				n := 0
				for _, p := range m.forwardEdges {
					allocate(p, states[n].fields[fieldIndex])
					n++
				}
			}
		}
	}
	for _, o := range e.objects {
		if states := m.collectStates(o); states != nil && e.materializeAt[objectAtBlock{o.origin, m.block}] {
			for _, p := range m.forwardEdges {
				allocate(p, o.origin)
			}
		} else if allVirtual(states) {
			allocateCells(o, states)
		}
	}
	for _, phi := range m.block.Phis {
		if states := e.findPhiInputStates(m, phi); states != nil {
			allocateCells(e.objectOf[phi], states)
			continue
		}
		for i, p := range m.forwardEdges {
			allocate(p, phi.Args[i])
		}
	}
	return allocated
}

func (e *escapeAnalysis) mergeObject(m *merge, o *trackedObject) *objectState {
	states := m.collectStates(o)
	switch {
	case states == nil:
		return nil
	case allVirtual(states):
		return e.mergeFields(m, o, states)
	}
	if i := slices.IndexFunc(states, func(s *objectState) bool { return s.onUseAfterMerge != nil }); i >= 0 {
		return states[i]
	}
	if slices.ContainsFunc(states, (*objectState).isVirtual) {
		return &objectState{onUseAfterMerge: func() { recordFailure(e.failedAssumptions, e.materializeAt, objectAtBlock{o.origin, m.block}) }}
	}
	if !slices.ContainsFunc(states, func(s *objectState) bool { return s.materialized != states[0].materialized }) {
		return states[0]
	}
	materialized := e.newPhi(m, ir.Reference, func(n int, _ *blockState) *ir.Value { return states[n].materialized })
	materialized.Type = o.exactType()
	return &objectState{materialized: materialized}
}

// newPhi takes the argument of the nth analyzed predecessor from input. On a back edge
// it is the phi itself, until closeLoop knows better.
func (e *escapeAnalysis) newPhi(m *merge, kind ir.Kind, input func(n int, p *blockState) *ir.Value) *ir.Value {
	phi, n := e.g.NewValue(ir.Phi, kind, make([]*ir.Value, len(m.preds))...), 0
	for i, p := range m.preds {
		phi.Args[i] = phi
		if p != nil {
			phi.Args[i] = input(n, p)
			n++
		}
	}
	phi.Block, m.phis = m.block, append(m.phis, phi)
	return phi
}

func (e *escapeAnalysis) mergeFields(m *merge, o *trackedObject, states []*objectState) *objectState {
	merged := &objectState{fields: slices.Clone(states[0].fields), locks: states[0].locks}
	for fieldIndex, c := range o.fields {
		if e.needsPhi(m, o, states, fieldIndex) {
			merged.fields[fieldIndex] = e.newPhi(m, c.Kind.OnStack(), func(n int, p *blockState) *ir.Value { return e.materialize(p, states[n].fields[fieldIndex]) })
		}
	}
	return merged
}

func (e *escapeAnalysis) mergePhi(m *merge, phi *ir.Value) {
	states := e.findPhiInputStates(m, phi)
	if states == nil {
		m.phis, m.args[phi] = append(m.phis, phi), slices.Clone(phi.Args)
		for i, p := range m.forwardEdges {
			m.args[phi][i] = e.materialize(p, phi.Args[i])
		}
		return
	}
	o := e.objectOf[phi]
	m.objects[o.index] = e.mergeFields(m, o, states)
	// The inputs are now the phi, and must not be used under their own names.
	for i := range m.forwardEdges {
		if input := e.objectOf[e.resolve(phi.Args[i])]; m.objects[input.index] != nil {
			m.objects[input.index] = &objectState{onUseAfterMerge: func() { recordFailure(e.failedAssumptions, e.escapes, phi) }}
		}
	}
}

// closeLoop checks, at a back edge, what was assumed on entry to the loop, and gives
// the phis their arguments.
func (e *escapeAnalysis) closeLoop(p *blockState, m *merge) {
	n := slices.Index(m.block.Preds, p.block)
	for _, phi := range m.block.Phis {
		if args, ok := m.args[phi]; ok {
			args[n] = e.materialize(p, phi.Args[n])
		}
	}
	// Closing one object's fields can allocate another, so look at all once more.
	for range 2 {
		for _, o := range e.objects {
			if assumed := m.objects[o.index]; assumed.isVirtual() {
				e.closeObject(p, m, n, o, assumed)
			}
		}
	}
}

func (e *escapeAnalysis) closeObject(p *blockState, m *merge, n int, o *trackedObject, assumed *objectState) {
	s, here := p.objects[o.index], objectAtBlock{o.origin, m.block}
	if o.origin.Block == m.block {
		// Each trip must bring an object of its own, or the same one.
		input, _ := e.lookUpVirtual(p.objects, o.origin.Args[n])
		s = e.findPhiInputState(m, p, o.origin, n)
		if s == nil || input != o && input.origin.Block.Index < m.block.Index {
			recordFailure(e.failedAssumptions, e.escapes, o.origin)
			return
		}
	} else if s != nil && s.onUseAfterMerge != nil {
		s.onUseAfterMerge()
		return
	} else if !s.isVirtual() || s.locks != assumed.locks {
		recordFailure(e.failedAssumptions, e.materializeAt, here)
		return
	}
	for fieldIndex, assumedValue := range assumed.fields {
		if current := s.fields[fieldIndex]; e.variesInLoop[fieldAtBlock{here, fieldIndex}] && assumedValue.Op == ir.Phi && assumedValue.Block == m.block {
			assumedValue.Args[n] = e.materialize(p, current)
		} else if current != assumedValue || o.origin.Block == m.block && e.objectOf[current] != nil && e.objectOf[current].origin.Block.Index >= m.block.Index {
			recordFailure(e.failedAssumptions, e.variesInLoop, fieldAtBlock{here, fieldIndex})
		}
	}
}
