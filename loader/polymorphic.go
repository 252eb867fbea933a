package loader

import (
	"strings"

	"gvm/classfile"
	"gvm/internal/classes/model"
)

// Polymorphic returns the signature-polymorphic method of that name (JVMS 2.9.3), or nil.
func Polymorphic(c *model.Class, name string) *model.Method {
	if !c.Is("java/lang/invoke/MethodHandle") && !c.Is("java/lang/invoke/VarHandle") {
		return nil
	}
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == name && m.IsNative() && m.Flags.Has(classfile.AccVarargs) {
			return m
		}
	}
	return nil
}

func findLinkerKind(name string) model.Linker {
	switch name {
	case "invokeBasic":
		return model.InvokeBasic
	case "linkToStatic":
		return model.LinkToStatic
	case "linkToSpecial":
		return model.LinkToSpecial
	case "linkToVirtual", "linkToInterface":
		return model.LinkToVirtual
	}
	return model.NotALinker
}

// getLinkerInstance returns the instance of a linker for a descriptor. Linkers cast nothing,
// so all descriptors with the same basic types share one.
func (s *System) getLinkerInstance(generic *model.Method, descriptor string, linker model.Linker) (*model.Method, error) {
	params, result := classfile.ParamKinds(descriptor, nil)
	var erased strings.Builder
	for _, k := range params {
		erased.WriteString(k.OnStack().Descriptor())
	}
	descriptor = "(" + erased.String() + ")" + result.OnStack().Descriptor()
	known, ok := s.linkers.Load(generic.Name + descriptor)
	if !ok {
		m, err := s.Registry.Instantiate(generic, descriptor, linker)
		if err != nil {
			return nil, err
		}
		known, _ = s.linkers.LoadOrStore(generic.Name+descriptor, m)
	}
	return known.(*model.Method), nil
}
