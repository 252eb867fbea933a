package randprog

import (
	"fmt"
	"slices"
	"strings"
)

// A dynamicValue is an object that a variable of type Object may hold, with the types that it is an instance of.
type dynamicValue struct {
	expression string
	types      []javaType
}

// smallValues have a reference or an int in their first field. The ints are unmapped addresses outside the null page,
// so a chain of two loads through the wrong type crashes. Loads from records can be hoisted even over calls.
var smallValues = []dynamicValue{
	{"new Wrapper(new Pair(3, 4))", []javaType{"Wrapper"}},
	{"new Wrapper(new Pair(-7, 9))", []javaType{"Wrapper"}},
	{"new Pair(0x100001, -1)", []javaType{"Pair"}},
	{"new Pair(-77, 7)", []javaType{"Pair"}},
	{"new Link()", []javaType{"Link"}},
}

var otherValues = []dynamicValue{
	{"new Link() { { value = 8; } }", []javaType{"Link"}},
	{"new Node(0x100001, shared)", []javaType{"Node"}},
	{"new Square(0x100001)", []javaType{"Square", "Polygon", "Shape"}},
	{"SHAPES[3]", []javaType{"Shape"}},
	{"Integer.valueOf(0x100001)", []javaType{"Integer", "Number"}},
	{"Long.valueOf(-3)", []javaType{"Long", "Number"}},
	{`"characters"`, []javaType{"String", "CharSequence"}},
	{`new StringBuilder("characters")`, []javaType{"CharSequence"}},
	{"createIntArray(8)", []javaType{"int[]"}},
	{"createLongArray(8)", []javaType{"long[]"}},
	{"createByteArray(8)", []javaType{"byte[]"}},
	{"new int[8][2]", []javaType{"int[][]", "Object[]"}},
	{"createNodeArray(8)", []javaType{"Node[]", "Object[]"}},
	{`"a b c d e f g h".split(" ")`, []javaType{"String[]", "CharSequence[]", "Object[]"}},
	{"new CharSequence[8]", []javaType{"CharSequence[]", "Object[]"}},
	{"new Square[8]", []javaType{"Shape[]", "Polygon[]", "Object[]"}},
	{"new Object[8]", []javaType{"Object[]"}},
	{"java.util.Arrays.asList(new String[8])", []javaType{"java.util.List"}},
	{"new java.util.ArrayList<>(java.util.Arrays.asList(new Object[8]))", []javaType{"java.util.List"}},
	{"new Object()", nil},
	{"null", nil},
}

// typedUses has the numeric expressions that are valid only on an instance of each type.
// In them, @ is the instance and # an index below 8.
var typedUses = map[javaType][]string{
	"Wrapper":        {"@.pair().first()", "@.pair().second() * #"},
	"Pair":           {"@.first()", "@.second()"},
	"Link":           {"@.next.value", "@.next.next.value", "(@.value += #)"},
	"Node":           {"@.i", "@.next.l", "@.next.next.i", "(@.l += #)", "@.copy().i"},
	"Square":         {"@.side", "@.computeScaledArea(#)"},
	"Polygon":        {"@.computeArea(#)"},
	"Shape":          {"@.computeArea(#)", "@.computeScaledArea(#)"},
	"Integer":        {"@.intValue()"},
	"Long":           {"@.longValue()"},
	"Number":         {"@.intValue()", "@.doubleValue()"},
	"String":         {"@.length()", "@.charAt(#)"},
	"CharSequence":   {"@.length()", "@.charAt(#)"},
	"int[]":          {"@.length", "@[#]", "(@[#] += 3)", "@.clone()[#]"},
	"long[]":         {"@.length", "@[#]", "(@[#] ^= 5)"},
	"byte[]":         {"@[#]", "(@[#] += 3)"},
	"int[][]":        {"@[#].length", "@[1][# & 1]++"},
	"Node[]":         {"@[#].i", "@[1].next.i", "(@[#] = shared).i"},
	"String[]":       {"@[#].length()", `(@[#] = "text").length()`},
	"CharSequence[]": {"@.length", `(@[#] = "text").length()`, `((@[#] = "text") == null ? 1 : 2)`},
	"Shape[]":        {"((@[#] = SHAPES[0]) == null ? 1 : 2)", "((@[#] = SHAPES[# & 1]) == null ? 1 : 2)"},
	"Polygon[]":      {"((@[#] = new Square(#)) == null ? 1 : 2)", "(@[#] == null ? 1 : 2)"},
	"Object[]":       {"@.length", "(@[#] instanceof String ? 1 : 2)", "((@[#] = @[0]) == null ? 1 : 2)", "@.clone().length"},
	"java.util.List": {"@.size()", "(@.get(#) == null ? 1 : 2)", `(@.set(#, "text") == null ? 1 : 2)`},
}

