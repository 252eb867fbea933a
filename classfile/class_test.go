package classfile_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	cf "gvm/classfile"
	"gvm/classfile/bytecode"
	"gvm/internal/testsupport/classtest"
)

const object = "java/lang/Object"

var returnOnlyCode = cf.Code{MaxLocals: 2, Bytes: []byte{byte(bytecode.Nop), byte(bytecode.Nop), byte(bytecode.Return)}}

func assertEqual[T any](t *testing.T, what string, got, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, got); diff != "" {
		t.Errorf("%s (-expected +got):\n%s", what, diff)
	}
}

func load(data []byte) (*cf.Class, error) {
	c, err := cf.Parse(data)
	if err != nil {
		return nil, err
	}
	return c, c.Check()
}

// buildClassWithAllAttributes has every attribute that has an accessor, but NestMembers.
func buildClassWithAllAttributes() *classtest.Class {
	c := classtest.New(cf.Java17, "p/A", object)
	row := classtest.Bytes
	c.Interfaces = []cf.Index{c.ClassRef("p/I")}
	c.Field(cf.AccStatic, "big", "J", c.Attribute("ConstantValue", c.Entry(cf.TagLong, int64(-2))))
	c.Field(0, "list", "Lp/L;", c.Attribute("Signature", c.UTF8("Lp/L<TT;>;")),
		c.Attribute("RuntimeVisibleAnnotations", [][]byte{
			row(c.UTF8("Lp/X;"), uint16(1), c.UTF8("v"), "[", uint16(1), "@", c.UTF8("Lp/Nested;"), uint16(0)),
			row(c.UTF8("Lp/Y;"), uint16(1), "damaged"),
			row(c.UTF8("Lp/Z;"), uint16(0)),
		}))
	c.Method(0, "m", "(I)V",
		c.Code(returnOnlyCode,
			c.Attribute("LineNumberTable", [][]byte{row(uint16(2), uint16(9)), row(uint16(0), uint16(7))}),
			c.Attribute("LocalVariableTable", [][]byte{row(uint16(1), uint16(1), c.UTF8("i"), c.UTF8("I"), uint16(1))})),
		c.Attribute("Exceptions", uint16(1), c.ClassRef("p/E")),
		c.Attribute("MethodParameters", 1, c.UTF8("i"), cf.AccFinal))
	c.Attributes = [][]byte{
		c.Attribute("SourceFile", c.UTF8("A.java")),
		c.Attribute("NestHost", c.ClassRef("p/Outer")),
		c.Attribute("PermittedSubclasses", uint16(1), c.ClassRef("p/B")),
		c.Attribute("InnerClasses", uint16(1), c.This, c.ClassRef("p/Outer"), c.UTF8("A"), cf.AccPrivate|cf.AccStatic),
		c.Attribute("EnclosingMethod", c.ClassRef("p/Outer"), c.NameAndType("f", "()V")),
		c.Attribute("Record", uint16(1), c.UTF8("list"), c.UTF8("Lp/L;"), [][]byte{c.Attribute("Signature", c.UTF8("TT;"))}),
		c.Attribute("BootstrapMethods", uint16(1),
			c.Entry(cf.TagMethodHandle, cf.RefInvokeStatic, c.Ref("p/A", "boot", "()V")), uint16(1), c.Entry(cf.TagInteger, int32(-1))),
	}
	c.Entry(cf.TagDynamic, uint16(0), c.NameAndType("d", "D"))
	return c
}

