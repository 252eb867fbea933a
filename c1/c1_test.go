package c1

import (
	"math"
	"slices"
	"testing"

	"gvm/classfile"
	bc "gvm/classfile/bytecode"
	"gvm/internal/compilers/profile"
	"gvm/internal/memory/layout"
	"gvm/internal/memory/mem"
	"gvm/internal/testsupport/classtest"
	"gvm/nmethod"
)

func intBits(n int32) uint64      { return uint64(uint32(n)) }
func longBits(n int64) uint64     { return uint64(n) }
func floatBits(x float32) uint64  { return uint64(math.Float32bits(x)) }
func doubleBits(x float64) uint64 { return math.Float64bits(x) }

func TestArithmetic(t *testing.T) {
	var (
		loads   = map[byte]bc.Op{'I': bc.Iload, 'J': bc.Lload, 'F': bc.Fload, 'D': bc.Dload}
		returns = map[byte]bc.Op{'I': bc.Ireturn, 'J': bc.Lreturn, 'F': bc.Freturn, 'D': bc.Dreturn}
		nan     = doubleBits(math.NaN())
	)
	for _, test := range []struct {
		op             bc.Op
		descriptor     string
		x, y, expected uint64
	}{
		{bc.Iadd, "(II)I", intBits(math.MaxInt32), 1, intBits(math.MinInt32)},
		{bc.Isub, "(II)I", 3, 5, intBits(-2)},
		{bc.Imul, "(II)I", intBits(-3), 5, intBits(-15)},
		{bc.Idiv, "(II)I", intBits(-7), 2, intBits(-3)},
		{bc.Idiv, "(II)I", intBits(math.MinInt32), intBits(-1), intBits(math.MinInt32)},
		{bc.Irem, "(II)I", intBits(-7), 2, intBits(-1)},
		{bc.Lrem, "(JJ)J", longBits(math.MinInt64), longBits(-1), 0},
		{bc.Ishl, "(II)I", 1, 33, 2},
		{bc.Ishr, "(II)I", intBits(-8), 1, intBits(-4)},
		{bc.Lushr, "(JI)J", longBits(-1), 124, 15},
		{bc.Land, "(JJ)J", 6 << 40, 3 << 40, 2 << 40},
		{bc.Lor, "(JJ)J", 6, 3, 7},
		{bc.Ixor, "(II)I", 6, 3, 5},
		{bc.Ineg, "(I)I", 5, 0, intBits(-5)},
		{bc.Lcmp, "(JJ)I", longBits(-1), 1, intBits(-1)},
		{bc.Fsub, "(FF)F", floatBits(1), floatBits(0.25), floatBits(0.75)},
		{bc.Ddiv, "(DD)D", doubleBits(1), doubleBits(4), doubleBits(0.25)},
		{bc.Dneg, "(D)D", 0, 0, 1 << 63},
		{bc.Dcmpl, "(DD)I", nan, 0, intBits(-1)},
		{bc.Dcmpg, "(DD)I", nan, 0, 1},
		{bc.D2i, "(D)I", nan, 0, 0},
		{bc.D2i, "(D)I", doubleBits(1e20), 0, math.MaxInt32},
		{bc.F2l, "(F)J", floatBits(-1e30), 0, longBits(math.MinInt64)},
		{bc.F2d, "(F)D", floatBits(1.5), 0, doubleBits(1.5)},
		{bc.I2d, "(I)D", intBits(-2), 0, doubleBits(-2)},
		{bc.I2l, "(I)J", intBits(-2), 0, longBits(-2)},
		{bc.L2i, "(J)I", 5<<32 | 7, 0, 7},
		{bc.I2b, "(I)I", 0x180, 0, intBits(-128)},
		{bc.I2c, "(I)I", intBits(-1), 0, 0xffff},
	} {
		t.Run(test.op.String(), func(t *testing.T) {
			var code []any
			last := len(test.descriptor) - 1
			for n, param := range []byte(test.descriptor[1 : last-1]) {
				code = append(code, loads[param], n*classfile.KindOf(test.descriptor[1:2]).Slots())
			}
			m := compileStatic(t, test.descriptor, append(code, test.op, returns[test.descriptor[last]])...)
			if actual := m.call(t, test.x, test.y); actual != test.expected {
				t.Errorf("operands %#x, %#x: result %#x, expected %#x", test.x, test.y, actual, test.expected)
			}
		})
	}
}

