package parse

import (
	"cmp"
	"slices"

	"gvm/c2/ir"
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/compilers/profile"
	"gvm/nmethod"
)

var relations = [...]ir.Cond{bc.Eq: ir.Eq, bc.Ne: ir.Ne, bc.Lt: ir.Lt, bc.Ge: ir.Ge, bc.Gt: ir.Gt, bc.Le: ir.Le}

// minMatureCount is how often an instruction must have run for "never" to mean anything.
const minMatureCount = 20

// A branchTarget is one outcome of a branch or a switch.
type branchTarget struct {
	target classfile.BCI
	count  float64
}

// isPruned reports whether a way out of the present instruction is left uncompiled.
func (b *builder) isPruned(w branchTarget, total float64) bool {
	return w.count == 0 && total >= minMatureCount && !b.hasTrapped(profile.UnstableIf)
}

// stateAtTarget returns the state of one who has taken the way.
func (b *builder) stateAtTarget(w branchTarget) func() *ir.State {
	return func() *ir.State { return b.stateAt(w.target, nmethod.Reexecute, b.slots) }
}

// jumpOrTrap ends the present block by going a way.
func (b *builder) jumpOrTrap(w branchTarget, total float64) {
	if b.isPruned(w, total) {
		b.guardAt(b.stateAtTarget(w), b.falseCondition(), profile.UnstableIf, profile.Reinterpret)
	}
	b.goTo(w.target)
}

// readBranchProfile returns those of the present instruction, a conditional branch.
func (b *builder) readBranchProfile() (taken, notTaken branchTarget, total float64) {
	taken = branchTarget{b.in.Target, float64(b.profile.Count(b.in.BCI, profile.Taken))}
	notTaken = branchTarget{b.in.Next, float64(b.profile.Count(b.in.BCI, profile.NotTaken))}
	return taken, notTaken, taken.count + notTaken.count
}

// estimateProbability never quite reaches 0 or 1, and is even where nothing was counted.
func estimateProbability(count, total float64) float64 { return (count + 0.5) / (total + 1) }

func (b *builder) parseBranch() {
	relation, operands := b.in.Op.Relation()
	c := condition{cond: relations[relation], y: b.pop(ir.Int)}
	if operands == 2 {
		c.x = b.pop(ir.Int)
	} else {
		c.x, c.y = c.y, b.g.Const(c.y.Kind, 0)
	}
	if c.x.Kind == ir.Reference {
		c.x = b.findRefinement(c.x)
	}
	first, second, total := b.readBranchProfile()
	if second.count >= first.count {
		first, second, c = second, first, c.negate()
	}
	var otherwise *ir.Block
	var proof *ir.Value
	if _, known := b.g.FoldCondition(b.newComparison(ir.If, ir.Void, c)); !known && b.isPruned(second, total) {
		proof = b.guardAt(b.stateAtTarget(second), c, profile.UnstableIf, profile.Reinterpret)
	} else {
		otherwise = b.fork(c, estimateProbability(first.count, total))
	}
	b.refineByCondition(c, proof)
	b.goTo(first.target)
	b.continueIn(otherwise)
	b.refineByCondition(c.negate(), nil)
	b.goTo(second.target)
}

// refineByCondition notes that c holds from here on.
func (b *builder) refineByCondition(c condition, proof *ir.Value) {
	if c.cond == ir.Ne && c.y.IsNull() && b.isReachable() {
		b.refine(c.x, ir.Type{NonNull: true}, proof)
	}
}

func (b *builder) parseSwitch() {
	key, bci := b.pop(ir.Int), b.in.BCI
	if key.IsConst() {
		b.goTo(bc.SwitchTarget(b.body.Bytes, bci, int32(key.Aux)))
		return
	}
	cases, fallback := bc.Switch(b.body.Bytes, bci)
	type keyed struct {
		branchTarget
		key int32
	}
	var targets []keyed
	otherwise := branchTarget{fallback, float64(b.profile.Count(bci, 0))}
	total := otherwise.count
	for n, c := range cases {
		w := branchTarget{c.Target, float64(b.profile.Count(bci, profile.CaseCounter(n)))}
		total += w.count
		if w.target == fallback {
			otherwise.count += w.count
		} else {
			targets = append(targets, keyed{w, c.Key})
		}
	}

	// A key that comes more often than all the rest is tested for first.
	left := total
	for len(targets) > 0 {
		best := slices.MaxFunc(targets, func(v, w keyed) int { return cmp.Compare(v.count, w.count) })
		if best.count <= left/2 {
			break
		}
		rest := b.fork(condition{ir.Eq, key, b.g.Int(int(best.key))}, estimateProbability(best.count, left))
		b.goTo(best.target)
		b.continueIn(rest)
		targets, left = slices.DeleteFunc(targets, func(w keyed) bool { return w == best }), left-best.count
	}
	if !b.isReachable() {
		return
	}

	from, succs := b.block, make([]*ir.Block, len(targets)+1)
	for n := range succs {
		succs[n] = b.newBlock(from)
	}
	b.endBlock(b.g.NewValue(ir.Switch, ir.Void, key), succs...)
	for n, w := range append(targets, keyed{branchTarget: otherwise}) {
		from.Probabilities[n] = (w.count + 0.5/float64(len(succs))) / (left + 0.5)
		if n < len(targets) {
			from.Keys = append(from.Keys, w.key)
		}
		b.continueIn(succs[n])
		b.jumpOrTrap(w.branchTarget, total)
	}
}
