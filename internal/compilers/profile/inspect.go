package profile

import (
	"iter"

	"gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/mem"
)

// HasTypes reports whether the instruction of m at bci has a type profile.
func HasTypes(m *model.Method, bci classfile.BCI) bool {
	code := m.Body().Code
	if code == nil || bci < 0 {
		return false
	}
	op := bytecode.Op(code.Bytes[bci])
	return op == bytecode.Invokevirtual || op == bytecode.Invokeinterface || op == bytecode.Checkcast || op == bytecode.Instanceof
}

// ClassTables returns the class tables in the inline cache at bci, in the order of their insertion.
func (p *Method) ClassTables(bci classfile.BCI) (tables []mem.Addr) {
	for row := 0; row < Rows && p.Count(bci, row*RowSize+RowClass) != 0; row++ {
		tables = append(tables, mem.Addr(p.Count(bci, row*RowSize+RowClass)))
	}
	return tables
}

// TrapsAt yields each reason for which a speculation has failed at bci, with its count.
func (p *Method) TrapsAt(bci classfile.BCI) iter.Seq2[Reason, int] {
	return func(visit func(Reason, int) bool) {
		for r := NullCheck; r < Threw; r++ {
			if n := p.TrapCount(bci, r); n > 0 && !visit(r, n) {
				return
			}
		}
	}
}
