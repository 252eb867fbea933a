package npe

import (
	"cmp"
	"strconv"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

const (
	maxDetail = 5    // the longest chain of fields and elements that is spelled out
	maxTerms  = 1000 // in a whole expression, since indices nest without limit
)

// A decompiler turns operands back into Java expressions.
type decompiler struct {
	*sources
	params []classfile.Kind // receiver included
	static bool
	budget int
}

// formatExpression formats the operand that lies depth slots down the stack at bci, or
// returns "" if it cannot.
func (d *decompiler) formatExpression(bci classfile.BCI, depth, detail int) string {
	d.budget--
	if detail == 0 || d.budget < 0 {
		return ""
	}
	in, written, ok := d.findOperandSource(bci, depth)
	if !ok {
		return ""
	}
	switch in.Op {
	case bytecode.Iload, bytecode.Aload:
		return d.formatLocalName(&in, written)
	case bytecode.Const:
		if in.Kind == classfile.Reference {
			return "null"
		}
		return strconv.FormatInt(in.Value, 10)
	case bytecode.Iaload, bytecode.Aaload:
		return cmp.Or(d.formatExpression(in.BCI, 2, detail-1), "<array>") + "[" + cmp.Or(d.formatExpression(in.BCI, 1, detail), "...") + "]"
	case bytecode.Getstatic:
		return formatMemberName(d.pool, in.Index)
	case bytecode.Getfield:
		field := d.pool.Member(in.Index).Name
		if object := d.formatExpression(in.BCI, 1, detail-1); object != "" {
			return object + "." + field
		}
		return field
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface:
		return formatMethodName(d.pool, in.Index)
	}
	return ""
}

func (d *decompiler) formatLocalName(load *bytecode.Instruction, written localSet) string {
	if name := d.code.LocalName(load.Local, load.BCI); name != "" {
		return name
	}
	slot := 0
	for i, k := range d.params {
		switch {
		case slot != load.Local || written.mayHave(slot):
			slot += k.Slots()
		case d.static:
			return "<parameter" + strconv.Itoa(i+1) + ">"
		case i == 0:
			return "this"
		default:
			return "<parameter" + strconv.Itoa(i) + ">"
		}
	}
	return "<local" + strconv.Itoa(load.Local) + ">"
}
