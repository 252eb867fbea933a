package randprog

import "fmt"

func (g *generator) writeDeclaration() {
	t := g.pickType()
	g.declareVariable(t, g.generateExpression(t, 2))
}

func (g *generator) writeAssignment() {
	t := g.pickType()
	g.writeLine("%s = %s;", g.generateLvalue(t), g.generateExpression(t, 3))
}

func (g *generator) writeCompoundAssignment() {
	t := pick(g, numberTypes...)
	operator, operand := g.generateOperation(t, 2)
	g.writeLine("%s %s= %s;", g.generateLvalue(t), operator, operand)
}

func (g *generator) writeAccumulation() {
	if g.mayCallHelper() && g.isOneIn(2) {
		g.writeLine("h += hash(%s);", g.generateHelperCall(pick(g, g.helpers...)))
		return
	}
	g.writeLine("h = h * 31 + hash(%s);", g.generateExpression(pick(g, numberTypes...), 3))
}

// writeLinkedNode makes objects that are nested, shared or cyclic.
func (g *generator) writeLinkedNode() {
	v := g.declareVariable("Node", fmt.Sprintf("new Node(%s, %s)", g.generateExpression("int", 1), g.generateLeaf("Node")))
	if g.isOneIn(2) {
		g.writeLine("%s.next = %s;", g.generateLeaf("Node"), v.name)
	}
	if g.isOneIn(3) {
		g.writeLine("%s.any = %s;", v.name, g.generateExpression(pick[javaType](g, "Node", "int[]", "Shape"), 1))
	}
}

func (g *generator) writeRarePath() {
	condition := g.generateRareCondition()
	actions := []string{
		fmt.Sprintf("escaped = %s;", g.generateLeaf("Node")), fmt.Sprintf("h += hash(%s);", g.generateLeaf(g.pickType())), fmt.Sprintf("h += hash(%s);", g.generateLeaf("Node")),
		fmt.Sprintf("throw new Failure(%s);", g.generateLeaf("int")), fmt.Sprintf("{ sink += h; return %s; }", g.generateExpression(g.result, 1)),
		fmt.Sprintf("h += ((Square) %s).side;", g.generateLeaf("Shape")), fmt.Sprintf("((Object[]) nodeTable)[1] = %s;", g.generateLeaf("Object")),
		fmt.Sprintf("h += hash(%s);", fmt.Sprintf(pick(g, "(java.util.zip.Adler32) %s", "%s instanceof java.util.zip.Adler32 ? 1 : 2"), g.generateLeaf("Object"))), // not loaded
		fmt.Sprintf("h += Thread.holdsLock(%s) ? 1 : 2;", g.generateLeaf("Node")),
	}
	if g.hasHierarchy && g.isOneIn(2) {
		condition, actions = "(true)", []string{"h += loadLateClass(n);"}
	}
	if len(g.loopLabels) > 0 && g.isOneIn(2) {
		condition, actions = g.generateCondition(1), []string{fmt.Sprintf("%s %s;", pick(g, "break", "continue"), pick(g, g.loopLabels...))}
	}
	g.writeLine("if %s %s", condition, pick(g, actions...))
}

func (g *generator) writeArrayCopy() {
	t := pick(g, arrayTypes...)
	if g.isOneIn(4) {
		g.writeLine("java.util.Arrays.fill(%s, %s);", g.generateLeaf(t), g.generateLeaf(t.getElementType()))
		return
	}
	generateOffset := func() string { return pick(g, "0", "1", "n & 3", g.generateLeaf("int")+" & 7") }
	g.writeLine("System.arraycopy(%s, %s, %s, %s, %s);", g.generateLeaf(t), generateOffset(), g.generateLeaf(t), generateOffset(), pick(g, "0", "1", "2", "n & 15", "n / 3", "17"))
}

func (g *generator) writeIf() {
	g.writeBlock("if "+g.generateCondition(2), g.writeStatements)
	if g.isOneIn(2) {
		g.writeBlock("else", g.writeStatements)
	}
}

func (g *generator) writeSwitch() {
	g.writeSwitchOn(pick(g, g.generateExpression("int", 2), g.generateExpression("int", 1), "(n / 14)"))
}

func (g *generator) writeSwitchOn(value string) {
	first, stride := pick(g, 0, 0, -2, 1<<31-4, -1<<31), pick(g, 1, 1, 1, 2, 1000)
	key := pick(g, value, fmt.Sprintf("(%s & 3) * %d + %d", value, stride, first))
	g.writeBlock("switch ("+key+")", func() {
		for i := range 1 + g.IntN(6) {
			g.writeLine("case %d: h += %d;", int32(first+i*stride), i+1)
			if g.budget > 0 && g.isOneIn(2) {
				g.writeBlock("", g.writeStatements)
			}
			if !g.isOneIn(4) {
				g.writeLine("break;")
			}
		}
		g.writeLine("default: h ^= 5;")
	})
}

func (g *generator) writeTry() {
	g.writeBlock("try", g.writeStatements)
	hasFinally := g.isOneIn(3)
	if !hasFinally || g.isOneIn(2) {
		e, class := g.createName("e"), pick(g, "RuntimeException", "RuntimeException", "RuntimeException", "Failure", "ArithmeticException", "IndexOutOfBoundsException", "NullPointerException")
		g.writeBlock(fmt.Sprintf("catch (%s %s)", class, e), func() {
			g.writeLine("h += hash(%s);", e)
			if g.isOneIn(2) {
				g.writeStatement()
			}
		})
	}
	if hasFinally {
		g.writeBlock("finally", func() {
			g.writeLine("sink += h;")
			g.writeStatement()
		})
	}
}

func (g *generator) writeSynchronized() {
	g.writeBlock("synchronized ("+g.generateLeaf("Node")+")", g.writeStatements)
}

// writeBoxUpdate updates a boxed value. Only those in the cached range have a specified identity.
func (g *generator) writeBoxUpdate() {
	t := pick[javaType](g, "int", "long")
	box := g.writeLocal(boxTypes[t], pick(g, g.generateExpression(t, 1), fmt.Sprintf("(%s) (n * 5 - 150)", t)))
	g.writeLine("if %s %s += 1;", g.generateCondition(0), box)
	g.writeLine("if %s h += %s == %s.valueOf((byte) (%s) %[2]s) ? 1 : 2;", g.generateRareCondition(), box, boxTypes[t], t)
	g.writeLine("h += %s;", box)
}
