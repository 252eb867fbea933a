package ir

import (
	"fmt"
	"slices"
)

// Verify checks the invariants that passes rely on. The graph must be analyzed and swept.
func (g *Graph) Verify() error {
	defined := make([]bool, g.NumValues)
	for _, b := range g.Blocks {
		for v := range b.All {
			if v.Block != b || defined[v.ID] || v.IsReplaced() {
				return fmt.Errorf("%s in %s is misplaced", v.Definition(), b)
			}
			defined[v.ID] = true
		}
	}
	passed := make([]bool, g.NumValues)
	for _, b := range g.Blocks {
		for _, s := range b.Succs {
			if !slices.Contains(s.Preds, b) {
				return fmt.Errorf("%s does not know its predecessor %s", s, b)
			}
		}
		for v := range b.All {
			if err := g.verifyValue(v, defined, passed); err != nil {
				return fmt.Errorf("%s in %s: %w", v.Definition(), b, err)
			}
			passed[v.ID] = true
		}
	}
	return nil
}

func (g *Graph) verifyValue(v *Value, defined, passed []bool) (err error) {
	available := func(a *Value, at *Block, done []bool) {
		if a.Op != Const && (!done[a.ID] || !a.Block.Dominates(at)) {
			err = fmt.Errorf("%s is not available", a)
		}
	}
	if v.Op == Phi && len(v.Args) != len(v.Block.Preds) {
		return fmt.Errorf("%d predecessors", len(v.Block.Preds))
	}
	for i, a := range v.Args {
		if v.Op == Phi {
			available(a, v.Block.Preds[i], defined)
		} else {
			available(a, v.Block, passed)
		}
		if (v.Op == Phi || v.Op >= Add && v.Op <= Xor) && a.Kind != v.Kind || v.Cond != 0 && !v.Has(ComparesClass) && i == 1 && a.Kind != v.Args[0].Kind {
			return fmt.Errorf("%s has the kind %s", a, a.Kind)
		}
	}
	switch v.Op {
	case Guard, Trap:
		if v.Reason == 0 {
			return fmt.Errorf("no reason")
		}
		fallthrough
	case Call, New, NewArray, NewMultiArray, Box, Lock, Poll, Throw:
		if v.State == nil {
			return fmt.Errorf("no frame state")
		}
	}
	g.NewWalk().VisitUses(v.State, func(a *Value) { available(a, v.Block, passed) })
	if err != nil || g.Scheduled {
		return err
	}
	return verifyProofs(v)
}
