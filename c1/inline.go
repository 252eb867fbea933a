package c1

import (
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/model"
	"gvm/internal/compilers/masm"
)

// tryInline inlines a bound call of a getter or of an empty method, and reports whether it did.
func (c *compiler) tryInline(call *callSite) bool {
	m := call.target.Current()
	var code []byte
	if body := m.Body(); body.Code != nil && !m.IsSynchronized() && m.Class.State() != model.Loaded {
		code = body.Bytes
	}
	switch {
	case !c.MayInline(m):
		c.Decide(0, c.in.BCI, m, false, "disallowed by CompileCommand")
		return false
	case len(code) == 1 && bc.Op(code[0]) == bc.Return && !m.RegistersFinalizer():
		if call.hasReceiver {
			c.emitNullCheck(c.peekRegister(call.argumentSlots, masm.Temp0))
		}
		c.drop(call.argumentSlots)
	case call.hasReceiver && call.argumentSlots == 1 && c.findGetterField(m, code) != nil:
		field := c.findGetterField(m, code)
		c.emitGetField(field.Kind, getLoadOrder(field), field.Offset)
	default:
		if c.LogInlining {
			c.Decide(0, c.in.BCI, m, false, getRefusalReason(m))
		}
		return false
	}
	c.a.Increment(c.getProfileWord(call.counterOffset))
	c.annotateBinding(call)
	c.Decide(0, c.in.BCI, m, true, "inline")
	return true
}

func getRefusalReason(m *model.Method) string {
	switch {
	case m.Body().Code == nil:
		return "native method"
	case m.IsSynchronized():
		return "callee is synchronized"
	}
	return "callee is too large"
}

// findGetterField returns the field of a method whose code is just `return this.field`, or nil.
func (c *compiler) findGetterField(m *model.Method, code []byte) *model.Field {
	if len(code) != 5 || bc.Op(code[0]) != bc.Aload0 || bc.Op(code[1]) != bc.Getfield || !bc.Op(code[4]).IsReturn() {
		return nil
	}
	field, _ := c.Resolver.Field(m, bc.Getfield, bc.Decode(code, 1).Index)
	if field == nil || field.Kind != m.Body().Result {
		return nil
	}
	return field
}
