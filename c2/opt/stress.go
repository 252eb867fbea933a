package opt

import (
	"math/rand/v2"
	"slices"

	"gvm/c2/ir"
)

// ScheduleRandomly is -XX:+StressGCM. It moves each floating operation up to a random
// position that its arguments and the stores allow, whatever tests it passes on the way.
// An operation that lacks a dependence on its test then runs where it is unsafe.
func ScheduleRandomly(g *ir.Graph, random *rand.Rand) {
	const maxLog2Distance = 10
	for _, b := range g.Blocks {
		for _, v := range slices.Clone(b.Values) {
			if !v.IsPure() && (v.Op != ir.Load || !v.IsTypedAccess() || v.Has(ir.Volatile)) {
				continue
			}
			index := slices.Index(b.Values, v)
			target, targetIndex := findEarlierPosition(v, index, random.IntN(1<<random.IntN(maxLog2Distance)))
			b.Values = slices.Delete(b.Values, index, index+1)
			v.Block, target.Values = target, slices.Insert(target.Values, targetIndex, v)
		}
	}
}

// findEarlierPosition returns the legal position for v that is farthest above its own
// index, within distance instructions along the dominator tree.
func findEarlierPosition(v *ir.Value, index, distance int) (target *ir.Block, targetIndex int) {
	b := v.Block
	target, targetIndex = b, index
	for range distance {
		if index > 0 {
			index--
			previous := b.Values[index]
			if slices.Contains(v.Args, previous) || mayClobber(previous, v) || previous.Op == ir.Param || previous.Op == ir.Catch {
				break
			}
		} else {
			usesPhi := slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Block == b })
			if b.Idom == nil || usesPhi || isClobberedBetween(b.Idom, b, v) {
				break
			}
			b, index = b.Idom, len(b.Idom.Values)
		}
		if index < len(b.Values) || b.Control.Op != ir.Invoke { // whose Call must stay last
			target, targetIndex = b, index
		}
	}
	return target, targetIndex
}

// mayClobber reports whether effect can change the result of v.
func mayClobber(effect, v *ir.Value) bool {
	return !v.IsPure() && (effect.Clobbers() == v.Alias || effect.Clobbers() == ir.Anywhere)
}

// isClobberedBetween reports whether the result of v can change on a path from the end of dominator to the start of b.
func isClobberedBetween(dominator, b *ir.Block, v *ir.Value) bool {
	if v.IsPure() {
		return false
	}
	visited := map[*ir.Block]bool{dominator: true}
	for work := slices.Clone(b.Preds); len(work) > 0; work = work[1:] {
		block := work[0]
		if visited[block] {
			continue
		}
		if slices.ContainsFunc(block.Values, func(effect *ir.Value) bool { return mayClobber(effect, v) }) {
			return true
		}
		visited[block], work = true, append(work, block.Preds...)
	}
	return false
}