func TestOperandStack(t *testing.T) {
	const depth = 18 // more than any machine's OperandStackRegisters
	deepSum := slices.Concat(slices.Repeat([]any{bc.Iload0, bc.Ineg}, depth), slices.Repeat([]any{bc.Iadd}, depth-1))
	for _, test := range []struct {
		name     string
		code     []any
		expected int32 // for the arguments 7 and 2
	}{
		{"spills when registers run out", deepSum, -7 * depth},
		{"alias survives a store to its local", []any{bc.Iload0, bc.Iload1, bc.Istore0, bc.Iload0, bc.Isub}, 5},
		{"alias survives iinc", []any{bc.Iload0, bc.Iinc, 0, 10, bc.Iload0, bc.Isub}, -10},
		{"swap of registers", []any{bc.Iload0, bc.Ineg, bc.Iload1, bc.Ineg, bc.Swap, bc.Isub}, 5},
		{"dup_x1", []any{bc.Iload0, bc.Ineg, bc.Iload1, bc.Ineg, bc.DupX1, bc.Isub, bc.Imul}, 10},
		{"operand survives a branch", []any{bc.Iload0, bc.Ineg, bc.Iload1, bc.Ineg, classtest.Jump(bc.Iflt, 4), bc.Ineg}, -7},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := compileStatic(t, "(II)I", append(test.code, bc.Ireturn)...)
			if actual := int32(m.call(t, 7, 2)); actual != test.expected {
				t.Errorf("result %d, expected %d", actual, test.expected)
			}
		})
	}
}

func TestSwitch(t *testing.T) {
	for name, keys := range map[string][]int32{
		"linear":        {-5, 9},
		"jump table":    {-2, -1, 1, 2, 5},
		"binary search": {math.MinInt32, -1000, 0, 1, 2, 3, 1000, math.MaxInt32},
	} {
		t.Run(name, func(t *testing.T) {
			// Each target is `bipush n; ireturn`. The default returns 0, and keys[n] returns n+1.
			const targetSize = 3
			defaultOffset := int32(9 + 8*len(keys))
			code := []any{bc.Nop, bc.Nop, bc.Iload0, bc.Lookupswitch, uint32(defaultOffset), uint32(len(keys))}
			for n, key := range keys {
				code = append(code, uint32(key), uint32(defaultOffset+targetSize*int32(n+1)))
			}
			for n := range len(keys) + 1 {
				code = append(code, bc.Bipush, n, bc.Ireturn)
			}
			m := compileStatic(t, "(I)I", code...)
			for _, key := range keys {
				for _, input := range []int32{key - 1, key, key + 1} {
					if actual, expected := int(m.call(t, intBits(input))), slices.Index(keys, input)+1; actual != expected {
						t.Errorf("key %d: case %d, expected %d", input, actual, expected)
					}
				}
			}
		})
	}
}

// countdown is `while (n > 0) n--; return`. Its loop header is at bci 1, and its branch at 2.
var countdown = []any{bc.Nop, bc.Iload0, classtest.Jump(bc.Ifle, 9), bc.Iinc, 0, 0xff, classtest.Jump(bc.Goto, -7), bc.Return}

func TestProfileCounters(t *testing.T) {
	m := compileStatic(t, "(I)V", countdown...)
	m.call(t, 3)
	m.call(t, 4)
	p := m.profiles.Of(m.Method)
	actual := []uint32{p.Base.Plus(profile.Invocations).U32(), p.Site(2).Plus(profile.Taken).U32(), p.Site(2).Plus(profile.NotTaken).U32()}
	if expected := []uint32{2, 2, 7}; !slices.Equal(actual, expected) {
		t.Errorf("invocations, taken and not taken are %v, expected %v", actual, expected)
	}
	if m.EntryAt(1) == 0 || m.EntryAt(0) != 0 {
		t.Errorf("entries are %v, expected one at the loop header", m.Entries)
	}
}

