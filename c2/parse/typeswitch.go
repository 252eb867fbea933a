package parse

import (
	"cmp"
	"slices"

	"gvm/c2/ir"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/describe"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/trace"
)

// A type switch binds a call that has several targets. It tests for the frequent
// receivers, most frequent first, and inlines each one's method:
//
//	if class == Circle { Circle.area } else if class == Square { Square.area } else ...
//
// What ends it depends on what is known. If other receivers have been seen, they make
// a real call. If none has, the last test is a guard. If class hierarchy analysis says
// that there can be none, the last test is left out, and a dependency takes its place.

const (
	minShare               = 0.015 // of a site's calls, that earns a test of its own
	maxGuardFailures       = 8     // lets two compilations of a site be wrong about its receivers
	minExhaustiveReceivers = 3     // up to two receivers, gvm guards as HotSpot does
)

// An receiverGroup is the receivers that share a test: one class, or several that inherit one method.
type receiverGroup struct {
	receivers []profile.ClassCount
	target    *model.Method
	count     float64
}

// groupReceivers leaves out the classes that cannot be this receiver's.
func groupReceivers(receiver ir.Type, r *model.Resolved, typeProfile profile.Types, mayShare func(*model.Method) bool) (groups []receiverGroup) {
	for _, k := range typeProfile.Classes {
		if !k.Class.IsSubtypeOf(r.Class) || receiver.Class != nil && !k.Class.IsSubtypeOf(receiver.Class) || receiver.Exact && k.Class != receiver.Class {
			continue
		}
		target, _ := k.Class.Select(r.Method)
		n := slices.IndexFunc(groups, func(a receiverGroup) bool { return a.target == target })
		if n < 0 || target == nil || target.Class.IsInterface() || !mayShare(target) {
			n, groups = len(groups), append(groups, receiverGroup{target: target})
		}
		groups[n].receivers, groups[n].count = append(groups[n].receivers, k), groups[n].count+float64(k.Count)
	}
	slices.SortStableFunc(groups, func(a, b receiverGroup) int { return cmp.Compare(b.count, a.count) })
	return groups
}

func dispatchOf(r *model.Resolved) ir.Dispatch {
	if r.Selector == r.Method.Record && r.Method.Dispatch() > layout.DispatchDirect {
		return ir.ByVtable
	}
	return ir.Dispatch(r.Selector)
}

// buildGroupTest is the test for an arm, and what passing it says of the receiver.
func (b *builder) buildGroupTest(receiver *ir.Value, r *model.Resolved, a receiverGroup) (condition, ir.Type) {
	if class := a.receivers[0].Class; len(a.receivers) == 1 {
		return b.hasClass(receiver, class), ir.Type{Class: class, Exact: true}
	}
	if b.Mention(a.target.Class); dispatchOf(r) != ir.ByVtable {
		return b.isInstance(receiver, a.target.Class), ir.Type{Class: a.target.Class} // no subclass overrides the target
	}
	selected := b.loadTypedMetadata(receiver, ir.Type{Class: r.Method.Class}, r.Method.Dispatch())
	return condition{ir.Eq, selected, b.g.Int(int(a.target.Record))}, ir.Type{Class: a.target.Class}
}

// coversAllSubtypes reports whether an instance of class can only be one that the arms have seen.
func (b *builder) coversAllSubtypes(class *model.Class, groups []receiverGroup) bool {
	var classes []*model.Class
	for _, a := range groups {
		for _, k := range a.receivers {
			classes = append(classes, k.Class)
		}
	}
	if class == nil || len(classes) < minExhaustiveReceivers || !b.Assume.HasOnly(class, classes) {
		return false
	}
	for _, c := range classes {
		b.Mention(c)
	}
	return true
}

// typeSwitch calls r on a receiver that is known to be a class, unless that is nil.
func (b *builder) typeSwitch(s callSite, r *model.Resolved, class *model.Class, typeProfile profile.Types) *ir.Value {
	receiver, total := s.args[0], float64(typeProfile.Total)
	// A guard that has failed has since taught the profile. Only one that keeps failing is given up.
	complete := typeProfile.Others == 0 && b.countClassGuardFailures() <= maxGuardFailures
	groups := groupReceivers(receiver.Type, r, typeProfile, func(target *model.Method) bool {
		// Knowing the exact class may help a large method more than one test less does.
		isLarge := target.Body().Code != nil && len(target.Body().Bytes) > smallSize
		if complete && (len(typeProfile.Classes) < minExhaustiveReceivers || len(typeProfile.Classes) <= profile.Rows && isLarge) {
			return false
		}
		return dispatchOf(r) == ir.ByVtable || target.Class.IsSubtypeOf(r.Class) && b.Assume.UniqueMethod(target.Class, r.Method) == target
	})
	reason := profile.ClassCheck
	if len(typeProfile.Classes) > 1 {
		reason = profile.Bimorphic
	}
	var results []edge
	left := total
	for n, a := range groups {
		// A test that only turns one kind of call into another pays if there are few.
		if a.target == nil || (!complete || len(groups) > profile.Rows) &&
			(a.count < minShare*total || a.count < left/8 || b.findInliningFailure(s.withReceiver(receiver, a.count/total), a.target) != "") {
			complete = false
			continue
		}
		var proof *ir.Value
		var rest *ir.Block
		test, proved := b.buildGroupTest(receiver, r, a)
		switch {
		case !complete || n < len(groups)-1:
			rest = b.fork(test, estimateProbability(a.count, left))
		case b.coversAllSubtypes(class, groups):
			s.annotation = "dependency exclusive_concrete_subtypes " + class.String()
		default:
			proof = b.guard(test, reason, profile.MaybeRecompile)
		}
		decision := len(b.Inlining)
		results = b.endWithResult(results, b.callBound(s.withReceiver(b.refine(receiver, proved, proof), a.count/total), a.target))
		if decision < len(b.Inlining) {
			b.Inlining[decision].Profile = a.describeCounts(typeProfile)
		}
		b.continueIn(rest)
		left -= a.count
	}
	if b.isReachable() {
		b.Decide(b.depth, b.in.BCI, r.Method, false, "virtual call")
		results = b.endWithResult(results, b.emitCall(s, r.Method, dispatchOf(r)))
	}
	return b.joinValue(s.result, results)
}

func (a receiverGroup) describeCounts(of profile.Types) (describeCounts []trace.ReceiverCount) {
	for _, k := range a.receivers {
		describeCounts = append(describeCounts, trace.ReceiverCount{Class: describe.Class(k.Class), Count: int(k.Count), Total: int(of.Total)})
	}
	return describeCounts
}
