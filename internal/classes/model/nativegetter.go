package model

import (
	"gvm/classfile"
	"gvm/classfile/bytecode"
)

// synthesizeNativeGetter returns bytecode for Reference.get0, and nil for any other
// native method. Older JDKs read the referent with a getfield in Reference.get. With
// that same instruction as its body, get0 costs no call into Go in any tier.
func (m *Method) synthesizeNativeGetter() *classfile.Code {
	if m.Name != "get0" || !m.Class.Is("java/lang/ref/Reference") {
		return nil
	}
	pool := m.Pool()
	for i := range classfile.Index(pool.Len()) {
		if pool.Tag(i) != classfile.TagFieldref {
			continue
		}
		if field := pool.Member(i); field.Name == "referent" && pool.ClassName(field.Class) == m.Class.Name {
			code := []byte{byte(bytecode.Aload0), byte(bytecode.Getfield), byte(i >> 8), byte(i), byte(bytecode.Areturn)}
			return &classfile.Code{MaxStack: 1, MaxLocals: 1, Bytes: code}
		}
	}
	return nil
}
