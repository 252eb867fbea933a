package randprog

import "fmt"

// A partialOperation fails on some operands. In its templates, @ is the operand.
type partialOperation struct {
	operandType    javaType
	valid, invalid []string // operands
	tests          []string // conditions that hold of the valid operands only
	uses           []string
}

var partialOperations = []partialOperation{
	{
		"int", []string{"0", "n & 7"}, []string{"-1", "24", "1 << 28", "Integer.MIN_VALUE", "Integer.MAX_VALUE"},
		[]string{"@ >= 0 && @ < intTable.length", "Integer.compareUnsigned(@, 8) < 0", "(@ & 7) == @", "!(@ < 0 || @ > 20)"},
		[]string{"intTable[@]", "longTable[@ + 1]", "nodeTable[@].next.i", "(byteTable[@] += 3)", `"a string with \u03c0 in it".charAt(@)`, "Library.LETTERS.charAt(@)", "java.util.Objects.checkIndex(@, 24)"},
	},
	{
		"int", []string{"-1", "n + 1"}, []string{"0"}, []string{"@ != 0", "@ > 0 || @ < 0", "Math.abs(@) > 0"},
		[]string{"(n / @)", "(Integer.MIN_VALUE % @)", "(Long.MIN_VALUE / @)", "Math.floorMod(n, @)", "Integer.divideUnsigned(n, @)"},
	},
	{
		"int", []string{"2", "n & 3"}, []string{"-1", "Integer.MIN_VALUE"}, []string{"@ >= 0", "@ >> 31 == 0"},
		[]string{"new int[@].length", "java.util.Arrays.copyOf(intTable, @).length", "Math.multiplyExact(@, 5)"},
	},
	{
		"Node", []string{"shared", "nodeTable[n & 7]"}, []string{"null"}, []string{"@ != null", "@ instanceof Node", "java.util.Objects.nonNull(@)"},
		[]string{"@.i", "@.next.l", "(@.s += 3)", "@.copy().i", "(@.getClass() == Node.class ? 1 : 2)"},
	},
	{
		"long[]", []string{"longTable", "new long[3]"}, []string{"null", "new long[0]"}, []string{"@ != null && @.length > 2", "@ != null && @.length != 0"},
		[]string{"@[0]", "@[@.length - 1]", "(@[1] += 3)", "@.clone()[2]"},
	},
}

// createGuardGrammar returns the grammar of loops over invariant operands that are invalid in some calls.
// An operation that is moved above the test that protects it then faults, or reads memory outside its array.
func (g *generator) createGuardGrammar() grammar {
	return grammar{
		name: "guards", maxStatements: 3,
		writeBody: func() { pick(g, g.writeShortLoop, g.writeLongLoop, g.writeRemainingStatements)() },
		simple:    []func(){g.writeGuardedUse, g.writeGuardedUse, g.writeGuardedUse},
		compound:  []func(){g.writeIf},
	}
}

// writeGuardedUse applies a partial operation under a test, under a handler, or in a loop that makes no trip if it would fail.
func (g *generator) writeGuardedUse() {
	operation := pick(g, partialOperations...)
	isValid := pick(g, "n % 2 == 0", "n % 5 != 4", fmt.Sprintf("n < %d", g.pickLateRound()), fmt.Sprintf("n != %d", g.pickLateRound()))
	operand := g.addParameter(operation.operandType, fmt.Sprintf("%s ? %s : %s", isValid, pick(g, operation.valid...), pick(g, operation.invalid...)))
	expand := func(templates []string) string {
		return expandTemplate(pick(g, templates...), repeatText(operand), nil)
	}
	writeUse := func() { g.writeHashUpdate(expand(operation.uses)) }
	switch g.IntN(6) {
	case 0:
		g.writeGuardedByHandler(writeUse)
	case 1:
		g.writeBlock("if ("+g.addParameter("boolean", isValid)+")", writeUse)
	case 2:
		tripCount := g.addParameter("int", fmt.Sprintf("%s ? %d : 0", isValid, max(2, longTripCount>>(3*len(g.loopLabels)))))
		g.writeBlock(fmt.Sprintf("for (int %s = 0; %[1]s < %s; %[1]s++)", g.createName("i"), tripCount), writeUse)
	default:
		g.writeBlock("if ("+expand(operation.tests)+")", writeUse)
	}
}
