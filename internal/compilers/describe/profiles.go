package describe

import (
	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/profile"
	"gvm/trace"
)

// MethodData describes the profile of m as it is now.
func MethodData(profiles *profile.Store, m *model.Method) trace.MethodData {
	p := profiles.Of(m)
	d := trace.MethodData{
		Bytecodes: Bytecodes(m), Interpreted: max(int(m.Invocations), 0), Sites: map[int]trace.SiteData{},
		Invocations: int(p.Counter(profile.Invocations)), Backedges: int(p.Counter(profile.Backedges)),
	}
	for _, in := range d.Instructions {
		if site := describeSite(profiles, m, classfile.BCI(in.BCI)); site.Type != trace.BitData || site.Traps != nil {
			d.Sites[in.BCI] = site
		}
	}
	return d
}

func describeSite(profiles *profile.Store, m *model.Method, bci classfile.BCI) trace.SiteData {
	p, code, site := profiles.Of(m), m.Body().Bytes, trace.SiteData{Type: trace.BitData}
	count := func(offset int) int { return int(p.Count(bci, offset)) }
	switch op := bc.Op(code[bci]); {
	case profile.HasTypes(m, bci):
		types := profiles.Types(m, bci)
		site = trace.SiteData{Type: trace.ReceiverTypeData, Count: int(types.Others), Receivers: Receivers(types), NullSeen: types.NullSeen}
		if op.IsInvoke() {
			site.Type = trace.VirtualCallData
		}
	case op.IsInvoke():
		site = trace.SiteData{Type: trace.CounterData, Count: count(profile.Calls)}
	case op.IsSwitch():
		site = trace.SiteData{Type: trace.MultiBranchData, Count: count(0)}
		cases, _ := bc.Switch(code, bci)
		for n := range cases {
			site.Cases = append(site.Cases, count(profile.CaseCounter(n)))
		}
	case op.IsBranch() && op.FallsThrough():
		site = trace.SiteData{Type: trace.BranchData, Count: count(profile.Taken), NotTaken: count(profile.NotTaken)}
	}
	for reason, n := range p.TrapsAt(bci) {
		site.Traps = append(site.Traps, trace.TrapCount{Reason: reason.String(), Count: n})
	}
	return site
}
