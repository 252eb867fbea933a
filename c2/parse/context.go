package parse

import (
	"gvm/c2/ir"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
)

// dominantCallerShare is the part of a method's calls above which its profile may be one caller's own.
const dominantCallerShare = 0.7

// selectContextProfile replaces a crowded type profile that other callers have added to by that
// of this calling context. Until there is one, the code counts its receivers here.
func (b *builder) selectContextProfile(receiver *ir.Value, shared profile.Types) profile.Types {
	root := b.Profiles.Of(b.Method)
	// Two classes cost little, unless they plainly belong to different callers.
	isPolluted := len(shared.Classes) > 2 || len(shared.Classes) == 2 && b.callerShare < dominantCallerShare
	if !isPolluted || b.caller == nil || root == nil || !b.isReachable() {
		return shared
	}
	typeProfile, site := b.Profiles.TypesInContext(b.Method, b.scope.context(root), b.countClassGuardFailures())
	if site != 0 {
		left := b.callStub(layout.CountReceiver, ir.Int, ir.Void, b.g.Int(int(site)), b.classOf(receiver))
		b.guard(condition{ir.Gt, left, b.g.Int(0)}, profile.Tenured, profile.MakeNotEntrant).Flags |= ir.HasTrapped
	}
	if typeProfile.Total == 0 || typeProfile.Others > 0 && len(shared.Classes) > len(typeProfile.Classes) {
		return shared
	}
	return typeProfile
}

// context is that of the scope's present instruction, in the code whose profile is root.
func (s *scope) context(root *profile.Method) *profile.Context {
	if s == nil {
		return nil
	}
	return root.Context(s.caller.context(root), s.method, s.in.BCI)
}

func (b *builder) countClassGuardFailures() int {
	return b.profile.TrapCount(b.in.BCI, profile.ClassCheck) + b.profile.TrapCount(b.in.BCI, profile.Bimorphic)
}
