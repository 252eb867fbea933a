package randprog

import (
	"fmt"
	"strings"
)

// addHierarchy declares classes for which class hierarchy analysis is right until Late loads.
func (g *generator) addHierarchy() {
	g.addMember("interface Mixin { default int g(int x) { return x ^ %s; } }", g.generateLiteral("int"))
	g.addMember("static %sclass Base implements Mixin { int k = 3; int f(int x) { return x + k; } }", pick(g, "", "abstract "))
	g.addMember("static class Early extends Base { %s }", pick(g, "", "int f(int x) { return x * k; }"))
	g.addMember("static class Late extends %s { %s static Base create() { return new Late(); } }", pick(g, "Base", "Early"),
		pick(g, "", "int f(int x) { return k++ - x; }", "public int g(int x) { return ~x; }"))
	g.addMember("static Base base = new Early();")
	receivers := []string{"base"}
	for n := range pick(g, 1, 2, 3, 5, 9) {
		g.addMember("static class Subclass%d extends %s { %s }", n, pick(g, "Base", "Early"),
			pick(g, "", "", fmt.Sprintf("int f(int x) { return x * %d - k; }", n), "int f(int x) { return divideAtDepth(x & 3, x); }"))
		receivers = append(receivers, fmt.Sprintf("new Subclass%d()", n))
	}
	g.addMember("static Base[] receivers = {%s};", strings.Join(receivers, ", "))
	g.addMember("static int loadLateClass(int n) { if (n == %d) receivers[%d] = base = Late.create(); return n; }", g.pickLateRound(), g.IntN(2))
	g.addMember("static int divideAtDepth(int depth, int x) { return depth > 0 ? divideAtDepth(depth - 1, x) + 1 : 100 / (x & 31); }")
	// Each caller of callReceivers passes its own subset of the receivers to the one call site in it.
	g.addMember("static int callReceivers(int from, int count, int x) { for (int i = 0; i < 24; i++) x += receivers[(from + i %% count) %% receivers.length].f(x); return x; }")
}

// generateVirtualCall returns a virtual or interface call.
func (g *generator) generateVirtualCall(depth int) string {
	x := g.generateExpression("int", depth)
	if g.hasHierarchy && g.isOneIn(2) {
		return fmt.Sprintf("callReceivers(%s, %d, %s)", pick(g, "0", "1", "2", "loadLateClass(n) / 50", "n"), pick(g, 1, 1, 2, 3, 10), x)
	}
	if g.hasHierarchy {
		return fmt.Sprintf(pick(g, "base.f(%s)", "((Mixin) base).g(%s)", "(loadLateClass(n) + base.f(%s))", "(base instanceof Early ? %s : 1)"), x)
	}
	return fmt.Sprintf("%s.%s(%s)", g.generateLeaf("Shape"), pick(g, "computeArea", "computeScaledArea"), x)
}

// addHotInitializer adds a class whose static initializer runs long enough to be compiled, and returns the method
// that initializes it in some round. The initializer calls callee, and accesses its own class before that is initialized.
func (g *generator) addHotInitializer(callee method) method {
	name := g.createName("initializer")
	g.addMember("static final class Initializing {")
	g.addMember("    static long total;")
	g.addMember("    final int step = %s;", g.generateLiteral("int"))
	g.addMember("    static void addResult(int n) { try { total += new Initializing().step + %s; } catch (Throwable e) { total += hash(e); } }", callee.formatCall(getArgument))
	g.addMember("    static { for (int n = 0; n < 40; n++) addResult(n); }")
	g.addMember("}")
	g.addMember("static long %s(int n) { if (n < %d) return 0; Initializing.addResult(n); return Initializing.total; }", name, g.IntN(60))
	return method{name: name, result: "long"}
}
