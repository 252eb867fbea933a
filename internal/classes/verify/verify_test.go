package verify_test

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"

	cf "gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/flow"
	"gvm/internal/classes/verify"
	"gvm/internal/testsupport/classtest"
)

var assemble, jump = classtest.Bytes, classtest.Jump

const object = "java/lang/Object"

// A sample is one method of class A, with three locals and three stack slots.
type sample struct {
	name      string
	method    string // name and descriptor; static unless it is <init>
	code      []byte
	handlers  []cf.Handler
	frames    [][]byte
	checked   string // what type checking says, or "" if it accepts
	inferred  string // the same for type inference
	maxLocals int

	unreadable bool // the frames cannot be decoded, which not even Java 6 excuses
}

// build gives the sample a class with the constant pool of template.
func (s *sample) build(template *classtest.Class, major uint16) []byte {
	name, descriptor, _ := strings.Cut(cmp.Or(s.method, "m ()V"), " ")
	flags := cf.AccStatic
	if name == "<init>" {
		flags = 0
	}
	template.Major, template.Methods = major, nil
	code := cf.Code{MaxStack: 3, MaxLocals: cmp.Or(s.maxLocals, 3), Bytes: s.code, Handlers: s.handlers}
	template.Method(flags, name, descriptor, template.Code(code, template.Attribute("StackMapTable", s.frames)))
	return template.Build()
}