func TestHotLoopNotifiesRuntime(t *testing.T) {
	class := newClass()
	addMethod(class, classfile.AccStatic, "f", "(I)V", countdown...)
	frame := compileMethod(t, class, "f", "(I)V", Periods{Loops: 8}).runToSafepoint(t, 100)
	n := frame.Body().Plus(getSlotOffset(0)).U32()
	if s := frame.Safepoint; s.Service != nmethod.HotLoop || s.BCI != 1 || n != 100-7 {
		t.Errorf("%s at bci %d with n = %d, expected HotLoop at the eighth execution of bci 1", s.Service, s.BCI, n)
	}
}

func TestProloguePolls(t *testing.T) {
	m := compileStatic(t, "()V", bc.Return)
	m.setThreadWord(layout.ThreadLimit, ^mem.Addr(0))
	defer m.setThreadWord(layout.ThreadLimit, 0)
	if exit := m.run(); exit != layout.ExitCall {
		t.Errorf("exit reason %d, expected ExitCall", exit)
	}
}

func TestTrapDescribesUnflushedOperands(t *testing.T) {
	m := compileStatic(t, "(II)I", bc.Bipush, 42, bc.Iload0, bc.Ineg, bc.Iload1, bc.Idiv, bc.Iadd, bc.Ireturn)
	frame := m.runToSafepoint(t, 5, 0)
	s := frame.Safepoint
	if s.Service != nmethod.Trap || s.Reason != profile.Div0Check || s.BCI != 5 || s.Resume != nmethod.Reexecute {
		t.Fatalf("safepoint is %+v, expected a trap that reexecutes the idiv", s)
	}
	var actual []int32
	for _, operand := range m.Unflushed[s.UnflushedStart:][:s.UnflushedCount] {
		actual = append(actual, frame.Read(operand.Location).Int())
	}
	if expected := []int32{42, -5, 0}; !slices.Equal(actual, expected) { // a constant, a register and a local
		t.Errorf("operands are %v, expected %v", actual, expected)
	}
}

func TestNullCheckIsImplicit(t *testing.T) {
	m := compileStatic(t, "([I)I", bc.Aload0, bc.Arraylength, bc.Ireturn)
	if exit := m.run(0); exit != layout.ExitFault {
		t.Fatalf("exit reason %d, expected ExitFault", exit)
	}
	if pc := m.getCallerFrame().PC; m.FaultDispatch(pc, m.getThreadWord(layout.ThreadFault)) == 0 {
		t.Errorf("no null check is recorded at offset %d: %v", pc-m.Code.Start, m.NullChecks)
	}
}

func TestRangeCheck(t *testing.T) {
	m := compileStatic(t, "([II)I", bc.Aload0, bc.Iload1, bc.Iaload, bc.Ireturn)
	array := m.getThread() + 16*mem.KB
	(array + layout.ArrayLength).SetU32(2)
	(array + layout.ArrayData + 4).SetU32(99)
	reference := uint64(array >> m.space.Shift)
	if actual := m.call(t, reference, 1); actual != 99 {
		t.Errorf("element 1 is %d, expected 99", actual)
	}
	for _, index := range []int32{-1, 2} {
		if reason := m.runToSafepoint(t, reference, intBits(index)).Safepoint.Reason; reason != profile.RangeCheck {
			t.Errorf("index %d traps with %s, expected a range check", index, reason)
		}
	}
}

func TestAllocationBumpsPointerUntilBufferIsFull(t *testing.T) {
	class := newClass()
	addMethod(class, classfile.AccStatic, "f", "()LTest;", bc.New, class.ClassRef("Test"), bc.Areturn)
	m := compileMethod(t, class, "f", "()LTest;", Periods{})
	buffer := m.getThread() + 32*mem.KB
	m.setThreadWord(layout.ThreadTop, buffer)
	m.setThreadWord(layout.ThreadEnd, buffer.Plus(m.Method.Class.Size))
	if object := mem.Addr(m.call(t)) << m.space.Shift; object != buffer || mem.Addr(object.U32()) != m.Method.Class.Table {
		t.Errorf("allocated %#x, expected an object with the class table %#x at %#x", object, m.Method.Class.Table, buffer)
	}
	if service := m.runToSafepoint(t).Safepoint.Service; service != nmethod.NewInstance {
		t.Errorf("with a full buffer the code calls %s, expected %s", service, nmethod.NewInstance)
	}
}

