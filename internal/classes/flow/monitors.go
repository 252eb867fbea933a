package flow

import "gvm/classfile/bytecode"

// HasBalancedMonitors reports whether the method exits as many monitors as it enters, and never more
// (JVMS 2.11.10), on every path through its jumps and its own athrows. Compilers write nothing else.
// Other exceptions are not followed, since compilers differ in which instructions they assume to
// throw.
func (f *Flow) HasBalancedMonitors() bool {
	f.balancedOnce.Do(func() { f.isBalanced = f.countMonitors() })
	return f.isBalanced
}

func (f *Flow) countMonitors() (isBalanced bool) {
	heldAt, work := map[*Block]int{f.Blocks[0]: 0}, []*Block{f.Blocks[0]}
	reach := func(b *Block, held int) (isConsistent bool) {
		if _, seen := heldAt[b]; !seen {
			heldAt[b], work = held, append(work, b)
		}
		return heldAt[b] == held
	}
	for i := 0; i < len(work); i++ {
		b, held := work[i], heldAt[work[i]]
		handlers, catchesAll := f.listReachableHandlers(b)
		for _, h := range handlers {
			reach(h, held)
		}
		for bci := b.Start; bci < b.End; bci += BCI(bytecode.Length(f.code.Bytes, bci)) {
			switch bytecode.Op(f.code.Bytes[bci]) {
			case bytecode.Monitorenter:
				held++
			case bytecode.Monitorexit:
				held--
				if held < 0 {
					return false
				}
			}
		}
		next, last := b.Succs, bytecode.Op(f.code.Bytes[b.last])
		if last == bytecode.Athrow {
			next = handlers
		}
		if held != 0 && (last.IsReturn() || last == bytecode.Athrow && !catchesAll) {
			return false
		}
		for _, to := range next {
			if !reach(to, held) {
				return false
			}
		}
	}
	return true
}

// listReachableHandlers leaves out the handlers of b that come after one that catches everything.
func (f *Flow) listReachableHandlers(b *Block) (handlers []*Block, catchesAll bool) {
	for _, h := range f.code.Handlers {
		if !h.Covers(b.Start) {
			continue
		}
		handlers = append(handlers, f.BlockAt(h.Target))
		if h.CatchType == 0 || f.pool.ClassName(h.CatchType) == "java/lang/Throwable" {
			return handlers, true
		}
	}
	return handlers, false
}