// createTypeGrammar returns the grammar of loops over invariant values whose class varies between calls.
// A load that is moved above the test that makes it safe then reads an object of another class.
func (g *generator) createTypeGrammar() grammar {
	return grammar{
		name: "types", maxStatements: 3,
		writeBody: func() {
			// A call in a loop of ten trips or more is inlined even if its callee has large compiled code.
			g.writeCountedLoop(pick(g, 8, 14, 14), func(variable) {
				g.budget--
				g.writeRemainingStatements()
			})
		},
		simple:   []func(){g.writeTypedUse, g.writeTypedUse, g.writeTypedUse, g.writeTypedUse, g.writeTypedUse, g.writeTypedUse, g.writeReflectiveUse},
		compound: []func(){g.writeIf},
	}
}

// pickDynamicVariable returns a parameter whose class varies with the round, and adds one if necessary.
func (g *generator) pickDynamicVariable() parameter {
	index := slices.IndexFunc(g.parameters, func(p parameter) bool { return len(p.types) > 0 })
	if index >= 0 && !g.isOneIn(3) {
		return g.parameters[index]
	}
	p := parameter{variable: variable{name: g.createName("value"), typ: "Object", isReadOnly: true}, isFixed: true}
	var expressions []string
	values := pick(g, smallValues, slices.Concat(smallValues, otherValues), otherValues)
	for count := pick(g, 2, 2, 3, 4); len(expressions) < count || len(p.types) == 0; {
		value := pick(g, values...)
		expressions = append(expressions, value.expression)
		if len(p.types) == 0 || g.isOneIn(2) { // the first value is the most frequent
			p.types = append(p.types, value.types...)
		}
	}
	count := len(expressions)
	selector := pick(g, fmt.Sprintf("n %% %d", count), fmt.Sprintf("n %% %d", count), fmt.Sprintf("n / 8 %% %d", count),
		fmt.Sprintf("n %% 7 == 6 ? n %% %d : 0", count), fmt.Sprintf("n < %d ? 0 : n %% %d", g.pickLateRound()-20, count))
	p.argument = fmt.Sprintf("%s[%s]", g.addField("Object[]", "new Object[] {"+strings.Join(expressions, ", ")+"}"), selector)
	g.parameters = append(g.parameters, p)
	return p
}

// generateSmallIndex returns an index below 8.
func (g *generator) generateSmallIndex() string {
	i, ok := g.pickCounter()
	switch {
	case !ok || g.isOneIn(5):
		return fmt.Sprint(g.IntN(8))
	case i.bounds.maximum < 8:
		return i.name
	}
	return fmt.Sprintf("(%s & 7)", i.name)
}

// writeTypedUse converts a value to a type that it only sometimes has, and uses it.
// Either a test precedes the conversion, or a handler catches its failure.
func (g *generator) writeTypedUse() {
	value := g.pickDynamicVariable()
	t := pick(g, value.types...)
	if g.IntN(5) < 2 {
		g.writeGuardedByHandler(func() { g.writeConvertedUse(value.name, t) })
		return
	}
	if g.isOneIn(5) {
		binding := g.createName("v")
		g.writeBlock(fmt.Sprintf("if (%s instanceof %s %s)", value.name, t, binding), func() { g.writeHashUpdate(g.generateTypedUse(binding, t)) })
	} else {
		g.writeBlock("if ("+g.generateTypeTest(value, t)+")", func() { g.writeConvertedUse(value.name, t) })
	}
	g.writeBlock("else", func() {
		g.writeLine("h++;")
		if g.isOneIn(4) {
			g.writeTypedUse()
		}
	})
}

func (g *generator) writeGuardedByHandler(writeBody func()) {
	g.writeBlock("try", writeBody)
	e := g.createName("e")
	g.writeLine(pick(g, "catch (RuntimeException %s) { h += %[1]s.getClass().getName().length(); }", "catch (ClassCastException | ArrayStoreException | NullPointerException %s) { h--; }"), e)
}

func (g *generator) generateTypedUse(instance string, t javaType) string {
	return expandTemplate(pick(g, typedUses[t]...), repeatText(instance), g.generateSmallIndex)
}

// generateTypeTest returns a condition that implies that value is a t.
func (g *generator) generateTypeTest(value parameter, t javaType) string {
	switch g.IntN(10) {
	case 0: // the compiler cannot relate this test to the value
		return g.addParameter("boolean", fmt.Sprintf("%s instanceof %s", value.argument, t))
	case 1:
		return fmt.Sprintf("%s.isInstance(%s)", g.addParameter("Class<?>", string(t)+".class"), value.name)
	case 2, 3, 4:
		return fmt.Sprintf(pick(g, "%[2]s.class.isInstance(%[1]s)", "%s != null && %[1]s.getClass() == %s.class", "%s != null && %s.class.isAssignableFrom(%[1]s.getClass())"), value.name, t)
	}
	return fmt.Sprintf("%s instanceof %s", value.name, t)
}