func samples() (*classtest.Class, []sample) {
	c := classtest.New(0, "A", object)
	c.Field(0, "own", "I")
	superInit := assemble(bc.Invokespecial, c.Ref(object, "<init>", "()V"))
	clone := assemble(bc.Invokevirtual, c.Ref(object, "clone", "()Ljava/lang/Object;"))
	newObject := assemble(bc.New, c.ClassRef(object))
	same := func(delta int) []byte { return assemble(delta) }
	catching := func(delta int) []byte { return assemble(64+delta, 7, c.ClassRef("java/lang/Throwable")) }
	const badType, noFrame, badInstruction = "Bad type on operand stack", "Expecting a stackmap frame", "Bad instruction"

	return c, []sample{
		{name: "arithmetic", method: "m (J)J", code: assemble(bc.Lload0, bc.Iconst1, bc.Lshl, bc.Lreturn)},
		{name: "underflow", code: assemble(bc.Pop), checked: "underflow", inferred: "empty stack"},
		{name: "overflow", code: assemble(bc.Lconst0, bc.Dup2), checked: "overflow", inferred: "Stack size too large"},
		{name: "int as float", code: assemble(bc.Iconst0, bc.Fneg), checked: badType, inferred: "float on stack"},
		{name: "half a long", code: assemble(bc.Lconst0, bc.Pop), checked: badType, inferred: badType},
		{name: "dup into a long", code: assemble(bc.Lconst0, bc.Iconst0, bc.DupX1), checked: badType, inferred: badType},
		{name: "unset local", code: assemble(bc.Aload0), checked: "Bad local variable type", inferred: "uninitialized register 0"},
		{name: "local out of range", code: assemble(bc.Lconst0, bc.Lstore2), checked: "overflow", inferred: "Illegal local"},
		{name: "overwritten half", method: "m (J)V", code: assemble(bc.Iconst0, bc.Istore1, bc.Lload0), checked: "Bad local", inferred: "register 0"},
		{name: "no return", code: assemble(bc.Nop), checked: "falls through code end", inferred: "Falling off the end"},
		{name: "unknown opcode", code: assemble(0xfe), checked: badInstruction, inferred: badInstruction},
		{name: "wrong result", method: "m (Ljava/lang/Object;)Ljava/lang/String;", code: assemble(bc.Aload0, bc.Areturn),
			checked: "Bad return type", inferred: "Wrong return type"},
		{name: "anything is an interface", method: "m (Ljava/lang/Object;)Ljava/lang/Runnable;", code: assemble(bc.Aload0, bc.Areturn)},
		{name: "covariant arrays", method: "m ([[Ljava/lang/Long;)[[Ljava/lang/Number;", code: assemble(bc.Aload0, bc.Areturn)},
		{name: "primitive arrays", method: "m ([B)[Z", code: assemble(bc.Aload0, bc.Areturn), checked: "Bad return", inferred: "Wrong return"},
		{name: "wrong element", method: "m ([F)V", code: assemble(bc.Aload0, bc.Iconst0, bc.Iaload), checked: "in iaload", inferred: "in iaload"},
		{name: "wrong constant", code: assemble(bc.Ldc2W, c.Entry(cf.TagInteger, int32(1))), checked: "Illegal type", inferred: "Illegal type"},
		{name: "unsorted switch", code: assemble(bc.Iconst0, bc.Lookupswitch, 0, 0, []int32{0, 2, 1, 0, 0, 0}),
			checked: "Bad lookupswitch", inferred: "Unsorted"},
		{name: "foreign invokespecial", code: assemble(bc.AconstNull, bc.Invokespecial, c.Ref("java/lang/String", "length", "()I")),
			checked: "Bad invokespecial", inferred: "nonvirtual"},

		{name: "construction", code: assemble(newObject, bc.Dup, superInit, bc.Checkcast, c.This, bc.Return)},
		{name: "unconstructed", code: assemble(newObject, bc.Checkcast, c.This), checked: badType, inferred: "object/array"},
		{name: "wrong constructor", code: assemble(bc.New, c.This, superInit), checked: "wrong <init>", inferred: "wrong initialization"},
		{name: "no super call", method: "<init> ()V", code: assemble(bc.Return), checked: "must call super()", inferred: "must call super()"},
		{name: "own field early", method: "<init> ()V",
			code: assemble(bc.Aload0, bc.Iconst0, bc.Putfield, c.Ref("A", "own", "I"), bc.Aload0, superInit, bc.Return)},
		{name: "other field early", method: "<init> ()V", code: assemble(bc.Aload0, bc.Iconst0, bc.Putfield, c.Ref("A", "other", "I")),
			checked: "in putfield", inferred: "setting field"},
		{name: "failed super call swallowed", method: "<init> ()V", code: assemble(bc.Aload0, superInit, bc.Return, bc.Return),
			handlers: []cf.Handler{{End: 4, Target: 5}}, frames: [][]byte{catching(5)}, checked: "exception handler 5", inferred: "must call super()"},
		{name: "protected clone", method: "m (Ljava/lang/String;)V", code: assemble(bc.Aload0, clone), checked: "protected", inferred: "protected"},
		{name: "array clone", method: "m ([I)V", code: assemble(bc.Aload0, clone, bc.Return)},

		{name: "missing frame", code: assemble(jump(bc.Goto, 3), bc.Return), checked: noFrame},
		{name: "dead code", code: assemble(bc.Return, bc.Pop), checked: "Expecting a stack map frame"},
		{name: "into an instruction", code: assemble(jump(bc.Goto, 1)), checked: noFrame, inferred: "Illegal target"},
		{name: "growing stack", code: assemble(bc.Iconst0, jump(bc.Goto, -1)), frames: [][]byte{same(0)},
			checked: "Inconsistent stackmap frames at branch target 0", inferred: "Inconsistent stack height"},
		{name: "lying frame", code: assemble(bc.Nop, bc.Return), frames: [][]byte{assemble(252, uint16(1), 1)}, checked: "does not match stack map"},
		{name: "damaged frame", code: assemble(bc.Return), frames: [][]byte{assemble(250, uint16(0))}, checked: "bad chop", unreadable: true},
		{name: "handler after a store", method: "m (I)V", code: assemble(bc.Fconst0, bc.Fstore0, bc.Return, bc.Iload0, bc.Return),
			handlers: []cf.Handler{{End: 3, Target: 3}}, frames: [][]byte{catching(3)}, checked: "exception handler 3", inferred: "register 0"},
		{name: "catching a string", code: assemble(bc.Return), handlers: []cf.Handler{{End: 1, CatchType: c.ClassRef("java/lang/String")}},
			checked: "not a subclass of Throwable", inferred: "not a subclass of Throwable"},
		{name: "common superclass", method: "m (Ljava/lang/Long;Ljava/lang/Float;)Ljava/lang/Number;",
			code: assemble(bc.Aload0, bc.Dup, jump(bc.Ifnull, 5), bc.Pop, bc.Aload1, bc.Areturn), checked: noFrame},

		{name: "subroutine keeps other locals", checked: badInstruction, code: assemble(
			bc.Iconst0, bc.Istore0, jump(bc.Jsr, 11), bc.Iload0, bc.I2f, bc.Fstore0, jump(bc.Jsr, 5), bc.Fload0, bc.Return,
			bc.Astore1, bc.Ret, 1)},
		{name: "subroutine changes a local", checked: badInstruction, inferred: "Register 0", code: assemble(
			bc.Iconst0, bc.Istore0, jump(bc.Jsr, 5), bc.Iload0, bc.Return,
			bc.Astore1, bc.Fconst0, bc.Fstore0, bc.Ret, 1)},
		{name: "subroutine breaks a long", method: "m (J)V", checked: badInstruction, inferred: "register 0",
			code: assemble(jump(bc.Jsr, 5), bc.Lload0, bc.Return, bc.Astore1, bc.Ret, 1)},
		{name: "recursive subroutine", code: assemble(jump(bc.Jsr, 3), bc.Astore1, jump(bc.Jsr, -1)), checked: badInstruction, inferred: "Recursive"},
		{name: "loaded return address", code: assemble(jump(bc.Jsr, 3), bc.Astore1, bc.Aload1), checked: badInstruction, inferred: "Register 1"},
		{name: "forged return address", method: "m (I)V", code: assemble(bc.Ret, 0), checked: badInstruction, inferred: "return address"},
		{name: "stale return address", code: assemble(jump(bc.Jsr, 5), bc.Ret, 1, bc.Astore1, bc.Ret, 1),
			checked: badInstruction, inferred: "Illegal return from subroutine"},
	}
}

