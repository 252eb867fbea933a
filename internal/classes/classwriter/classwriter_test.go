package classwriter

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gvm/classfile"
	"gvm/classfile/bytecode"
)

func TestBuildRoundTrips(t *testing.T) {
	c := New(classfile.Java17, classfile.AccPublic)
	long := c.LongConstant(1 << 40)
	text := c.StringConstant("text")
	c.This, c.Super = c.ClassRef("Foo"), c.ClassRef("java/lang/Object")
	c.Field(classfile.AccPrivate, "count", "I")
	handler := classfile.Handler{Start: 0, End: 1, Target: 1, CatchType: c.Super}
	c.Method(classfile.AccStatic, "run", "()V", c.Code(classfile.Code{
		MaxStack: 1, Bytes: []byte{byte(bytecode.Return), byte(bytecode.Athrow)}, Handlers: []classfile.Handler{handler},
	}))
	if c.StringConstant("text") != text {
		t.Error("equal constants have different indices")
	}
	file, err := classfile.Parse(c.Build())
	if err != nil {
		t.Fatal(err)
	}
	if err := file.Check(); err != nil {
		t.Fatal(err)
	}
	if file.Name != "Foo" || file.Fields[0].Name != "count" || file.Pool.Bits(long) != 1<<40 || file.Pool.StringValue(text) != "text" {
		t.Errorf("parsed %+v", file)
	}
	if handlers := file.Methods[0].Code().Handlers; !slices.Equal(handlers, []classfile.Handler{handler}) {
		t.Errorf("got handlers %v, expected %v", handlers, handler)
	}
}

func TestPoolOverflow(t *testing.T) {
	for _, excess := range []int{0, 1} {
		byLength, byCount := New(classfile.Java17, 0), New(classfile.Java17, 0)
		byLength.UTF8(strings.Repeat("x", math.MaxUint16+excess))
		for i := range math.MaxUint16/2 + excess {
			byCount.LongConstant(uint64(i))
		}
		if expected := excess > 0; byLength.HasPoolOverflow() != expected || byCount.HasPoolOverflow() != expected {
			t.Errorf("%d over the limit: overflow by length is %v, by count %v", excess, byLength.HasPoolOverflow(), byCount.HasPoolOverflow())
		}
	}
}
