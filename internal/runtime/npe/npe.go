// Package npe formats the message of a NullPointerException as HotSpot does
// (JEP 358):
//
//	Cannot read field "x" because "this.points[i]" is null
//
// The first half comes from the failing instruction. The second is decompiled
// from the instructions that produced its null operand. All of it derives from
// the bytecode, so nothing is recorded until the message is requested.
package npe

import (
	"fmt"
	"strings"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// Message describes the null that the instruction at bci of a verified, jsr-free
// method ran into. It returns "" if that instruction cannot have failed so, as
// when the program created the exception itself.
func Message(pool *classfile.Pool, code *classfile.Code, bci classfile.BCI, descriptor string, static bool) string {
	in := bytecode.Decode(code.Bytes, bci)
	action := describeAction(pool, &in)
	if action == "" {
		return ""
	}
	var params []classfile.Kind
	if !static {
		params = append(params, classfile.Reference)
	}
	params, _ = classfile.ParamKinds(descriptor, params)
	d := decompiler{sources: traceSources(pool, code, params), params: params, static: static, budget: maxTerms}

	pops, _ := in.Effect(pool) // the null is always the deepest operand
	source, _, ok := d.findOperandSource(bci, pops)
	switch cause := d.formatExpression(bci, pops, maxDetail); {
	case !ok || cause == "":
		return action
	case source.Op.IsInvoke():
		return action + ` because the return value of "` + cause + `" is null`
	default:
		return action + ` because "` + cause + `" is null`
	}
}

func describeAction(pool *classfile.Pool, in *bytecode.Instruction) string {
	switch op := in.Op; {
	case op.IsArrayLoad():
		return "Cannot load from " + formatElementType(in.Kind) + " array"
	case op.IsArrayStore():
		return "Cannot store to " + formatElementType(in.Kind) + " array"
	}
	switch in.Op {
	case bytecode.Arraylength:
		return "Cannot read the array length"
	case bytecode.Athrow:
		return "Cannot throw exception"
	case bytecode.Monitorenter:
		return "Cannot enter synchronized block"
	case bytecode.Monitorexit:
		return "Cannot exit synchronized block"
	case bytecode.Getfield:
		return `Cannot read field "` + pool.Member(in.Index).Name + `"`
	case bytecode.Putfield:
		return `Cannot assign field "` + pool.Member(in.Index).Name + `"`
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokeinterface:
		if pool.Member(in.Index).Name != "<init>" {
			return `Cannot invoke "` + formatMethodName(pool, in.Index) + `"`
		}
	}
	return ""
}

func formatElementType(k classfile.Kind) string {
	switch k {
	case classfile.Byte:
		return "byte/boolean"
	case classfile.Reference:
		return "object"
	}
	return k.String()
}

// formatMemberName returns Class.member, with Object and String unqualified.
func formatMemberName(pool *classfile.Pool, i classfile.Index) string {
	ref := pool.Member(i)
	class := classfile.ExternalName(pool.ClassName(ref.Class))
	if class == "java.lang.Object" || class == "java.lang.String" {
		class = strings.TrimPrefix(class, "java.lang.")
	}
	return class + "." + ref.Name
}

func formatMethodName(pool *classfile.Pool, i classfile.Index) string {
	params, _ := classfile.SplitMethod(pool.Descriptor(i))
	for i, p := range params {
		// Here HotSpot goes by prefix, and so shortens StringBuilder too.
		p = classfile.TypeName(p)
		if strings.HasPrefix(p, "java.lang.Object") || strings.HasPrefix(p, "java.lang.String") {
			p = strings.TrimPrefix(p, "java.lang.")
		}
		params[i] = p
	}
	return fmt.Sprintf("%s(%s)", formatMemberName(pool, i), strings.Join(params, ", "))
}