func TestAccessors(t *testing.T) {
	b := buildClassWithAllAttributes()
	c := classtest.Parse(t, b.Build())
	assertEqual(t, "names", append([]string{c.Name, c.Super, c.SourceFile()}, c.Interfaces...), []string{"p/A", object, "A.java", "p/I"})
	assertEqual(t, "constant", int64(c.Pool.Bits(c.Fields[0].ConstantValue())), -2)
	assertEqual(t, "second half of a long", c.Pool.Tag(c.Fields[0].ConstantValue()+1), cf.TagNone)
	assertEqual(t, "signature", c.Fields[1].Signature(), "Lp/L<TT;>;")
	assertEqual(t, "annotations", slices.Collect(c.Fields[1].Annotations()), []string{"Lp/X;", "Lp/Y;"})
	assertEqual(t, "absent attribute", c.Fields[1].Find("Code"), nil)

	m := &c.Methods[0]
	code := m.Code()
	assertEqual(t, "lines", []int{code.Line(0), code.Line(1), code.Line(2)}, []int{7, 7, 9})
	assertEqual(t, "local names", []string{code.LocalName(1, 0), code.LocalName(1, 1), code.LocalName(1, 2)}, []string{"", "i", ""})
	assertEqual(t, "exceptions", m.Exceptions(), []cf.Index{b.ClassRef("p/E")})
	assertEqual(t, "parameters", m.Parameters(), []cf.Parameter{{Name: b.UTF8("i"), Flags: cf.AccFinal}})

	outer := b.ClassRef("p/Outer")
	permitted, _ := c.PermittedSubclasses()
	components, _ := c.RecordComponents()
	assertEqual(t, "nest host", c.NestHost(), outer)
	assertEqual(t, "permitted", permitted, []cf.Index{b.ClassRef("p/B")})
	assertEqual(t, "inner classes", c.InnerClasses(), []cf.InnerClass{{Inner: c.This, Outer: outer, Name: b.UTF8("A"), Flags: cf.AccPrivate | cf.AccStatic}})
	assertEqual(t, "enclosing method", c.EnclosingMethod(), cf.MemberRef{Class: outer, Name: "f", Descriptor: "()V"})
	assertEqual(t, "component", components[0].Name+" "+components[0].Signature(), "list TT;")

	bootstrap := c.BootstrapMethods()[0]
	kind, member := c.Pool.MethodHandle(bootstrap.Handle)
	assertEqual(t, "handle kind", kind, cf.RefInvokeStatic)
	assertEqual(t, "handle", c.Pool.Member(member), cf.MemberRef{Class: c.This, Name: "boot", Descriptor: "()V"})
	assertEqual(t, "argument", c.Pool.Bits(bootstrap.Args[0]), math.MaxUint32)
}

func TestAttributeNewerThanClassIsIgnored(t *testing.T) {
	c := classtest.New(cf.Java8, "A", object)
	c.Attributes = [][]byte{c.Attribute("NestHost", "not an index")}
	assertEqual(t, "nest host", classtest.Parse(t, c.Build()).NestHost(), 0)
}