func TestUnresolvedFieldCallsRuntime(t *testing.T) {
	class := newClass()
	addMethod(class, classfile.AccStatic, "f", "()I", bc.Getstatic, class.Ref("NotLoaded", "x", "I"), bc.Ireturn)
	if service := compileMethod(t, class, "f", "()I", Periods{}).runToSafepoint(t).Safepoint.Service; service != nmethod.Resolve {
		t.Errorf("the code calls %s, expected %s", service, nmethod.Resolve)
	}
}

// x86-64 needs an instruction for only one of these, so the test observes the macro assembler.
func TestMemoryOrder(t *testing.T) {
	newClassWithFields := func() *classtest.Class {
		class := newClass()
		class.Field(0, "plain", "I")
		class.Field(classfile.AccVolatile, "volatile", "I")
		class.Field(classfile.AccVolatile|classfile.AccStatic, "staticVolatile", "I")
		class.Field(classfile.AccFinal, "final", "I")
		addMethod(class, classfile.AccFinal, "getVolatile", "()I", bc.Aload0, bc.Getfield, class.Ref("Test", "volatile", "I"), bc.Ireturn)
		return class
	}
	access := func(op bc.Op, owner, name, descriptor string) func(*classtest.Class) []any {
		return func(class *classtest.Class) []any {
			return []any{bc.Aload0, bc.Aload0, op, class.Ref(owner, name, descriptor)}
		}
	}
	store := func(op bc.Op, owner, name string) func(*classtest.Class) []any {
		return func(class *classtest.Class) []any {
			return []any{bc.Aload0, bc.Iconst1, op, class.Ref(owner, name, "I")}
		}
	}
	for _, test := range []struct {
		name     string
		getCode  func(*classtest.Class) []any
		expected []string
	}{
		{"plain load", access(bc.Getfield, "Test", "plain", "I"), nil},
		{"plain store", store(bc.Putfield, "Test", "plain"), nil},
		{"volatile load", access(bc.Getfield, "Test", "volatile", "I"), []string{"acquire"}},
		{"static volatile load", access(bc.Getstatic, "Test", "staticVolatile", "I"), []string{"acquire"}},
		{"inlined getter of a volatile", access(bc.Invokevirtual, "Test", "getVolatile", "()I"), []string{"acquire"}},
		{"volatile store", store(bc.Putfield, "Test", "volatile"), []string{"release", "after_volatile_store"}},
		{"final store", store(bc.Putfield, "Test", "final"), []string{"store_store"}},
		// The first acquire reads the resolution slot.
		{"unresolved load", access(bc.Getfield, "NotLoaded", "x", "I"), []string{"acquire", "acquire"}},
		{"first store to a static", store(bc.Putstatic, "Test", "staticVolatile"), []string{"acquire", "release", "after_volatile_store"}},
		{"unresolved store", store(bc.Putfield, "NotLoaded", "x"), []string{"acquire", "release", "store_store", "after_volatile_store"}},
		{"allocation", func(class *classtest.Class) []any { return []any{bc.New, class.ClassRef("Test")} }, []string{"store_store"}},
		{"lock and unlock", func(*classtest.Class) []any { return []any{bc.Aload0, bc.Monitorenter, bc.Aload0, bc.Monitorexit} }, []string{"acquire", "release"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			class := newClassWithFields()
			addMethod(class, 0, "<init>", "()V", append(test.getCode(class), bc.Return)...) // a constructor may store to a final field
			if actual := compileMethod(t, class, "<init>", "()V", Periods{}).orderings; !slices.Equal(actual, test.expected) {
				t.Errorf("orderings are %q, expected %q", actual, test.expected)
			}
		})
	}
}
