package bytecode

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"gvm/classfile"
)

// InlineSubroutines returns verified code without its jsr and ret instructions,
// or code itself if it has none. Each call gets its own copy of the subroutine:
//
//	    jsr F             aconst_null     stands in for the return address
//	L:  ...               goto F'
//	F:  astore_1      L:  ...
//	    ...           F': astore_1
//	    ret 1             ...
//	                      goto L
//
// Dead code is dropped. It is an error if the result would be larger than a
// method may be.
func InlineSubroutines(code *classfile.Code) (*classfile.Code, error) {
	if !hasSubroutines(code.Bytes) {
		return code, nil
	}
	x := newInliner(code)
	if err := x.explore(); err != nil {
		return nil, err
	}
	return x.assemble()
}

func hasSubroutines(code []byte) bool {
	for bci := 0; bci < len(code); {
		if op := Op(code[bci]); op == Jsr || op == JsrW || op == Ret || op == Wide && Op(code[bci+1]) == Ret {
			return true
		}
		bci += max(Length(code, BCI(bci)), 1)
	}
	return false
}

var errTooLarge = errors.New("the method is too large once its jsr subroutines are inlined")

// A call is one activation of a subroutine, and so one copy of it. The method's
// own body is the call without a caller.
type call struct {
	id       int
	caller   *call
	entry    BCI
	returnTo BCI
	local    int    // where the subroutine keeps its return address
	canRet   []bool // by bci: whether that address can still be used
}

// The values of call.local for a subroutine that does not start with astore.
const (
	unknownLocal = -1
	discarded    = -2
)

// A site is an instruction of the result: an original one within a call.
type site struct {
	call *call
	bci  BCI
}

// maxInliningWork bounds the time spent on a method. Real ones need a thousandth of it.
const maxInliningWork = 1 << 25

type inliner struct {
	code   *classfile.Code
	preds  [][]BCI        // by bci, taking jsr to go both to its target and onwards
	rets   []Instruction  // every ret
	canRet map[int][]bool // by local
	calls  map[site]*call // by the jsr that makes them
	placed map[site]BCI   // the reachable sites, and where assemble puts them
	work   int
}

func newInliner(code *classfile.Code) *inliner {
	x := &inliner{
		code: code, preds: make([][]BCI, len(code.Bytes)+1),
		canRet: map[int][]bool{}, calls: map[site]*call{}, placed: map[site]BCI{},
	}
	for bci := BCI(0); int(bci) < len(code.Bytes); {
		in := Decode(code.Bytes, bci)
		succs := in.AppendTargets(nil, code.Bytes)
		if in.Op.FallsThrough() || in.Op == Jsr {
			succs = append(succs, in.Next)
		}
		for _, succ := range succs {
			x.preds[succ] = append(x.preds[succ], bci)
		}
		if in.Op == Ret {
			x.rets = append(x.rets, in)
		}
		bci = in.Next
	}
	return x
}

// reachesRet returns the instructions from which a ret can read local before it
// is overwritten.
func (x *inliner) reachesRet(local int) []bool {
	if live, ok := x.canRet[local]; ok {
		return live
	}
	code := x.code.Bytes
	live := make([]bool, len(code))
	var work []BCI
	for _, ret := range x.rets {
		if ret.Local == local || local == unknownLocal {
			work = append(work, ret.BCI)
		}
	}
	x.work += len(code)
	for len(work) > 0 && x.work <= maxInliningWork {
		bci := work[len(work)-1]
		work = work[:len(work)-1]
		if live[bci] {
			continue
		}
		live[bci] = true
		for _, pred := range x.preds[bci] {
			if in := Decode(code, pred); !in.Op.IsStore() || in.Local != local {
				work = append(work, pred)
			}
		}
		x.work += len(x.code.Handlers)
		for _, h := range x.code.Handlers {
			for at := h.Start; h.Target == bci && at < h.End && x.work <= maxInliningWork; at += BCI(Length(code, at)) {
				work = append(work, at)
				x.work++
			}
		}
	}
	x.canRet[local] = live
	return live
}

// getSite returns the site where control goes on at bci within c. A subroutine may be
// left by a jump or an exception; it is over as soon as it cannot return.
func (c *call) getSite(bci BCI) site {
	for c.caller != nil && !c.canRet[bci] {
		c = c.caller
	}
	return site{c, bci}
}

// findReturningCall returns the call, c or one further out, that ret returns from, or nil if that is ambiguous.
func (c *call) findReturningCall(ret *Instruction) *call {
	var unknown []*call
	for ; c.caller != nil; c = c.caller {
		switch c.local {
		case ret.Local:
			return c
		case unknownLocal:
			unknown = append(unknown, c)
		}
	}
	if len(unknown) != 1 {
		return nil
	}
	return unknown[0]
}

// enter returns where the jsr at s goes.
func (x *inliner) enter(s site, jsr *Instruction) site {
	c := x.calls[s]
	if c == nil {
		c = &call{id: len(x.calls) + 1, caller: s.call, entry: jsr.Target, returnTo: jsr.Next, local: unknownLocal}
		for active := s.call; active.caller != nil; active = active.caller {
			x.work++
			if active.entry == c.entry {
				c.caller = active.caller // subroutines cannot recurse, so that call is over
			}
		}
		switch first := Decode(x.code.Bytes, c.entry); first.Op {
		case Astore:
			c.local = first.Local
		case Pop:
			c.local = discarded
		}
		c.canRet = x.reachesRet(c.local)
		x.calls[s] = c
	}
	return site{c, c.entry}
}

// successors returns where in, the instruction at s, goes: its jump targets, and
// then the next instruction if it falls through.
func (x *inliner) successors(s site, in *Instruction) (succs []site) {
	switch in.Op {
	case Jsr:
		return []site{x.enter(s, in)}
	case Ret:
		if c := s.call.findReturningCall(in); c != nil && int(c.returnTo) < len(x.code.Bytes) {
			return []site{c.caller.getSite(c.returnTo)}
		}
		return nil
	}
	for _, target := range in.AppendTargets(nil, x.code.Bytes) {
		succs = append(succs, s.call.getSite(target))
	}
	if in.Op.FallsThrough() {
		succs = append(succs, s.call.getSite(in.Next))
	}
	return succs
}

// explore finds every reachable site.
func (x *inliner) explore() error {
	for work := []site{{new(call), 0}}; len(work) > 0; {
		s := work[len(work)-1]
		work = work[:len(work)-1]
		if _, seen := x.placed[s]; seen {
			continue
		}
		x.placed[s] = 0
		in := Decode(x.code.Bytes, s.bci)
		succs := x.successors(s, &in)
		x.work += len(succs) + len(x.code.Handlers)
		if x.work > maxInliningWork || len(x.placed) > classfile.MaxCodeSize {
			return errTooLarge
		}
		if in.Op == Ret && succs == nil {
			return errors.New("cannot tell which jsr a ret returns to")
		}
		work = append(work, succs...)
		for _, h := range x.code.Handlers {
			if h.Covers(s.bci) {
				work = append(work, s.call.getSite(h.Target))
			}
		}
	}
	return nil
}

// listSites returns the reachable sites call by call, each in the original order.
func (x *inliner) listSites() []site {
	return slices.SortedFunc(maps.Keys(x.placed), func(a, b site) int {
		return cmp.Or(cmp.Compare(a.call.id, b.call.id), cmp.Compare(a.bci, b.bci))
	})
}