func TestFormatErrors(t *testing.T) {
	type class = *classtest.Class
	method := func(flags cf.Flags, name, descriptor string) func(class) {
		return func(c class) { c.Method(flags, name, descriptor, c.Code(returnOnlyCode)) }
	}
	code := func(code cf.Code) func(class) { return func(c class) { c.Method(0, "m", "()V", c.Code(code)) } }
	for _, tt := range []struct {
		expected string
		corrupt  func(class)
	}{
		{"Unknown constant tag 2 in class file <Unknown>", func(c class) { c.Entry(2, uint16(0)) }},
		{"Illegal UTF8 string in constant pool in class file A", func(c class) { c.UTF8("\xc1\x81") }},
		{"Invalid constant pool index 99 in class file A", func(c class) { c.Entry(cf.TagString, cf.Index(99)) }},
		{`Illegal class name "a.b" in class file A`, func(c class) { c.ClassRef("a.b") }},
		{"more than 255 dimensions", func(c class) { c.ClassRef(strings.Repeat("[", 256) + "I") }},
		{"Bad method name", func(c class) { c.Ref("A", "<clinit>", "()V") }},
		{"Bad constructor name", func(c class) { c.Entry(cf.TagMethodHandle, cf.RefNewInvokeSpecial, c.Ref("A", "m", "()V")) }},
		{"does not support constant tag 16", func(c class) { c.Major = cf.Java6; c.Entry(cf.TagMethodType, c.UTF8("()V")) }},
		{"Missing BootstrapMethods", func(c class) { c.Entry(cf.TagInvokeDynamic, uint16(0), c.NameAndType("m", "()V")) }},
		{"Invalid this class index 1", func(c class) { c.This = 1 }},
		{"Invalid superclass index 0", func(c class) { c.Super = 0 }},
		{"Illegal class modifiers in class A: 0x410", func(c class) { c.Flags = cf.AccAbstract | cf.AccFinal }},
		{"ACC_MODULE", func(c class) { c.Flags = cf.AccModule }},
		{"Duplicate interface", func(c class) { c.Interfaces = []cf.Index{c.ClassRef("I"), c.ClassRef("I")} }},
		{"Illegal field modifiers", func(c class) { c.Field(cf.AccPublic|cf.AccPrivate, "f", "I") }},
		{`Field "f" in class A has illegal signature "V"`, func(c class) { c.Field(0, "f", "V") }},
		{`Illegal field name "a-b"`, func(c class) { c.Major = cf.Java4; c.Field(0, "a-b", "I") }},
		{`Duplicate field name "x"`, func(c class) {
			for name := range strings.SplitSeq("abcdefghijklmnopqrstuvwxyzx", "") {
				c.Field(0, name, "I")
			}
		}},
		{"Inconsistent constant value type", func(c class) {
			c.Field(cf.AccStatic, "f", "J", c.Attribute("ConstantValue", c.Entry(cf.TagInteger, int32(1))))
		}},
		{"Bad initial value index 0", func(c class) { c.Field(cf.AccStatic, "f", "I", c.Attribute("ConstantValue", cf.Index(0))) }},
		{`Illegal method name "<m>"`, method(0, "<m>", "()V")},
		{`has illegal signature "()I"`, method(0, "<init>", "()I")},
		{"Method <init> in class A has illegal modifiers: 0x8", method(cf.AccStatic, "<init>", "()V")},
		{"Method <clinit> is not static", method(0, "<clinit>", "()V")},
		{"Too many arguments", method(0, "m", "("+strings.Repeat("I", 255)+")V")},
		{"Arguments can't fit into locals", method(0, "m", "(J)V")},
		{"Code attribute in native or abstract", method(cf.AccNative, "m", "()V")},
		{"Absent Code attribute", func(c class) { c.Method(0, "m", "()V") }},
		{"Multiple 'Code' attributes", func(c class) { c.Method(0, "m", "()V", c.Code(returnOnlyCode), c.Code(returnOnlyCode)) }},
		{"Invalid method Code length 0", code(cf.Code{MaxLocals: 1})},
		{"Illegal exception table range", code(cf.Code{MaxLocals: 1, Bytes: returnOnlyCode.Bytes, Handlers: []cf.Handler{{End: 4}}})},
		{"Invalid pc in LineNumberTable", func(c class) {
			c.Method(0, "m", "()V", c.Code(returnOnlyCode, c.Attribute("LineNumberTable", []uint16{1, 3, 1})))
		}},
		{"Conflicting NestHost and NestMembers", func(c class) {
			c.Attributes = [][]byte{c.Attribute("NestHost", c.Super), c.Attribute("NestMembers", uint16(0))}
		}},
	} {
		c := classtest.New(cf.Java17, "A", object)
		tt.corrupt(c)
		if _, err := load(c.Build()); !errors.As(err, new(*cf.FormatError)) || !strings.Contains(err.Error(), tt.expected) {
			t.Errorf("got %v, expected %s", err, tt.expected)
		}
	}
}

func TestWrongSizeIsRejected(t *testing.T) {
	data := buildClassWithAllAttributes().Build()
	for n := range data {
		if _, err := cf.Parse(data[:n]); err == nil || err.Error() != "Truncated class file" {
			t.Fatalf("the first %d bytes: got %v", n, err)
		}
	}
	if _, err := cf.Parse(append(data, 0)); err == nil || err.Error() != "Extra bytes at the end of class file p/A" {
		t.Errorf("a byte too many: got %v", err)
	}
}

