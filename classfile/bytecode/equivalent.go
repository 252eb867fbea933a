package bytecode

import (
	"bytes"
	"slices"

	"gvm/classfile"
)

// AreEquivalent reports whether two bodies have the same instructions and handlers at the
// same bcis, and differ at most in the numbering of their constants. Bodies that use method
// handles or dynamic constants never count as equivalent. Only a must be well formed.
func AreEquivalent(a, b *classfile.Code, poolA, poolB *classfile.Pool) bool {
	isSameHandler := func(x, y classfile.Handler) bool {
		isSameType := isSameConstant(poolA, x.CatchType, poolB, y.CatchType)
		x.CatchType = y.CatchType
		return isSameType && x == y
	}
	if len(a.Bytes) != len(b.Bytes) || !slices.EqualFunc(a.Handlers, b.Handlers, isSameHandler) {
		return false
	}
	for bci := BCI(0); int(bci) < len(a.Bytes); {
		x := Decode(a.Bytes, bci)
		if a.Bytes[bci] != b.Bytes[bci] || x.Index == 0 && !bytes.Equal(a.Bytes[bci:x.Next], b.Bytes[bci:x.Next]) {
			return false
		}
		y := Decode(b.Bytes, bci)
		if x.Value != y.Value || !isSameConstant(poolA, x.Index, poolB, y.Index) {
			return false
		}
		bci = x.Next
	}
	return true
}

func isSameConstant(p *classfile.Pool, i classfile.Index, q *classfile.Pool, j classfile.Index) bool {
	if p.Tag(i) != q.Tag(j) {
		return false
	}
	switch p.Tag(i) {
	case classfile.TagNone:
		return i == j
	case classfile.TagInteger, classfile.TagFloat, classfile.TagLong, classfile.TagDouble:
		return p.Bits(i) == q.Bits(j)
	case classfile.TagClass:
		return p.ClassName(i) == q.ClassName(j)
	case classfile.TagString:
		return p.StringValue(i) == q.StringValue(j)
	case classfile.TagFieldref, classfile.TagMethodref, classfile.TagInterfaceMethodref:
		x, y := p.Member(i), q.Member(j)
		return x.Name == y.Name && x.Descriptor == y.Descriptor && p.ClassName(x.Class) == q.ClassName(y.Class)
	}
	return false
}
