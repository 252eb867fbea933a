package profile

import (
	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/memory/mem"
)

// ClearUnloadedClasses empties every row that names an unloaded class, so that an inline
// cache cannot match a new class at the same address. The world must be stopped.
func (s *Store) ClearUnloadedClasses() {
	for c := range s.registry.EachMaterializedClass {
		for m := range c.EachMethodVersion {
			if p := s.Of(m); p != nil && p.sites != nil {
				code := m.Body().Bytes
				for bci := classfile.BCI(0); int(bci) < len(code); bci += classfile.BCI(bytecode.Length(code, bci)) {
					s.clearUnloadedRows(p.Site(bci), countRows(bytecode.Op(code[bci])))
				}
				s.clearUnloadedInContexts(p)
			}
		}
	}
}

func (s *Store) clearUnloadedInContexts(p *Method) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.contexts {
		if c.site != 0 {
			s.clearUnloadedRows(c.site, Rows)
		}
	}
}

func (s *Store) clearUnloadedRows(site mem.Addr, rows int) {
	for n := range rows {
		if class, count := RowAt(n); site.Plus(class).Low() != 0 && s.registry.ClassAt(site.Plus(class).Low()) == nil {
			site.Plus(class).SetU64(0)
			site.Plus(count).SetU32(0)
		}
	}
}
