package randprog

import "fmt"

// createMemoryGrammar returns the grammar of loads and stores of one type, through a few references that may be aliases.
func (g *generator) createMemoryGrammar() grammar {
	t := pick(g, "int", "int", "byte", pick(g, numberTypes...))
	writeAccess := func() { g.writeMemoryAccess(t) }
	return grammar{
		name: "memory", maxStatements: 10,
		writeBody: func() {
			g.addParameter("Node", "shared")
			g.addParameter("Node", pick(g, "shared", "shared.next", "(n & 1) == 0 ? shared : shared.next", fmt.Sprintf("n < %d ? shared.next : shared", g.pickLateRound())))
			g.addParameter(t+"[]", string(t)+"Table")
			g.addParameter(t+"[]", fmt.Sprintf(pick(g, "%sTable", "(n & 1) == 0 ? %sTable : %[1]sTable.clone()"), t))
			g.writeRemainingStatements()
		},
		simple:   []func(){writeAccess, writeAccess, writeAccess, writeAccess, writeAccess, g.writeReferenceAccess, g.writeBarrier},
		compound: []func(){g.writeIf},
		loops:    []func(){g.writeShortLoop, g.writeLongLoop},
	}
}

// generateAliasedLocation returns one of the few locations of type t that the method's references lead to.
func (g *generator) generateAliasedLocation(t javaType) string {
	if g.isOneIn(2) {
		return g.generateField(t)
	}
	return fmt.Sprintf("%s[%s]", g.generateLeaf(t+"[]"), pick(g, "0", "1", g.generateSmallIndex(), g.generateSmallIndex()+" + 1"))
}

func (g *generator) writeMemoryAccess(t javaType) {
	templates := []string{"h = h * 31 + hash(@);", "h = h * 31 + hash(@);", "@ = #;", "@ = (" + string(t) + ") (@ + #);", "@ += #;", "@ -= @;", "@++;"}
	if !t.isFloating() {
		templates = append(templates, "@ ^= @;", "h += @ & 0xff;", "h += @ & 0xffffffffL;")
	}
	g.writeLine("%s", expandTemplate(pick(g, templates...), func() string { return g.generateAliasedLocation(t) }, func() string { return g.generateLeaf(t) }))
}

// writeReferenceAccess changes which nodes are aliases, or loads one that may be.
func (g *generator) writeReferenceAccess() {
	location := pick(g, g.generateLeaf("Node")+".next", fmt.Sprintf("nodeTable[%s]", g.generateSmallIndex()))
	if g.isOneIn(2) {
		g.declareVariable("Node", location)
		return
	}
	g.writeLine("%s = %s;", location, g.generateLeaf("Node"))
}

// writeBarrier writes an operation that accesses memory without a plain load or store, or that orders accesses.
func (g *generator) writeBarrier() {
	node, array, value := g.generateLeaf("Node"), g.generateLeaf("int[]"), g.generateLeaf("int")
	target := pick(g, "Handles.NODE_INT.%s("+node, "Handles.INT_ELEMENT.%s("+array+", 1", "Handles.BYTES_AS_INT.%s(byteTable, 0")
	switch g.IntN(8) {
	case 0:
		g.writeLine("h += (int) "+target+");", pick(g, "get", "getVolatile", "getAcquire", "getOpaque"))
	case 1:
		g.writeLine(target+", %s);", pick(g, "set", "setVolatile", "setRelease"), value)
	case 2:
		g.writeLine("h += (int) "+target+", %s);", pick(g, "getAndAdd", "getAndSet", "getAndBitwiseOr"), value)
	case 3:
		g.writeLine("h += "+target+", %s, %s) ? 1 : 2;", "compareAndSet", g.generateAliasedLocation("int"), value)
	case 4:
		g.writeLine("java.lang.invoke.VarHandle.%s();", pick(g, "fullFence", "acquireFence", "storeStoreFence"))
	case 5:
		g.writeLine("%s += %s;", g.addField("volatile int", "0"), value)
	case 6:
		g.writeLine("synchronized (%s) { %s += %s; %[1]s.notifyAll(); }", g.writeLocal("Node", node), g.generateAliasedLocation("int"), value)
	default:
		g.writeLine("System.arraycopy(%s, 0, %s, 1, 1);", array, g.generateLeaf("int[]"))
	}
}
