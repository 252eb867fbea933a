package randprog

import "fmt"

// createLibraryGrammar returns the grammar of calls that the compiler has intrinsics for.
func (g *generator) createLibraryGrammar() grammar {
	return grammar{
		name: "library", maxStatements: 2,
		writeBody: func() {
			g.addInput("int")
			g.writeRemainingStatements()
		},
		simple: []func(){g.writeLibraryCall},
	}
}

// In these templates, @ is a string and # an int.
var (
	stringCalls = []string{
		"@.equals(@) ? 1 : 2", "@.compareTo(@)", "@.indexOf((char) ('a' + (# & 31)), # & 63)", `@.indexOf('\u03c0')`, `@.indexOf("klm", # & 15)`, "@.indexOf(@.substring(n / 4))",
		"@.hashCode()", "hash(@.toCharArray())", "new String(@.toCharArray()).hashCode()", "@.concat(@).hashCode()", "new StringBuilder(@).append(#).append(@).reverse().charAt(1)",
		"hash(@.getBytes(java.nio.charset.StandardCharsets.UTF_8))", "new String(byteRow, # & 7, # & 31, java.nio.charset.StandardCharsets.US_ASCII).hashCode()",
	}
	codecCalls = []string{
		"java.nio.ByteBuffer.wrap(byteTable).putInt(# & 15, #).putShort((short) #).get(# & 15) + byteTable[# & 15]",
		"java.nio.ByteBuffer.allocateDirect(24).put(byteTable).putLong(# & 15, #).getInt(# & 15)",
		"Library.createBigInteger(#).multiply(Library.createBigInteger(#)).hashCode()", "Library.createBigInteger(#).pow(2).hashCode()",
		"Library.computeChecksum(new java.util.zip.CRC32(), #, #)", "Library.computeChecksum(new java.util.zip.CRC32C(), #, #)",
		"hash(java.util.Base64.getDecoder().decode(java.util.Base64.getEncoder().encode(java.util.Arrays.copyOf(byteRow, # & 63))))",
	}
	objectCalls = []string{
		"Integer.compare(#, #) + (Long.compare(#, #) <= 0 ? 5 : 7)", "new long[# & 3][n / 60 * -3 + 2][1].length", "Thread.currentThread().isDaemon() ? 1 : 2",
		"Library.probeWeakReference(shared, nodeTable[0].next, # % 3 == 0)", "((java.util.function.IntUnaryOperator) x -> x * n).applyAsInt(#)",
		"Library.CLASSES[# & 7].isAssignableFrom(Library.CLASSES[# & 7]) ? 1 : 2", "Library.CLASSES[# & 7].getModifiers()", "Library.CLASSES[# & 7].getSuperclass() == null ? 1 : 2",
		"(Library.CLASSES[# & 7].isInterface() ? 1 : 0) + (Library.CLASSES[# & 7].isPrimitive() ? 2 : 0) + (Library.CLASSES[# & 7].isArray() ? 4 : 0)",
		"hash(java.lang.reflect.Array.newInstance(Library.CLASSES[# & 7], # & 3))", "(Object.class.getSuperclass() == null ? 1 : 2) + (int[].class.isArray() ? # : 3)",
		"hash(java.lang.reflect.Array.newInstance(Node.class, # & 3))", "((Pair) Handles.NEW_PAIR.invokeExact(#, #)).second()",
		"hash(java.util.Arrays.copyOf(nodeTable, # & 31, Object[].class))", "java.lang.invoke.MethodHandles.lookup().lookupClass().getName().length()",
	}
)

func (g *generator) writeLibraryCall() {
	arrayCall := fmt.Sprintf(pick(g,
		"java.util.Arrays.mismatch(%sRow, # & 1, 40 + (# & 15), %[1]sRow, 23 * (n & 1), 64 - (# & 31))", "java.util.Arrays.hashCode(%sTable)",
	), pick(g, integerTypes...))
	template := pick(g, pick(g, stringCalls...), pick(g, stringCalls...), pick(g, codecCalls...), pick(g, objectCalls...), pick(g, objectCalls...), arrayCall)
	generateString := func() string {
		return fmt.Sprintf("Library.createString(n / %d, %s)", 1+g.IntN(3), pick(g, "0", "n", "n / 50"))
	}
	g.writeHashUpdate(expandTemplate(template, generateString, func() string { return pick(g, "n", g.generateLeaf("int")) }))
}