func TestCheckVersion(t *testing.T) {
	for _, tt := range []struct {
		major, minor uint16
		preview      bool
		expected     string
	}{
		{45, 3, false, ""},
		{61, 0, false, ""},
		{61, 0xffff, true, ""},
		{44, 0, false, "invalid major version"},
		{62, 0, false, "only recognizes class file versions up to 61.0"},
		{61, 1, false, "invalid non-zero minor version"},
		{61, 0xffff, false, "--enable-preview"},
		{60, 0xffff, true, "preview features that are unsupported"},
	} {
		err := (&cf.Class{Major: tt.major, Minor: tt.minor}).CheckVersion(cf.Java17, tt.preview)
		if (err == nil) != (tt.expected == "") || err != nil && !strings.Contains(err.Error(), tt.expected) {
			t.Errorf("%+v: got %v", tt, err)
		}
	}
}

func TestDescriptors(t *testing.T) {
	const descriptor = "(J[[ILa)b;Z)[La;" // a class name may contain a parenthesis
	params, result := cf.SplitMethod(descriptor)
	assertEqual(t, "split", append(params, result), []string{"J", "[[I", "La)b;", "Z", "[La;"})
	kinds, resultKind := cf.ParamKinds(descriptor, nil)
	assertEqual(t, "kinds", append(kinds, resultKind), []cf.Kind{cf.Long, cf.Reference, cf.Reference, cf.Boolean, cf.Reference})
	slots, _ := cf.ParamSlots(descriptor)
	assertEqual(t, "slots", slots, 5)
	assertEqual(t, "names", []string{cf.TypeName("V"), cf.TypeName("[[I"), cf.TypeName("[Ljava/lang/String;")}, []string{"void", "int[][]", "java.lang.String[]"})
}

func TestModifiedUTF8(t *testing.T) {
	assertEqual(t, "NUL and a surrogate", cf.EncodeUTF16([]uint16{'a', 0, 0xd83d}), "a\xc0\x80\xed\xa0\xbd")
	all := make([]uint16, 1<<16)
	for i := range all {
		all[i] = uint16(i)
	}
	if !slices.Equal(cf.DecodeUTF16(cf.EncodeUTF16(all)), all) {
		t.Error("some char does not survive encoding")
	}
}

// FuzzCheck tests that a class is either rejected with a FormatError, or safe to
// read through every accessor.
func FuzzCheck(f *testing.F) {
	f.Add(buildClassWithAllAttributes().Build())
	f.Add(slices.Clone(classtest.BaseClasses(f)("java/util/function/Predicate")))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := load(data)
		if err == nil {
			callAllAccessors(c)
		} else if !errors.As(err, new(*cf.FormatError)) {
			t.Fatalf("got a %T: %v", err, err)
		}
	})
}

func callAllAccessors(c *cf.Class) {
	c.SourceFile()
	c.NestHost()
	c.NestMembers()
	c.PermittedSubclasses()
	c.InnerClasses()
	c.EnclosingMethod()
	c.RecordComponents()
	bootstraps := c.BootstrapMethods()
	for i := range cf.Index(c.Pool.Len()) {
		c.Pool.ConstantKind(i)
		switch c.Pool.Tag(i) {
		case cf.TagMethodref, cf.TagInterfaceMethodref:
			cf.SplitMethod(c.Pool.Member(i).Descriptor)
		case cf.TagFieldref:
			cf.TypeName(c.Pool.Descriptor(i))
		case cf.TagString:
			cf.DecodeUTF16(c.Pool.StringValue(i))
		case cf.TagDynamic, cf.TagInvokeDynamic:
			n, _, _ := c.Pool.Dynamic(i)
			c.Pool.MethodHandle(bootstraps[n].Handle)
		}
	}
	for _, f := range c.Fields {
		f.ConstantValue()
		f.Signature()
	}
	for _, m := range c.Methods {
		m.Exceptions()
		m.Parameters()
		if code := m.Code(); code != nil {
			code.Line(1)
			code.LocalName(1, 1)
		}
	}
	for _, m := range slices.Concat(c.Fields, c.Methods) {
		for range m.Annotations() {
		}
	}
}
