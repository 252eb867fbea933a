package describe

import (
	"fmt"
	"strconv"
	"strings"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/memory/heap"
	"gvm/trace"
)

// Bytecodes lists the instructions of m.
func Bytecodes(m *model.Method) trace.Bytecodes {
	listing := trace.Bytecodes{Method: Method(m)}
	code := m.Body().Code
	for bci := classfile.BCI(0); code != nil && int(bci) < len(code.Bytes); {
		in := bc.Decode(code.Bytes, bci)
		listing.Instructions = append(listing.Instructions, trace.Instruction{
			BCI: int(bci), Line: max(code.Line(bci), 0), Opcode: int(code.Bytes[bci]), Mnemonic: bc.Op(code.Bytes[bci]).String(), Operands: formatOperands(m.Pool(), code.Bytes, in),
		})
		bci = in.Next
	}
	return listing
}

func formatOperands(pool *classfile.Pool, code []byte, in bc.Instruction) string {
	switch op := in.Op; {
	case in.Next == in.BCI+1:
		return ""
	case op == bc.Const:
		return fmt.Sprint(in.Value)
	case op == bc.Iinc:
		return fmt.Sprintf("%d, %d", in.Local, in.Value)
	case op.IsBranch():
		return fmt.Sprint(in.Target)
	case op.IsSwitch():
		var b strings.Builder
		cases, defaultTarget := bc.Switch(code, in.BCI)
		for _, c := range cases {
			fmt.Fprintf(&b, "%d: %d, ", c.Key, c.Target)
		}
		return fmt.Sprintf("%sdefault: %d", &b, defaultTarget)
	case op == bc.Newarray:
		return in.Kind.String()
	case in.Index != 0:
		return formatConstant(pool, in.Index)
	}
	return fmt.Sprint(in.Local)
}

func formatConstant(pool *classfile.Pool, i classfile.Index) string {
	switch pool.Tag(i) {
	case classfile.TagClass:
		return classfile.ExternalName(pool.ClassName(i))
	case classfile.TagString:
		return strconv.Quote(pool.StringValue(i))
	case classfile.TagInteger, classfile.TagLong, classfile.TagFloat, classfile.TagDouble:
		return formatNumber(pool.ConstantKind(i), heap.Value(pool.Bits(i)))
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		member := pool.Member(i)
		return classfile.ExternalName(pool.ClassName(member.Class)) + "." + member.Name + ":" + member.Descriptor
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		_, name, descriptor := pool.Dynamic(i)
		return name + ":" + descriptor
	}
	return fmt.Sprint("#", i)
}

// formatNumber formats a primitive value.
func formatNumber(kind classfile.Kind, v heap.Value) string {
	switch kind {
	case classfile.Long:
		return fmt.Sprint(v.Long())
	case classfile.Float:
		return fmt.Sprint(v.Float())
	case classfile.Double:
		return fmt.Sprint(v.Double())
	}
	return fmt.Sprint(v.Int())
}
