package npe

import (
	"slices"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/flow"
)

// sources knows which instruction pushed each slot of the operand stack.
type sources struct {
	pool    *classfile.Pool
	code    *classfile.Code
	flow    *flow.Flow
	entries []*state // by block
}

type state struct {
	stack   []classfile.BCI // of each slot's source
	written localSet        // the locals that no longer hold a parameter
}

// unknown is the source of a caught exception, or of a slot where paths differ.
const unknown = -1

// A localSet tracks the first 64 locals, as HotSpot does.
type localSet uint64

func (s localSet) mayHave(local int) bool { return local >= 64 || s>>local&1 != 0 }

func traceSources(pool *classfile.Pool, code *classfile.Code, params []classfile.Kind) *sources {
	s := &sources{pool: pool, code: code, flow: flow.Analyze(pool, code, params)}
	s.entries = make([]*state, len(s.flow.Blocks))
	s.entries[0] = new(state)
	for _, h := range code.Handlers {
		s.entries[s.flow.BlockAt(h.Target).Index] = &state{stack: []classfile.BCI{unknown}}
	}
	// Like HotSpot, visit each block once, without following loops to a fixed point.
	visited := make([]bool, len(s.entries))
	for hasChanged := true; hasChanged; {
		hasChanged = false
		for i, b := range s.flow.Blocks {
			if visited[i] || s.entries[i] == nil || !b.Reachable() {
				continue
			}
			visited[i], hasChanged = true, true
			exit := s.replay(b, b.End)
			for _, succ := range b.Succs {
				if !visited[succ.Index] {
					s.merge(succ, exit)
				}
			}
		}
	}
	return s
}

func (s *sources) merge(b *flow.Block, from state) {
	into := s.entries[b.Index]
	if into == nil {
		s.entries[b.Index] = &state{slices.Clone(from.stack), from.written}
		return
	}
	into.written |= from.written
	for i, source := range from.stack {
		if into.stack[i] != source {
			into.stack[i] = unknown
		}
	}
}

// replay returns the state within b just before end.
func (s *sources) replay(b *flow.Block, end classfile.BCI) state {
	st := *s.entries[b.Index]
	st.stack = slices.Clone(st.stack)
	for bci := b.Start; bci < end; {
		in := bytecode.Decode(s.code.Bytes, bci)
		switch {
		case in.Op.IsShuffle():
			st.stack = bytecode.ApplyShuffle(in.Op, st.stack)
		case in.Op != bytecode.Checkcast:
			pops, pushes := in.Effect(s.pool)
			st.stack = st.stack[:len(st.stack)-pops]
			for range pushes.Slots() {
				st.stack = append(st.stack, bci)
			}
		}
		if in.Op.IsStore() {
			st.written |= (1<<in.Kind.Slots() - 1) << in.Local
		}
		bci = in.Next
	}
	return st
}

// findOperandSource returns the instruction that pushed the slot depth down the stack at
// bci, the top being 1, and the locals written before bci.
func (s *sources) findOperandSource(bci classfile.BCI, depth int) (source bytecode.Instruction, written localSet, ok bool) {
	b := s.flow.BlockAt(bci)
	if s.entries[b.Index] == nil || !b.Reachable() {
		return source, 0, false
	}
	st := s.replay(b, bci)
	from := st.stack[len(st.stack)-depth]
	if from == unknown {
		return source, 0, false
	}
	return bytecode.Decode(s.code.Bytes, from), st.written, true
}
