package randprog

import "fmt"

// A late constant is a value that the parser takes for a variable, and that a later pass replaces by a constant:
// scalar replacement, load elimination, the removal of a phi, or unrolling. The operations on it then reach the
// remaining passes in forms that the parser would have folded.

// createConstantGrammar returns the grammar of operations on late constants.
func (g *generator) createConstantGrammar() grammar {
	return grammar{
		name: "constant", maxStatements: 4,
		writeBody: func() {
			g.addInput("int")
			g.addInput(pick(g, numberTypes...))
			g.writeRemainingStatements()
		},
		simple:   []func(){g.writeLateConstantUse, g.writeLateConstantUse, g.writeLateConstantUse, g.writeCorrelatedTests},
		bulk:     []func(){g.writeResetLoop, g.writeResetLoop, g.writeResetLoop, g.writeResetLoop},
		compound: []func(){g.writeIf},
		loops:    []func(){g.writeShortLoop},
	}
}

// pickOperandType favours the types that have the most folding rules.
func (g *generator) pickOperandType() javaType {
	return pick(g, "int", "int", "long", "long", pick(g, numberTypes...))
}

// generateLocation returns a field or an array element of type t, at an address that no statement changes.
func (g *generator) generateLocation(t javaType) string {
	switch g.IntN(4) {
	case 0:
		return g.addField(t, g.generateLiteral(t))
	case 1:
		return fmt.Sprintf("%s[%s]", g.addParameter(t+"[]", string(t)+"Table"), g.generateInvariant(g.IntN(3)))
	}
	return fmt.Sprintf("%s.%c", g.addParameter("Node", pick(g, "shared", "shared.next", "nodeTable[n & 3]")), t[0])
}

// writeLateConstant writes the statements that hide constant, of type t, and returns the expression that reads it.
func (g *generator) writeLateConstant(t javaType, constant string) string {
	if g.isOneIn(4) {
		constant = g.writeLateConstant(t, constant)
	}
	switch g.IntN(8) {
	case 0:
		field := fmt.Sprintf("%s.%c", g.writeLocal("Node", "new Node(n, null)"), t[0])
		g.writeLine("%s = %s;", field, constant)
		return field
	case 1:
		return g.writeLocal(t+"[]", fmt.Sprintf("{%s, %s}", g.generateLeaf(t), constant)) + "[1]"
	case 2:
		return fmt.Sprintf("((%s) %s)", t, g.writeLocal(boxTypes[t], constant))
	case 3: // a phi that loses an input when its branch is folded
		selector := g.writeLateConstant("int", "1")
		return g.writeLocal(t, fmt.Sprintf("%s > 0 ? %s : %s", selector, constant, g.generateLeaf(t)))
	case 4: // a loop phi whose inputs turn out to be equal
		local := g.writeLocal(t, constant)
		g.writeCountedLoop(2, func(variable) { g.writeLine("%s = %s;", local, g.writeLateConstant(t, constant)) })
		return local
	case 5:
		location := g.generateLocation(t)
		g.writeLine("if %s { h++; %s = %s; } else %[2]s = %[3]s;", g.generateSimpleCondition(), location, constant)
		return location
	}
	location := g.generateLocation(t)
	g.writeLine("%s = %s;", location, constant)
	return location
}

// writeLateConstantUse uses a late constant as an operand, a switch key, a loop bound, an index or an array length.
func (g *generator) writeLateConstantUse() {
	if g.isOneIn(5) {
		g.writeSmallConstantUse(g.writeLateConstant("int", fmt.Sprintf("(%d)", pick(g, -1, 0, 1, 1, 2, 2, 3, 8))))
		return
	}
	t := g.pickOperandType()
	x := g.writeLateConstant(t, pick(g, g.generateLiteral(t), g.generateEdgeLiteral(t)))
	g.locals = append(g.locals, variable{name: x, typ: t, isReadOnly: true})
	g.writeOperatorUses(t, x)
}

func (g *generator) writeOperatorUses(t javaType, x string) {
	input := g.addParameter(t, g.generateInput(t))
	for range 1 + g.IntN(4) {
		// The register of a temporary can be reused for the result, which selects other instructions.
		unknown := pick(g, input, fmt.Sprintf("((%s) (%s + h))", t, input), fmt.Sprintf("%sRow[%s]", t, g.generateSmallIndex()))
		g.writeHashUpdate(g.generateOperatorOn(t, x, unknown))
	}
}

func (g *generator) writeSmallConstantUse(x string) {
	switch g.IntN(4) {
	case 0:
		g.writeSwitchOn(x)
	case 1:
		g.writeLine(pick(g, "for (int %s = 0; %[1]s < %s; %[1]s++) h = h * 31 + %[1]s;", "for (int %s = %s; %[1]s <= 9; %[1]s++) h += intTable[%[1]s + 1];",
			"for (int %s = 0; %[1]s < 20; %[1]s += %s + 2) h += intTable[%[1]s];"), g.createName("i"), x)
	case 2:
		g.writeLine("if %s h += new int[] {n, 7, 9}[%s] + intTable[%[2]s];", g.generateSimpleCondition(), x)
	default:
		g.writeLine("if %s h += (%s).length;", g.generateSimpleCondition(), pick(g, numberTypes...).formatNewArray(x))
	}
}

// writeResetLoop writes a loop that reads a variable and then assigns it a constant.
// The variable is a constant in every trip but the first, which unrolling and store forwarding expose.
func (g *generator) writeResetLoop() {
	t := g.pickOperandType()
	var array, location string
	switch g.IntN(6) {
	case 0:
		location = g.writeLocal(t, g.generateLeaf(t))
	case 1:
		array = g.writeLocal(t+"[]", string(t)+"Matrix")
		g.writeLine("%s = java.util.Arrays.copyOf(%[1]s, 128);", array)
	default:
		location = g.generateLocation(t)
		g.writeLine("%s = %s;", location, g.generateLeaf(t))
	}
	g.writeCountedLoop(pick(g, 6, longTripCount, longTripCount, longTripCount+1, longTripCount+3), func(i variable) {
		source, destination := location, location
		if array != "" {
			source, destination = fmt.Sprintf("%s[%s]", array, i.name), fmt.Sprintf("%s[%s + %d]", array, i.name, pick(g, 1, 1, 2))
		}
		g.writeOperatorUses(t, source)
		g.writeLine("%s = %s;", destination, pick(g, g.generateLiteral(t), g.generateEdgeLiteral(t)))
	})
}