// writeConvertedUse converts value to t by one of the operations that check a type, and uses the result.
func (g *generator) writeConvertedUse(value string, t javaType) {
	if g.isOneIn(5) {
		value = g.writeIndirectCopy(value)
	}
	var instance string
	switch g.IntN(14) {
	case 0, 1:
		instance = fmt.Sprintf("%s.class.cast(%s)", t, value)
	case 2:
		instance = fmt.Sprintf("Kit.<%s>castUnchecked(%s)", t, value)
	case 3:
		instance = fmt.Sprintf("(%s) %s.invokeExact(%s)", t, g.addMethodHandle(fmt.Sprintf("Handles.createCast(%s.class)", t)), value)
	case 4, 5, 6:
		g.writeHashUpdate(fmt.Sprintf("(long) %s.%s(%s, %s)", g.addCastingHandle(t), pick(g, "invokeExact", "invokeExact", "invoke"), value, g.generateSmallIndex()))
		return
	case 7:
		instance = g.createName("slot")
		g.addMember("static %s %s;", t, instance)
		handle := g.addConstant("java.lang.invoke.VarHandle", fmt.Sprintf("Handles.findField(%s.class, %q)", g.className, instance))
		g.writeLine("%s.%s(%s);", handle, pick(g, "set", "setRelease", "setVolatile"), value)
	case 8, 9, 10:
		instance = g.writeCovariantStore(value, t)
	default:
		instance = fmt.Sprintf("(%s) %s", t, value)
	}
	g.writeHashUpdate(g.generateTypedUse(g.writeLocal(t, instance), t))
}

// writeIndirectCopy passes value through memory or a phi, and returns a local that equals it.
// What the tests on value have established is not known of the copy until a pass replaces it.
func (g *generator) writeIndirectCopy(value string) string {
	if g.isOneIn(3) {
		return g.writeLocal("Object", fmt.Sprintf("%s ? %s : new Object[] {%[2]s}[0]", g.generateSimpleCondition(), value))
	}
	location := g.writeLocal("Node", pick(g, "new Node(n, null)", g.addParameter("Node", "new Node(n, null)"))) + ".any"
	g.writeLine("%s = %s;", location, value)
	return g.writeLocal("Object", location)
}

// writeCovariantStore stores value into an array of t through a supertype, and returns the element that reads it back.
func (g *generator) writeCovariantStore(value string, t javaType) string {
	array, index := g.addParameter(t+"[]", g.addField(t+"[]", t.formatNewArray("8"))), g.generateSmallIndex()
	switch g.IntN(8) {
	case 0:
		g.writeLine("System.arraycopy(new Object[] {%s}, 0, %s, %s, 1);", value, array, index)
	case 1:
		g.writeLine("java.lang.reflect.Array.set(%s, %s, %s);", array, index, value)
	case 2:
		handle := g.addConstant("java.lang.invoke.VarHandle", "java.lang.invoke.MethodHandles.arrayElementVarHandle(Object[].class)")
		g.writeLine("%s.set(%s, %s, %s);", handle, array, index, value)
	default:
		g.writeLine("%s[%s] = %s;", g.writeLocal("Object[]", array), index, value)
	}
	return fmt.Sprintf("%s[%s]", array, index)
}

// addCastingHandle adds a method that uses an instance of t, and returns a constant handle that calls it with any Object.
func (g *generator) addCastingHandle(t javaType) string {
	name := g.createName("use")
	g.addMember("static long %s(%s x, int i) { return hash(%s); }", name, t, expandTemplate(pick(g, typedUses[t]...), repeatText("x"), repeatText("i")))
	return g.addMethodHandle(fmt.Sprintf("Handles.findCastingHandle(%s.class, %q, %s.class)", g.className, name, t))
}

func (g *generator) addMethodHandle(handle string) string {
	return g.addConstant("java.lang.invoke.MethodHandle", pick(g, handle, handle, handle, "Handles.wrapInCallSite("+handle+")"))
}

// writeReflectiveUse passes a value to a library method that checks its class at run time.
func (g *generator) writeReflectiveUse() {
	value := g.pickDynamicVariable().name
	use := expandTemplate(pick(g,
		"h += java.lang.reflect.Array.getLength(@);", "h += hash(java.lang.reflect.Array.get(@, #));", "java.lang.reflect.Array.set(@, #, java.lang.reflect.Array.get(@, #));",
		"System.arraycopy(@, #, @, 0, 1);", "h += java.lang.reflect.Array.getLength(java.lang.reflect.Array.newInstance(@.getClass().getComponentType(), #));",
		"h += (int) Handles.NODE_INT.get(@);", "h += (int) Handles.INT_ELEMENT.getAndAdd(@, #, 1);", "h += @.getClass().getSuperclass() == Object.class ? 1 : 2;",
	), repeatText(value), g.generateSmallIndex)
	g.writeGuardedByHandler(func() { g.writeLine("%s%s", pick(g, "", fmt.Sprintf("if (%s.getClass().isArray()) ", value)), use) })
}
