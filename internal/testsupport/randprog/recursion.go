package randprog

import (
	"fmt"
	"strings"
)

// addRecursion adds a cycle of methods that recurse through locks and handlers, and returns the method that runs it.
// In every eighth round it overflows the stack. Recursion.java checks the invariants.
//
// A handler or a finally block makes no call, since a call there could overflow the stack again.
func (g *generator) addRecursion() method {
	classes := make([]string, pick(g, 1, 1, 2, 3, 5, 7))
	locks := []string{"Recursion.FIRST_LOCK", "Recursion.SECOND_LOCK"}
	for i := range classes {
		classes[i] = g.createName("Recursive")
		locks = append(locks, classes[i]+".class", classes[i]+".INSTANCE")
	}
	// The methods of one cycle are alike, so that some cycles take many more locks than they push frames.
	modifiers := pick(g, []string{"static"}, []string{"static synchronized"}, []string{"synchronized"}, []string{"static", "static synchronized", "synchronized"})
	maxNesting := pick(g, 0, 1, 3, 3, 5, 5)
	for i, class := range classes {
		g.methodBody = &methodBody{indent: 3}
		g.writeLine("if (depth == 0) return;")
		g.writeRecursiveCall(classes[(i+1)%len(classes)], (maxNesting+g.IntN(maxNesting+2))/2)
		g.addMember("static final class %s {\n        static final %[1]s INSTANCE = new %[1]s();\n        %s void recurse(int depth) {\n%s        }\n    }", class, pick(g, modifiers...), &g.text)
	}
	name := g.createName("recursion")
	g.addMember("static long %s(int n) throws Throwable {", name)
	g.addMember("    return new Recursion(%s) { void recurse(int depth) { %s.INSTANCE.recurse(depth); } }.checkInvariants(n, n %% 8 == 7);", strings.Join(locks, ", "), classes[0])
	g.addMember("}")
	return method{name: name, result: "long"}
}

// writeRecursiveCall calls the method of callee, inside nesting synchronized and try statements.
func (g *generator) writeRecursiveCall(callee string, nesting int) {
	if nesting == 0 {
		g.writeLine("%s.INSTANCE.recurse(depth - 1);", callee)
		return
	}
	writeInner := func() { g.writeRecursiveCall(callee, nesting-1) }
	switch g.IntN(9) {
	case 0, 1:
		g.writeBlock(fmt.Sprintf("synchronized (%s)", pick(g, "Recursion.FIRST_LOCK", "Recursion.SECOND_LOCK", callee+".class")), writeInner)
	case 2, 3, 4:
		g.writeBlock(fmt.Sprintf("synchronized (%s)", pick(g, "new Object()", "new Object()", "new int[1]", "new Link()")), writeInner)
	case 5, 6:
		g.writeLine("Recursion.pendingCount++;")
		g.writeBlock("try", writeInner)
		g.writeLine("finally { Recursion.pendingCount--; }")
	case 7:
		g.writeLine("Recursion.pendingCount++;")
		g.writeBlock("try", writeInner)
		g.writeLine("catch (StackOverflowError %s) { Recursion.pendingCount--; throw %[1]s; }", g.createName("e"))
		g.writeLine("Recursion.pendingCount--;")
	default:
		local := g.writeLocal("int[]", "{depth * 3}")
		g.writeBlock("try", func() { g.writeBlock(pick(g, "", "synchronized ("+local+")"), writeInner) })
		g.writeLine("finally { if (%s[0] != depth * 3) Recursion.mismatchCount++; }", local)
	}
}
