package bytecode_test

import (
	"testing"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

type callingBody struct {
	unusedConstant, callee, caught string
	argument                       bc.Op
}

func (b callingBody) build(t *testing.T) (*classfile.Code, *classfile.Pool) {
	class := classtest.New(52, "Caller", "java/lang/Object")
	class.UTF8(b.unusedConstant)
	class.Method(classfile.AccStatic, "call", "()V", class.Code(classfile.Code{
		MaxStack: 1,
		Bytes:    classtest.Bytes(b.argument, bc.Invokestatic, class.Ref("Callee", b.callee, "(I)V"), bc.Return),
		Handlers: []classfile.Handler{{End: 4, Target: 4, CatchType: class.ClassRef(b.caught)}},
	}))
	file := classtest.Parse(t, class.Build())
	return file.Methods[0].Code(), file.Pool
}

func TestAreEquivalent(t *testing.T) {
	original, originalPool := callingBody{"Caller", "f", "Failure", bc.Iconst0}.build(t)
	for body, expected := range map[callingBody]bool{
		{"renumbers the pool", "f", "Failure", bc.Iconst0}: true,
		{"Caller", "g", "Failure", bc.Iconst0}:             false,
		{"Caller", "f", "Other", bc.Iconst0}:               false,
		{"Caller", "f", "Failure", bc.Iconst1}:             false,
	} {
		code, pool := body.build(t)
		if actual := bc.AreEquivalent(original, code, originalPool, pool); actual != expected {
			t.Errorf("%+v: AreEquivalent is %t, expected %t", body, actual, expected)
		}
	}
}
