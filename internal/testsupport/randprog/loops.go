package randprog

import "fmt"

// writeLoop writes a loop of at most some 24 iterations.
func (g *generator) writeLoop() {
	i := g.createCounter(interval{0, 22})
	stride := pick(g, 1, 1, 1, 1, 2, 3, 4, 7)
	low := pick(g, "0", "0", "0", "1", "2", "(n & 3)", fmt.Sprintf("(n == %d ? -1 : 1)", g.pickLateRound()))
	high := pick(g, "2", "4", "11", "20", "(n / 3)", "("+g.generateLeaf("int")+" & 15)", "("+g.generateLeaf(pick(g, arrayTypes...))+".length - 1)", fmt.Sprintf("(n == %d ? 25 : 9)", g.pickLateRound()))
	if len(g.loopLabels) > 0 {
		outer, ok := g.pickCounter()
		if !ok {
			outer.name = "n"
		}
		high = pick(g, "3", "5", "(n & 7)", "(n / 9)", "(7 & "+outer.name+")")
	}
	var head, exit string
	switch g.IntN(10) {
	case 0, 1:
		head = fmt.Sprintf("for (int %s = %s; %[1]s %[3]s %s; %[1]s -= %[5]d)", i.name, high, pick(g, ">", ">="), low, stride)
	case 2:
		i.typ = pick[javaType](g, "long", "long", "short", "byte")
		head = fmt.Sprintf("for (%s %s = (%[1]s) %[3]s; %[2]s < %[4]s; %[2]s += %[5]d)", i.typ, i.name, low, high, stride)
	case 3: // any bounds at all, so that the counter may overflow
		tripCount := g.createName("tripCount")
		generateBound := func() string {
			return pick(g, low, high, g.generateLeaf("int"), "Integer.MAX_VALUE - "+low, "Integer.MIN_VALUE + "+low)
		}
		head = fmt.Sprintf("for (int %s = %s, %s = 0; %[1]s %[4]s %s; %[1]s += %[6]d)", i.name, generateBound(), tripCount, g.pickRelation(), generateBound(), pick(g, 1, -1)*pick(g, stride, stride, 1<<30, 1<<31-1))
		exit = fmt.Sprintf("if (++%s > 8) break;", tripCount)
	case 4: // as do-while does, it steps before the body
		head = fmt.Sprintf("for (int %s = %s; %[1]s++ < %[3]s; )", i.name, low, high)
	case 5: // a stride that is no constant, and may be 0
		tripCount := g.createName("tripCount")
		head = fmt.Sprintf("for (int %s = %s, %s = 0; %[1]s < %[4]s; %[1]s += %[5]s)", i.name, low, tripCount, high, pick(g, "(n & 3)", "(n / 20 + 1)", "(50 - n)"))
		exit = fmt.Sprintf("if (++%s > 12) break;", tripCount)
	default:
		head = fmt.Sprintf("for (int %s = %s; %[1]s %[3]s %s; %[1]s += %[5]d)", i.name, low, pick(g, "<", "<", "<="), high, stride)
	}
	g.writeLoopBlock(head, i, func() {
		if exit != "" {
			g.writeLine("%s", exit)
		}
		if !g.grammar.isFocused && g.isOneIn(3) {
			g.writeArrayUpdate()
		} else {
			g.writeStatements()
		}
	})
}

func (g *generator) createCounter(bounds interval) variable {
	return variable{name: g.createName("i"), typ: "int", isReadOnly: true, isCounter: true, bounds: bounds}
}

// writeLoopBlock writes a labelled loop, in whose body counter is in scope.
func (g *generator) writeLoopBlock(head string, counter variable, writeBody func()) {
	label := g.createName("loop")
	g.writeBlock(label+": "+head, func() {
		g.locals, g.loopLabels = append(g.locals, counter), append(g.loopLabels, label)
		writeBody()
		g.loopLabels = g.loopLabels[:len(g.loopLabels)-1]
	})
}

// writeCountedLoop writes a loop of about tripCount trips, in the form that the loop passes recognize.
// A nested one has fewer.
func (g *generator) writeCountedLoop(tripCount int, writeBody func(counter variable)) {
	if len(g.loopLabels) > 0 {
		tripCount = min(tripCount, 8>>len(g.loopLabels))
	}
	first, stride := pick(g, 0, 0, 0, 1, 2), pick(g, 1, 1, 1, 1, 1, 2, 3)
	last := first + (tripCount-1)*stride
	i := g.createCounter(interval{first, last})
	low, high := g.generateInvariant(first), g.generateInvariant(last+1)
	g.writeLoopBlock(fmt.Sprintf(pick(g,
		"for (int %s = %s; %[1]s < %[3]s; %[1]s += %[4]d)", "for (int %s = %s; %[1]s < %[3]s; %[1]s += %[4]d)", "for (int %s = %s; %[1]s < %[3]s; %[1]s += %[4]d)",
		"for (int %s = %s; %[3]s > %[1]s; %[1]s += %[4]d)", "for (int %s = %s; %[1]s <= %[3]s - 1; %[1]s += %[4]d)", "for (int %s = %[3]s - 1; %[1]s >= %[2]s; %[1]s -= %[4]d)",
	), i.name, low, high, stride), i, func() { writeBody(i) })
}

// writeShortLoop writes a counted loop that is too short to unroll.
func (g *generator) writeShortLoop() {
	g.writeCountedLoop(pick(g, 2, 5, 8, 8), func(variable) { g.writeStatements() })
}

// writeLongLoop writes a counted loop that is long enough to unroll.
func (g *generator) writeLongLoop() {
	g.writeCountedLoop(longTripCount+g.IntN(4), func(variable) { g.writeStatements() })
}

// longTripCount exceeds the trip counts from which loops are vectorized and unrolled.
const longTripCount = 30

// generateInvariant returns value as a literal, or as a parameter that the compiler cannot fold.
func (g *generator) generateInvariant(value int) string {
	literal := fmt.Sprintf("(%d)", value)
	if g.isOneIn(3) {
		return g.addParameter("int", literal)
	}
	return literal
}

// writeArrayUpdate writes a loop body with little but range checks in it.
func (g *generator) writeArrayUpdate() {
	t := pick(g, numberTypes...)
	operator, operand := g.generateOperation(t, 0)
	g.writeLine("%s = (%s) (%s %s %s);", pick(g, g.generateElement(t+"[]"), g.generateLvalue(t)), t, g.generateElement(t+"[]"), operator, operand)
}