func TestSamples(t *testing.T) {
	h := hierarchy{read: classtest.BaseClasses(t)}
	template, all := samples()
	for _, s := range all {
		afterFailOver := s.inferred
		if s.checked == "" || s.unreadable {
			afterFailOver = s.checked
		}
		for major, expected := range map[uint16]string{cf.Java17: s.checked, cf.Java6: afterFailOver, cf.Java5: s.inferred} {
			err := h.verify(classtest.Parse(t, s.build(template, major)))
			if (err == nil) != (expected == "") || err != nil && (!errors.As(err, new(*verify.Error)) || !strings.Contains(err.Error(), expected)) {
				t.Errorf("%s, version %d: got %v, expected %q", s.name, major, err, expected)
			}
		}
	}
}

func TestMessageGivesTheLocation(t *testing.T) {
	h := hierarchy{read: classtest.BaseClasses(t)}
	s := sample{code: assemble(bc.Iconst0, bc.Fneg)}
	err := h.verify(classtest.Parse(t, s.build(classtest.New(0, "p/A", object), cf.Java17)))
	const expected = `Bad type on operand stack
Exception Details:
  Location:
    p/A.m()V @1: fneg
  Reason:
    Type integer is not assignable to float
`
	if err == nil || err.Error() != expected {
		t.Errorf("got %v, expected %s", err, expected)
	}
}

func TestLoadsOnlyRequiredClasses(t *testing.T) {
	h := hierarchy{read: classtest.BaseClasses(t)}
	for _, tt := range []struct {
		descriptor string
		requested  []string
		err        error
	}{
		{"(LMissing;)LMissing;", nil, nil},
		{"([LMissing;)[Ljava/lang/Object;", nil, nil},
		{"(LMissing;)Ljava/lang/Runnable;", []string{"java/lang/Runnable"}, nil},
		{"(LMissing;)Ljava/lang/Number;", []string{"java/lang/Number", "Missing"}, errNotFound},
	} {
		s := sample{method: "m " + tt.descriptor, code: assemble(bc.Aload0, bc.Areturn)}
		err := h.verify(classtest.Parse(t, s.build(classtest.New(0, "A", object), cf.Java6)))
		if err != tt.err || !slices.Equal(h.requested, tt.requested) {
			t.Errorf("%s: loaded %q with error %v, expected %q with %v", tt.descriptor, h.requested, err, tt.requested, tt.err)
		}
	}
}

func TestExcessiveComplexityIsRejected(t *testing.T) {
	h := hierarchy{read: classtest.BaseClasses(t)}
	s := sample{maxLocals: 1<<16 - 1, code: assemble(slices.Repeat(jump(bc.Goto, 3), 20000), bc.Return)}
	err := h.verify(classtest.Parse(t, s.build(classtest.New(0, "A", object), cf.Java5)))
	if err == nil || !strings.Contains(err.Error(), "too complex") {
		t.Errorf("got %v, expected an error", err)
	}
}

func TestLibraryPassesTypeCheckingAndInference(t *testing.T) {
	h := hierarchy{read: classtest.BaseClasses(t)}
	for _, name := range []string{object, "java/util/concurrent/ConcurrentSkipListSet", "java/math/BigDecimal", "java/io/FilterInputStream"} {
		class := classtest.Parse(t, h.read(name))
		for _, class.Major = range []uint16{class.Major, cf.Java5} {
			if err := h.verify(class); err != nil {
				t.Errorf("version %d: %v", class.Major, err)
			}
		}
	}
}

// FuzzVerify tests that no input makes the verifier panic, and that whatever it accepts
// is safe for the analyses that rely on it.
func FuzzVerify(f *testing.F) {
	h := hierarchy{read: classtest.BaseClasses(f)}
	template, all := samples()
	for _, s := range all {
		f.Add(s.build(template, cf.Java6))
	}
	f.Add(slices.Clone(h.read("java/io/FilterOutputStream")))
	f.Fuzz(func(t *testing.T, data []byte) {
		class, err := cf.Parse(data)
		if err != nil || class.Check() != nil || h.verify(class) != nil {
			return
		}
		for _, m := range class.Methods {
			if code := m.Code(); code != nil {
				if code, err := bc.InlineSubroutines(code); err == nil {
					checkLoads(t, class.Pool, &m, code)
				}
			}
		}
	})
}

func checkLoads(t *testing.T, pool *cf.Pool, m *cf.Member, code *cf.Code) {
	var params []cf.Kind
	if !m.Has(cf.AccStatic) {
		params = append(params, cf.Reference)
	}
	params, _ = cf.ParamKinds(m.Descriptor, params)
	f := flow.Analyze(pool, code, params)
	for in := range bc.All(code.Bytes) {
		if kinds := f.KindsAt(in.BCI); kinds != nil && in.Op.IsLoad() && kinds[in.Local] != in.Kind {
			t.Fatalf("%s was verified, but %+v finds %v", m.Name, in, kinds)
		}
	}
}
