package flow_test

import (
	"fmt"
	"slices"
	"testing"

	cf "gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/classes/flow"
	"gvm/internal/testsupport/classtest"
)

var assemble, jump = classtest.Bytes, classtest.Jump

func analyze(params []cf.Kind, code []byte, handlers ...cf.Handler) *flow.Flow {
	return flow.Analyze(nil, &cf.Code{MaxStack: 4, MaxLocals: 3, Bytes: code, Handlers: handlers}, params)
}

func assertKinds(t *testing.T, f *flow.Flow, bci cf.BCI, expected ...cf.Kind) {
	t.Helper()
	if got := f.KindsAt(bci); !slices.Equal(got, expected) {
		t.Errorf("kinds at %d = %v, expected %v", bci, got, expected)
	}
}

func assertLive(t *testing.T, f *flow.Flow, bci cf.BCI, expected ...int) {
	t.Helper()
	for local := range 3 {
		if got := f.LiveAt(bci).Has(local); got != slices.Contains(expected, local) {
			t.Errorf("local %d live at %d = %v", local, bci, got)
		}
	}
}

func TestLoop(t *testing.T) {
	f := analyze([]cf.Kind{cf.Boolean, cf.Reference}, assemble(
		bc.Iload0, jump(bc.Ifeq, 8), // 0
		bc.Fconst0, bc.Fstore1, jump(bc.Goto, -6), // 4
		bc.Return, // 9
		bc.Athrow, // 10, dead
	))
	var blocks []string
	for _, b := range f.Blocks {
		s := fmt.Sprint(b.Start, "-", b.End)
		for _, succ := range b.Succs {
			s += fmt.Sprint(" >", succ.Start)
		}
		blocks = append(blocks, s)
	}
	if expected := []string{"0-4 >9 >4", "4-9 >0", "9-10", "10-11"}; !slices.Equal(blocks, expected) {
		t.Errorf("blocks = %q, expected %q", blocks, expected)
	}
	assertKinds(t, f, 1, cf.Int, cf.Void, cf.Void, cf.Int) // local 1 is a reference only the first time round
	assertKinds(t, f, 6, cf.Int, cf.Float, cf.Void)
	assertKinds(t, f, 10)
	assertLive(t, f, 5, 0)
	assertLive(t, f, 9)
}

func TestWideValues(t *testing.T) {
	f := analyze([]cf.Kind{cf.Long}, assemble(bc.AconstNull, bc.Lload0, bc.Dup2X1, bc.Pop2, bc.Astore1, bc.Lreturn))
	assertKinds(t, f, 3, cf.Long, cf.Void, cf.Void, cf.Long, cf.Void, cf.Reference, cf.Long, cf.Void)
	assertKinds(t, f, 5, cf.Void, cf.Reference, cf.Void, cf.Long, cf.Void)
}

func TestHandlerMergesStatesOfItsRange(t *testing.T) {
	f := analyze([]cf.Kind{cf.Reference, cf.Reference, cf.Reference}, assemble(
		bc.Iconst0, bc.Istore0, bc.AconstNull, bc.Astore0, // briefly an int
		bc.AconstNull, bc.Astore1,
		bc.Iconst0, bc.Istore2, // the range ends before anything can throw with this int
		bc.Return,
		bc.Aload1, bc.Athrow,
	), cf.Handler{End: 8, Target: 9})
	assertKinds(t, f, 9, cf.Void, cf.Reference, cf.Reference, cf.Reference)
	assertLive(t, f, 0, 1) // although a store comes before the end of the range
	assertLive(t, f, 8)
}

// In real code, whatever is read later must have a kind, and the stack must fit.
func TestLibraryCode(t *testing.T) {
	read := classtest.BaseClasses(t)
	for _, name := range []string{"java/util/concurrent/ConcurrentHashMap", "java/io/ObjectInputStream", "java/math/BigDecimal"} {
		class := classtest.Parse(t, read(name))
		for _, m := range class.Methods {
			code := m.Code()
			if code == nil {
				continue
			}
			var params []cf.Kind
			if !m.Has(cf.AccStatic) {
				params = append(params, cf.Reference)
			}
			params, _ = cf.ParamKinds(m.Descriptor, params)
			f := flow.Analyze(class.Pool, code, params)
			for bci := cf.BCI(0); int(bci) < len(code.Bytes); {
				in, kinds := bc.Decode(code.Bytes, bci), f.KindsAt(bci)
				if len(kinds) > code.MaxLocals+code.MaxStack || in.Op.IsLoad() && (kinds[in.Local] != in.Kind || !f.LiveAt(bci).Has(in.Local)) {
					t.Fatalf("%s.%s: %+v finds %v", name, m.Name, in, kinds)
				}
				bci = in.Next
			}
		}
	}
}

func TestJavacMonitorsAreBalanced(t *testing.T) {
	read := classtest.BaseClasses(t)
	for _, name := range []string{"java/util/concurrent/ConcurrentHashMap", "java/lang/ClassLoader", "java/io/PrintStream", "java/util/zip/ZipFile", "java/util/Timer"} {
		class := classtest.Parse(t, read(name))
		for _, m := range class.Methods {
			var params []cf.Kind
			if m.Flags&cf.AccStatic == 0 {
				params = []cf.Kind{cf.Reference}
			}
			params, _ = cf.ParamKinds(m.Descriptor, params)
			if m.Code() != nil && !flow.Analyze(class.Pool, m.Code(), params).HasBalancedMonitors() {
				t.Errorf("%s.%s%s seems not to", name, m.Name, m.Descriptor)
			}
		}
	}
}
